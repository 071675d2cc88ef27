"""What a program can still do wrong once its maths is right."""

from dataclasses import replace

import numpy as np

from grader.core.language import N_
from grader.core.step import Mistake, Step, rewire
from grader.reference.attention import transpose

_TRUNCATED = Mistake(
    "integer-truncation",
    lambda value, integers: np.trunc(value) if integers else value,
    N_(
        "With integer input, fractions were cut off. An array made like the input, as by "
        "zeros_like or copy, holds integers too, so make it a floating-point one."
    ),
)

_TRANSPOSED = Mistake(
    "transposed-answer",
    lambda value: transpose(value),
    N_("The numbers are right, but rows and columns have changed places."),
)

_ROUNDED = [
    Mistake(
        "too-few-digits",
        lambda value, decimals=decimals: np.round(value, decimals),
        N_("The result was rounded. Return it with all its digits, and round only to print."),
    )
    for decimals in (2, 3)
]


def stored(name: str, source: str) -> Step:
    """`source` put into an array, which may be one of integers."""
    return Step(name, lambda value: value, mistakes=[_TRUNCATED]).using(value=source)


def returned(source: str, name: str = "result", matrix: bool = True, whole: bool = False) -> Step:
    """`source` as it is handed back. It is `whole` if integer input makes it a whole number."""
    mistakes = [*_ROUNDED, *[_TRANSPOSED] * matrix, *[_TRUNCATED] * (not whole)]
    return Step(
        name,
        rewire(lambda value: value, value=source),
        mistakes=[replace(m, compute=rewire(m.compute, value=source)) for m in mistakes],
    )
