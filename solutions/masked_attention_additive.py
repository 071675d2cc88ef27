import numpy as np
from softmax import softmax


def masked_attention(Q, K, V, mask):
    scores = Q @ K.swapaxes(-2, -1) / np.sqrt(Q.shape[-1])
    return softmax(scores + mask) @ V
