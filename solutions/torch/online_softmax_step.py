import torch


def online_softmax_step(maximum, total, weighted, scores, V):
    new_maximum = torch.maximum(maximum, scores.amax(dim=-1))
    # The old sums are measured from the old maximum. This moves them to the new one.
    shrink = torch.exp(maximum - new_maximum)
    powers = torch.exp(scores - new_maximum[..., None])
    new_total = shrink * total + powers.sum(dim=-1)
    return new_maximum, new_total, shrink[..., None] * weighted + powers @ V
