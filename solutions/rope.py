import numpy as np


def rope(X):
    n, d_k = X.shape[-2:]
    angles = np.arange(n)[:, None] / 10000 ** (np.arange(0, d_k, 2) / d_k)
    cos, sin = np.cos(angles), np.sin(angles)
    a, b = X[..., 0::2], X[..., 1::2]
    return np.stack([a * cos - b * sin, a * sin + b * cos], axis=-1).reshape(X.shape)
