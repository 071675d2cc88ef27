import numpy as np


def online_softmax_step(maximum, total, weighted, scores, V):
    new_maximum = np.maximum(maximum, scores.max(axis=-1))
    # The old sums are measured from the old maximum. This moves them to the new one.
    shrink = np.exp(maximum - new_maximum)
    powers = np.exp(scores - new_maximum[..., None])
    new_total = shrink * total + powers.sum(axis=-1)
    return new_maximum, new_total, shrink[..., None] * weighted + powers @ V
