"""Right PyTorch code, with the library's own helpers wherever they are allowed."""

import math

import torch
import torch.nn.functional as F


def dot_product(q, k):
    return torch.dot(q, k).item()


def weighted_sum(weights, V):
    return torch.mv(V.t(), weights)


def variance(x):
    return F.mse_loss(x, x.mean().expand_as(x))


def score_spread(Q, K):
    scores = F.linear(Q, K)
    return scores.std(unbiased=False).item(), (scores / math.sqrt(Q.size(1))).std(unbiased=False)


def softmax(x):
    return (x - torch.logsumexp(x.float(), -1, keepdim=True)).exp()


def dot_product_attention(q, K, V):
    return torch.softmax(K @ q, 0) @ V


def scaled_dot_product_attention(Q, K, V):
    weights = softmax(Q @ K.mT / torch.tensor(K.size(-1)).sqrt())
    return weights @ V, weights


def masked_attention(Q, K, V, mask):
    scores = (Q @ K.T / math.sqrt(K.size(1))).masked_fill(mask == 0, -1e9)
    return F.softmax(scores, dim=1) @ V


def causal_attention(Q, K, V):
    return masked_attention(Q, K, V, torch.ones(len(Q), len(Q)).tril())


def self_attention(X, W_Q, W_K, W_V):
    return scaled_dot_product_attention(X @ W_Q, X @ W_K, X @ W_V)[0]


def multi_head_attention(X, W_Q, W_K, W_V, W_O):
    return self_attention(X, W_Q, W_K, W_V).permute(1, 0, 2).flatten(1) @ W_O


def fused_multi_head_attention(X, W_Q, W_K, W_V, W_O, num_heads):
    stacks = [torch.stack(W.chunk(num_heads, dim=1)) for W in (W_Q, W_K, W_V)]
    return multi_head_attention(X, *stacks, W_O)


def positional_encoding(length, d_model):
    rates = torch.exp(torch.arange(0, d_model, 2) * (-math.log(10000.0) / d_model))
    angles = torch.outer(torch.arange(length).float(), rates)
    return torch.stack([angles.sin(), angles.cos()], 2).flatten(1)


def layer_norm(x, gamma, beta, eps):
    spread, centre = torch.var_mean(x, -1, unbiased=False, keepdim=True)
    return torch.addcmul(beta, gamma, (x - centre) * torch.rsqrt(spread + eps))
