import torch


def rope(X):
    n, d_k = X.shape[-2:]
    angles = torch.arange(n)[:, None] / 10000 ** (torch.arange(0, d_k, 2) / d_k)
    cos, sin = torch.cos(angles), torch.sin(angles)
    a, b = X[..., 0::2], X[..., 1::2]
    return torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-1).reshape(X.shape)
