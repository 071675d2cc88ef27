import torch


def layer_norm(x, gamma, beta, eps):
    deviations = x - x.mean(dim=-1, keepdim=True)
    mean_square = (deviations**2).mean(dim=-1, keepdim=True)
    return gamma * deviations / torch.sqrt(mean_square + eps) + beta
