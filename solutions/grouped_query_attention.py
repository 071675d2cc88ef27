import numpy as np
from scaled_dot_product_attention import scaled_dot_product_attention


def grouped_query_attention(Q, K, V):
    h, groups = Q.shape[-3], K.shape[-3]
    group_of_head = np.arange(h) // (h // groups)
    return scaled_dot_product_attention(Q, K[..., group_of_head, :, :], V[..., group_of_head, :, :])
