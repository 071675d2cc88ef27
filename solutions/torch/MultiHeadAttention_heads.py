import torch
from SelfAttention import SelfAttention
from torch import nn


class MultiHeadAttention(nn.Module):
    def __init__(self, d_model, num_heads):
        super().__init__()
        d_k = d_model // num_heads
        self.heads = nn.ModuleList(SelfAttention(d_model, d_k) for _ in range(num_heads))
        self.W_O = nn.Linear(d_model, d_model, bias=False)

    def forward(self, X):
        return self.W_O(torch.cat([head(X) for head in self.heads], dim=-1))
