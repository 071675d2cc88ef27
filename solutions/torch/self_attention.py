from scaled_dot_product_attention import scaled_dot_product_attention


def self_attention(X, W_Q, W_K, W_V):
    return scaled_dot_product_attention(X @ W_Q, X @ W_K, X @ W_V)
