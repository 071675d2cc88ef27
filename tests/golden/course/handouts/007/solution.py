# Replace each `raise NotImplementedError` with your code. Helpers are welcome.

import numpy as np


def multi_head_attention(X, W_Q, W_K, W_V, W_O):
    """Multi-head self-attention. Head i is softmax(Q Kᵀ / √d_k) V, with Q = X W_Q[i], K = X W_K[i]
    and V = X W_V[i]. Set the heads side by side, in order, and multiply by W_O.

    Takes:
        X: (n, d_model)  the tokens, one a row
        W_Q: (h, d_model, d_k)  projects tokens to queries
        W_K: (h, d_model, d_k)  projects tokens to keys
        W_V: (h, d_model, d_k)  projects tokens to values
        W_O: (h * d_k, d_model)  projects the joined heads
    Returns:
        result: (n, d_model)  the output for each token

    Sizes may be equal, or 1.
    Scores may be in the thousands, positive or negative.
    The arrays may hold integers.
    Leave the arguments unchanged.
    Work it out yourself: a library's ready-made version earns nothing.
    """
    raise NotImplementedError
