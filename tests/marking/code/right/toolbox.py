"""The helper file of with_helpers.py."""

import numpy as np


def row_norm(powers):
    return powers / (powers.sum(axis=-1, keepdims=True) + 1e-9)


class Attender:
    def __init__(self, keys, values, scale=True):
        self.keys, self.values = keys, values
        self.divisor = np.sqrt(keys.shape[-1]) if scale else 1

    def scores(self, queries):
        return np.matmul(queries, np.moveaxis(self.keys, -1, -2)) / self.divisor

    def __call__(self, queries, hidden=False):
        scores = np.where(hidden, -1e30, self.scores(queries))
        return row_norm(np.exp(scores - scores.max(-1, keepdims=True))) @ self.values
