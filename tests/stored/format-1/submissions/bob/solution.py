import numpy as np


def my_softmax(x):
    # Subtracting each row's maximum changes nothing in the ratio, and keeps exp from overflowing.
    powers = np.exp(x - x.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def rms_norm(x):
    return x / np.sqrt(np.mean(np.square(x), axis=-1, keepdims=True))
