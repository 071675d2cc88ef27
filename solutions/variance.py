def variance(x):
    deviations = x - x.mean(axis=-1, keepdims=True)
    return (deviations**2).mean(axis=-1)
