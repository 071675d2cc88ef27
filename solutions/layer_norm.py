import numpy as np


def layer_norm(x, gamma, beta, eps):
    deviations = x - x.mean(axis=-1, keepdims=True)
    mean_square = (deviations**2).mean(axis=-1, keepdims=True)
    return gamma * deviations / np.sqrt(mean_square + eps) + beta
