"""Right code with loops and plain lists, and no NumPy at all."""

import math


def dot_product(q, k):
    total = 0
    for i in range(len(q)):
        total += q[i] * k[i]
    return total


def weighted_sum(weights, V):
    return [dot_product(weights, [row[j] for row in V]) for j in range(len(V[0]))]


def mean(numbers):
    return sum(numbers) / len(numbers)


def variance(x):
    centre = mean(x)
    return mean([(entry - centre) ** 2 for entry in x])


def score_spread(Q, K):
    scores = [dot_product(q, k) for q in Q for k in K]
    shrunk = [score / math.sqrt(len(K[0])) for score in scores]
    return [math.sqrt(variance(scores)), math.sqrt(variance(shrunk))]


def softmax(x):
    if hasattr(x[0], "__len__"):
        return [softmax(row) for row in x]
    top = max(x)
    powers = [math.exp(entry - top) for entry in x]
    return [power / sum(powers) for power in powers]


def dot_product_attention(q, K, V):
    return weighted_sum(softmax([dot_product(q, k) for k in K]), V)


def scaled_dot_product_attention(Q, K, V):
    return [dot_product_attention([a / math.sqrt(len(q)) for a in q], K, V) for q in Q]


def masked_attention(Q, K, V, mask):
    rows = []
    for i in range(len(Q)):
        kept = [j for j in range(len(K)) if mask[i][j]]
        rows += scaled_dot_product_attention([Q[i]], [K[j] for j in kept], [V[j] for j in kept])
    return rows


def causal_attention(Q, K, V):
    return [scaled_dot_product_attention([q], K[: i + 1], V[: i + 1])[0] for i, q in enumerate(Q)]


def times(A, B):
    return [weighted_sum(row, B) for row in A]


def self_attention(X, W_Q, W_K, W_V):
    return scaled_dot_product_attention(times(X, W_Q), times(X, W_K), times(X, W_V))


def multi_head_attention(X, W_Q, W_K, W_V, W_O):
    joined = [[] for _ in X]
    for i in range(len(W_Q)):
        for token, row in enumerate(self_attention(X, W_Q[i], W_K[i], W_V[i])):
            joined[token].extend(row)
    return times(joined, W_O)


def fused_multi_head_attention(X, W_Q, W_K, W_V, W_O, num_heads):
    width = len(W_O) // num_heads

    def blocks(W):
        return [[row[i * width : (i + 1) * width] for row in W] for i in range(num_heads)]

    return multi_head_attention(X, blocks(W_Q), blocks(W_K), blocks(W_V), W_O)


def positional_encoding(length, d_model):
    waves = [math.sin, math.cos]
    return [
        [waves[j % 2](p / 10000 ** (2 * (j // 2) / d_model)) for j in range(d_model)]
        for p in range(length)
    ]


def layer_norm(x, gamma, beta, eps):
    if hasattr(x[0], "__len__"):
        return [layer_norm(row, gamma, beta, eps) for row in x]
    spread = math.sqrt(variance(x) + eps)
    return [gamma[i] * (x[i] - mean(x)) / spread + beta[i] for i in range(len(x))]
