from softmax import softmax


def masked_attention(Q, K, V, mask):
    scores = Q @ K.transpose(-2, -1) / Q.shape[-1] ** 0.5
    return softmax(scores + mask) @ V
