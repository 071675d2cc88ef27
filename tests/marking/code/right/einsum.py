"""Right code with einsum, which also takes batches."""

import numpy as np


def dot_product(q, k):
    return np.einsum("...d,...d->...", q, k)


def weighted_sum(weights, V):
    return np.einsum("...k,...kd->...d", weights, V)


def variance(x):
    n = x.shape[-1]
    return np.einsum("...i,...i->...", x, x) / n - (np.einsum("...i->...", x) / n) ** 2


def score_spread(Q, K):
    scores = np.einsum("...qd,...kd->...qk", Q, K)
    spread = np.sqrt(variance(scores.reshape(*Q.shape[:-2], -1)))
    return np.array([spread, spread * K.shape[-1] ** -0.5])


def softmax(x):
    e = np.exp(x - np.amax(x, -1)[..., np.newaxis])
    return np.einsum("...k,...->...k", e, 1 / np.einsum("...k->...", e))


def dot_product_attention(q, K, V):
    return weighted_sum(softmax(np.einsum("...d,...kd->...k", q, K)), V)


def scaled_dot_product_attention(Q, K, V, bias=0.0):
    scores = np.einsum("...qd,...kd->...qk", Q, K) * K.shape[-1] ** -0.5
    return np.einsum("...qk,...kd->...qd", softmax(scores + bias), V)


def masked_attention(Q, K, V, mask):
    return scaled_dot_product_attention(Q, K, V, np.where(mask, 0, float("-inf")))


def causal_attention(Q, K, V):
    n = Q.shape[-2]
    return scaled_dot_product_attention(Q, K, V, np.triu(np.full((n, n), -np.inf), 1))


def self_attention(X, W_Q, W_K, W_V):
    return scaled_dot_product_attention(
        *(np.einsum("...nm,md->...nd", X, W) for W in (W_Q, W_K, W_V))
    )


def multi_head_attention(X, W_Q, W_K, W_V, W_O):
    Q, K, V = np.einsum("...nm,shmd->s...hnd", X, np.array([W_Q, W_K, W_V]))
    by_head = W_O.reshape(len(W_V), W_V.shape[-1], -1)
    return np.einsum("...hnd,hdm->...nm", scaled_dot_product_attention(Q, K, V), by_head)


def fused_multi_head_attention(X, W_Q, W_K, W_V, W_O, num_heads):
    stacks = (np.einsum("mhd->hmd", W.reshape(len(W), num_heads, -1)) for W in (W_Q, W_K, W_V))
    return multi_head_attention(X, *stacks, W_O)


def positional_encoding(length, d_model):
    rates = np.exp(-np.log(10000) * np.arange(0, d_model, 2) / d_model)
    angles = np.einsum("p,i->pi", np.arange(length), rates)
    return np.dstack([np.sin(angles), np.cos(angles)]).reshape(length, d_model)


def layer_norm(x, gamma, beta, eps):
    centred = x - np.einsum("...i->...", x)[..., None] / len(gamma)
    return np.einsum("...i,...,i->...i", centred, (variance(x) + eps) ** -0.5, gamma) + beta
