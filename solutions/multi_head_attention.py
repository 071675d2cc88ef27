import numpy as np
from scaled_dot_product_attention import scaled_dot_product_attention


def multi_head_attention(X, W_Q, W_K, W_V, W_O):
    heads = [
        scaled_dot_product_attention(X @ W_Q[i], X @ W_K[i], X @ W_V[i]) for i in range(len(W_Q))
    ]
    return np.concatenate(heads, axis=-1) @ W_O
