from softmax import softmax
from torch import nn


class DotProductAttention(nn.Module):
    def forward(self, Q, K, V):
        scores = Q @ K.transpose(-2, -1)
        return softmax(scores) @ V
