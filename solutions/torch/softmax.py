import torch


def softmax(x):
    # Subtracting each row's maximum changes nothing in the ratio, and keeps exp from overflowing.
    powers = torch.exp(x - x.amax(dim=-1, keepdim=True))
    return powers / powers.sum(dim=-1, keepdim=True)
