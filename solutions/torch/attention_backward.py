from softmax import softmax


def attention_backward(Q, K, V, d_output):
    scale = Q.shape[-1] ** 0.5
    weights = softmax(Q @ K.transpose(-2, -1) / scale)
    d_weights = d_output @ V.transpose(-2, -1)
    # A score gains by how far its weight's gradient is above the row's weighted average.
    average = (weights * d_weights).sum(dim=-1, keepdim=True)
    d_scores = weights * (d_weights - average) / scale
    return d_scores @ K, d_scores.transpose(-2, -1) @ Q, weights.transpose(-2, -1) @ d_output
