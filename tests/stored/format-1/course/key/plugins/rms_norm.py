import numpy as np

from grader.api import Given, Kind, Mistake, Params, Size, Step


class Options(Params):
    length: Size = 4


MEAN_SQUARE = Step(
    "mean_square",
    lambda x: np.mean(x**2),
    asks="the mean $m$ of the squared entries",
    symbol="m",
    working=r"\frac{1}{n} \sum_i x_i^2",
    mistakes=[
        Mistake(
            "no-division",
            lambda x: np.sum(x**2),
            "This is the sum of the squares. A mean also divides by {length}.",
        ),
        Mistake(
            "centred",
            lambda x: np.mean((x - np.mean(x)) ** 2),
            "The mean was subtracted, as in layer normalization. RMS normalization leaves it in.",
        ),
    ],
)

OUTPUT = Step(
    "output",
    lambda x, mean_square: x / np.sqrt(mean_square),
    asks="the normalized entries $y$",
    symbol="y",
    working=r"x / \sqrt{m}",
    line=lambda at, x, mean_square: rf"{x[at]:g} / \sqrt{{{mean_square:g}}}",
    mistakes=[
        Mistake(
            "no-root",
            lambda x, mean_square: x / mean_square,
            "The entries were divided by the mean square. Take its root first.",
        )
    ],
)

KIND = Kind(
    name="rms_norm",
    title="RMS normalization",
    params=Options,
    givens=lambda options: [Given("x", ["length"])],
    sample=lambda draws, options, pinned: {"x": draws.array(range(-4, 7), options.length)},
    steps=lambda options: [MEAN_SQUARE, OUTPUT],
    prompt=lambda options: "Divide the $n$ entries of $x$ by their root mean square.",
    examples=[{"length": 6}],
)
