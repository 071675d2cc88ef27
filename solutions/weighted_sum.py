def weighted_sum(weights, V):
    return (weights[..., None] * V).sum(axis=-2)
