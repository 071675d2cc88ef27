import numpy as np
from scaled_dot_product_attention import scaled_dot_product_attention


def kv_cache_step(q, k, v, K_cache, V_cache):
    K = np.concatenate([K_cache, k[..., None, :]], axis=-2)
    V = np.concatenate([V_cache, v[..., None, :]], axis=-2)
    # The cache holds no later token, so no mask is needed.
    output = scaled_dot_product_attention(q[..., None, :], K, V)
    return output[..., 0, :], K, V
