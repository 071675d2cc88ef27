def dot_product(q, k):
    return (q * k).sum(axis=-1)
