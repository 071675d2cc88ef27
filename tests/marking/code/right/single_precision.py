"""Right code in float32, with a −1e9 fill and (output, weights) pairs."""

import numpy as np


def f32(*arrays):
    return [np.array(each, dtype=np.float32) for each in arrays]


def dot_product(q, k):
    return np.dot(*f32(q, k))


def weighted_sum(weights, V):
    return np.matmul(*f32(weights, V))


def variance(x):
    [x] = f32(x)
    x -= x.mean()
    return float(x @ x / len(x))


def score_spread(Q, K):
    Q, K = f32(Q, K)
    return (Q @ K.T).std(), (Q / np.float32(Q.shape[1] ** 0.5) @ K.T).std()


def softmax(x):
    [x] = f32(x)
    x -= x.max(-1, keepdims=True)
    np.exp(x, out=x)
    x /= x.sum(-1, keepdims=True)
    return x


def dot_product_attention(q, K, V):
    q, K, V = f32(q, K, V)
    weights = softmax(K @ q)
    return weights @ V, weights


def scaled_dot_product_attention(Q, K, V, mask=None):
    Q, K, V = f32(Q, K, V)
    scores = (Q * np.float32(Q.shape[1] ** -0.5)) @ K.T
    if mask is not None:
        scores[~mask] = -1e9
    weights = softmax(scores)
    return weights @ V, weights


def masked_attention(Q, K, V, mask):
    return scaled_dot_product_attention(Q, K, V, mask)


def causal_attention(Q, K, V):
    return masked_attention(Q, K, V, np.tril(np.ones((len(Q), len(Q)), dtype=bool)))


def self_attention(X, W_Q, W_K, W_V):
    X, W_Q, W_K, W_V = f32(X, W_Q, W_K, W_V)
    output, weights = scaled_dot_product_attention(X @ W_Q, X @ W_K, X @ W_V)
    return [output, weights]


def multi_head_attention(X, W_Q, W_K, W_V, W_O):
    heads = [self_attention(X, *each) for each in zip(W_Q, W_K, W_V, strict=True)]
    # W_O is left as float64, so this float32 arithmetic comes back as float64.
    return np.hstack([head[0] for head in heads]) @ W_O, [head[1] for head in heads]


def fused_multi_head_attention(X, W_Q, W_K, W_V, W_O, num_heads):
    return multi_head_attention(X, *(np.hsplit(W, num_heads) for W in (W_Q, W_K, W_V)), W_O)


def positional_encoding(length, d_model):
    steps, positions = f32(range(0, d_model, 2), range(length))
    angles = positions[:, None] * np.exp(steps * np.float32(-np.log(10000.0) / d_model))
    table = np.empty((length, d_model), np.float32)
    table[:, ::2], table[:, 1::2] = np.sin(angles), np.cos(angles)
    return table


def layer_norm(x, gamma, beta, eps):
    x, gamma, beta = f32(x, gamma, beta)
    return (x - x.mean(-1)[..., None]) / np.sqrt(x.var(-1)[..., None] + eps) * gamma + beta
