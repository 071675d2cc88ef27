def score_spread(Q, K):
    scores = Q @ K.swapaxes(-2, -1)
    raw_std = scores.std(axis=(-2, -1))
    # Dividing every score by a number divides their standard deviation by it.
    return raw_std, raw_std / Q.shape[-1] ** 0.5
