"""Right code for the advanced set, by other routes than the model solutions take."""

import numpy as np


def attend(q, K, V):
    scores = K @ q / len(q) ** 0.5
    weights = np.exp(scores - scores.max())
    weights /= weights.sum()
    return weights @ V, weights


def attention_backward(Q, K, V, d_output):
    d_Q, d_K, d_V = np.zeros(Q.shape), np.zeros(K.shape), np.zeros(V.shape)
    for i, q in enumerate(Q):
        a = attend(q, K, V)[1]
        d_scores = (np.diag(a) - np.outer(a, a)) @ (V @ d_output[i]) / len(q) ** 0.5
        d_Q[i] = d_scores @ K
        d_K += np.outer(d_scores, q)
        d_V += np.outer(a, d_output[i])
    return [d_Q, d_K, d_V]


def rope(X):
    n, d = X.shape
    pairs = X[:, ::2] + 1j * X[:, 1::2]
    return (pairs * np.exp(1j * np.outer(range(n), 1e4 ** (-np.arange(0, d, 2) / d)))).view(float)


def grouped_query_attention(Q, K, V):
    K, V = (np.repeat(each, len(Q) // len(K), axis=0) for each in (K, V))
    return [[attend(q, K[i], V[i])[0] for q in Q[i]] for i in range(len(Q))]


def kv_cache_step(q, k, v, K_cache, V_cache):
    K, V = np.vstack([K_cache, k]), np.vstack([V_cache, v])
    return attend(q, K, V)[0], K, V


def online_softmax_step(maximum, total, weighted, scores, V):
    for score, value in zip(scores.T, V, strict=True):
        top = np.maximum(maximum, score)
        old, new = np.exp(maximum - top), np.exp(score - top)
        maximum, total = top, old * total + new
        weighted = old[:, None] * weighted + np.outer(new, value)
    return maximum, total, weighted
