import torch
from masked_attention import masked_attention


def causal_attention(Q, K, V):
    positions = torch.arange(Q.shape[-2])
    return masked_attention(Q, K, V, positions[None, :] <= positions[:, None])
