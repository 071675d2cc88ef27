# Replace each `raise NotImplementedError` with your code. Helpers are welcome.

import numpy as np


def my_softmax(x):
    """Softmax along the last axis: turn scores into positive weights that add up to 1.

    Takes:
        x: (..., n)  the scores
    Returns:
        result: (..., n)  the weights

    "..." stands for any number of axes, or none.
    Sizes may be equal, or 1.
    Scores may be in the thousands, positive or negative.
    The arrays may hold integers.
    Leave the arguments unchanged.
    Work it out yourself: a library's ready-made version earns nothing.
    """
    raise NotImplementedError


def rms_norm(x):
    """Divide each row by its root mean square.

    Takes:
        x: (n, d)  one token a row
    Returns:
        result: (n, d)

    There may be a single row.
    """
    raise NotImplementedError
