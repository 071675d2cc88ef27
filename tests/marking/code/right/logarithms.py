"""Right code by other routes: float32 log-sum-exp, an added −1e9, pairwise differences."""

import numpy as np


def dot_product(q, k):
    return (np.sum((q + k) ** 2) - np.sum((q - k) ** 2)) / 4


def weighted_sum(weights, V):
    return np.average(V, axis=0, weights=weights)


def variance(x):
    return np.mean(np.subtract.outer(x, x) ** 2) / 2


def score_spread(Q, K):
    spread = variance(np.inner(Q, K).ravel())
    return spread**0.5, (spread / Q.shape[1]) ** 0.5


def softmax(x):
    x = np.float32(x)
    return np.exp(x - np.logaddexp.reduce(x, axis=-1, keepdims=True))


def dot_product_attention(q, K, V):
    return V.T.dot(softmax(K.dot(q)))


def scaled_dot_product_attention(Q, K, V):
    root = Q.shape[1] ** 0.25
    return (V.T @ softmax(np.inner(Q / root, K / root)).T).T


def masked_attention(Q, K, V, mask):
    return softmax((np.inner(Q, K) + (1 - mask) * -1e9) / np.sqrt(K.shape[1])).dot(V)


def causal_attention(Q, K, V):
    scores = np.inner(Q, K) / np.sqrt(K.shape[1])
    scores[np.triu_indices(len(Q), 1)] = np.finfo(np.float32).min
    return softmax(scores).dot(V)


def self_attention(X, W_Q, W_K, W_V):
    return softmax(X @ (W_Q @ W_K.T) @ X.T / np.sqrt(W_K.shape[1])) @ X @ W_V


def multi_head_attention(X, W_Q, W_K, W_V, W_O):
    blocks = np.vsplit(W_O, len(W_Q))
    return sum(self_attention(X, W_Q[i], W_K[i], W_V[i] @ block) for i, block in enumerate(blocks))


def fused_multi_head_attention(X, W_Q, W_K, W_V, W_O, num_heads):
    joined = np.zeros(X.shape)
    for own in np.arange(X.shape[1]).reshape(num_heads, -1):
        joined[:, own] = self_attention(X, W_Q[:, own], W_K[:, own], W_V[:, own])
    return joined.dot(W_O)


def positional_encoding(length, d_model):
    p, j = np.indices((length, d_model))
    return np.sin(p * 1e-4 ** ((j - j % 2) / d_model) + j % 2 * np.pi / 2)


def layer_norm(x, gamma, beta, eps):
    def one(row):
        return beta + gamma * (row - row.mean()) * np.exp(-0.5 * np.log(variance(row) + eps))

    return np.apply_along_axis(one, -1, x)
