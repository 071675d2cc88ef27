def variance(x):
    deviations = x - x.mean(dim=-1, keepdim=True)
    return (deviations**2).mean(dim=-1)
