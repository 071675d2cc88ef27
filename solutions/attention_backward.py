import numpy as np
from softmax import softmax


def attention_backward(Q, K, V, d_output):
    scale = np.sqrt(Q.shape[-1])
    weights = softmax(Q @ K.swapaxes(-2, -1) / scale)
    d_weights = d_output @ V.swapaxes(-2, -1)
    # A score gains by how far its weight's gradient is above the row's weighted average.
    average = (weights * d_weights).sum(axis=-1, keepdims=True)
    d_scores = weights * (d_weights - average) / scale
    return d_scores @ K, d_scores.swapaxes(-2, -1) @ Q, weights.swapaxes(-2, -1) @ d_output
