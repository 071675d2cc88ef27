from ScaledDotProductAttention import ScaledDotProductAttention
from torch import nn


class SelfAttention(nn.Module):
    def __init__(self, d_model, d_k):
        super().__init__()
        self.W_Q = nn.Linear(d_model, d_k, bias=False)
        self.W_K = nn.Linear(d_model, d_k, bias=False)
        self.W_V = nn.Linear(d_model, d_k, bias=False)
        self.attend = ScaledDotProductAttention()

    def forward(self, X):
        return self.attend(self.W_Q(X), self.W_K(X), self.W_V(X))
