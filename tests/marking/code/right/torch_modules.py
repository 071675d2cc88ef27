"""Right modules: layers made in another order, with biases, dropout and (output, weights)."""

import math

import torch
from torch import nn


class DotProductAttention(nn.Module):
    def forward(self, Q, K, V):
        weights = nn.functional.softmax(torch.bmm(Q, K.mT), dim=2)
        return torch.bmm(weights, V), weights


class ScaledDotProductAttention(nn.Module):
    def __init__(self, dropout=0.5):
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.softmax = nn.Softmax(dim=-1)

    def forward(self, Q, K, V):
        return self.dropout(self.softmax(Q @ K.mT / math.sqrt(Q.size(-1)))) @ V


class SelfAttention(nn.Module):
    def __init__(self, d_model, d_k):
        super().__init__()
        self.W_V, self.W_K, self.W_Q = (nn.Linear(d_model, d_k) for _ in range(3))
        self.register_buffer("scale", torch.tensor(float(d_k)).rsqrt())

    def forward(self, X):
        scores = torch.einsum("bqd,bkd->bqk", self.W_Q(X), self.W_K(X)) * self.scale
        return scores.log_softmax(-1).exp() @ self.W_V(X)


class MultiHeadAttention(nn.Module):
    def __init__(self, d_model, num_heads):
        super().__init__()
        self.h = num_heads
        for name in "OVQK":
            setattr(self, f"W_{name}", nn.Linear(d_model, d_model))
        self.attention = ScaledDotProductAttention()

    def forward(self, X):
        Q, K, V = (layer(X).chunk(self.h, dim=2) for layer in (self.W_Q, self.W_K, self.W_V))
        return self.W_O(torch.cat(list(map(self.attention, Q, K, V)), dim=2))
