from ScaledDotProductAttention import ScaledDotProductAttention
from torch import nn


class MultiHeadAttention(nn.Module):
    def __init__(self, d_model, num_heads):
        super().__init__()
        self.num_heads = num_heads
        self.W_Q = nn.Linear(d_model, d_model, bias=False)
        self.W_K = nn.Linear(d_model, d_model, bias=False)
        self.W_V = nn.Linear(d_model, d_model, bias=False)
        self.W_O = nn.Linear(d_model, d_model, bias=False)
        self.attend = ScaledDotProductAttention()

    def split(self, projected):
        # (batch, n, d_model) -> (batch, n, heads, d_k) -> (batch, heads, n, d_k)
        return projected.unflatten(-1, (self.num_heads, -1)).transpose(1, 2)

    def forward(self, X):
        Q, K, V = self.split(self.W_Q(X)), self.split(self.W_K(X)), self.split(self.W_V(X))
        return self.W_O(self.attend(Q, K, V).transpose(1, 2).flatten(2))
