from softmax import softmax
from torch import nn


class ScaledDotProductAttention(nn.Module):
    def forward(self, Q, K, V):
        scores = Q @ K.transpose(-2, -1) / Q.shape[-1] ** 0.5
        return softmax(scores) @ V
