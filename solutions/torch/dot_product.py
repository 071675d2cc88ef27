def dot_product(q, k):
    return (q * k).sum(dim=-1)
