"""The maths around attention: spread, layer normalization and positions."""

import numpy as np

from grader.reference.attention import Array


def variance(x: Array) -> Array:
    """Along the last axis, dividing by n."""
    deviations = x - np.mean(x, axis=-1, keepdims=True)
    mean_square: Array = np.mean(deviations**2, axis=-1)
    return mean_square


def layer_norm(x: Array, gamma: Array, beta: Array, eps: float) -> Array:
    deviations = x - np.mean(x, axis=-1, keepdims=True)
    output: Array = gamma * deviations / np.sqrt(variance(x)[..., None] + eps) + beta
    return output


def interleave(even: Array, odd: Array) -> Array:
    return np.stack([even, odd], axis=-1).reshape(*even.shape[:-1], -1)


def positional_encoding(length: int, d_model: int) -> Array:
    angles = np.arange(length)[:, None] / 10000 ** (np.arange(0, d_model, 2) / d_model)
    return interleave(np.sin(angles), np.cos(angles))
