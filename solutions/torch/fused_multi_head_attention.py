from scaled_dot_product_attention import scaled_dot_product_attention


def fused_multi_head_attention(X, W_Q, W_K, W_V, W_O, num_heads):
    def split(projected):
        # (..., n, d_model) -> (..., n, heads, d_k) -> (..., heads, n, d_k)
        return projected.reshape(*X.shape[:-1], num_heads, -1).transpose(-3, -2)

    heads = scaled_dot_product_attention(split(X @ W_Q), split(X @ W_K), split(X @ W_V))
    return heads.transpose(-3, -2).reshape(X.shape) @ W_O
