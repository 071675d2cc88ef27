from softmax import softmax


def dot_product_attention(q, K, V):
    weights = softmax((K * q[..., None, :]).sum(dim=-1))
    return (weights[..., None] * V).sum(dim=-2)
