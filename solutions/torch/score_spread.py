def score_spread(Q, K):
    scores = Q @ K.transpose(-2, -1)
    raw_std = scores.std(dim=(-2, -1), correction=0)
    # Dividing every score by a number divides their standard deviation by it.
    return raw_std, raw_std / Q.shape[-1] ** 0.5
