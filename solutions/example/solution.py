import numpy as np


def softmax(x):
    # Subtracting each row's maximum changes nothing in the ratio, and keeps exp from overflowing.
    powers = np.exp(x - x.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def scaled_dot_product_attention(Q, K, V):
    d_k = Q.shape[-1]
    scores = Q @ K.swapaxes(-2, -1) / np.sqrt(d_k)
    return softmax(scores) @ V
