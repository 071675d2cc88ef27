import numpy as np

from grader.api import Argument, CodeParams, Definition, Exercise, Group, Mistake, Recipe, Step

MODEL = """
import numpy as np

def rms_norm(x):
    return x / np.sqrt(np.mean(np.square(x), axis=-1, keepdims=True))
"""

RESULT = Step(
    "result",
    lambda x: x / np.sqrt(np.mean(x**2, axis=-1, keepdims=True)),
    mistakes=[
        Mistake(
            "wrong-axis",
            lambda x: x / np.sqrt(np.mean(x**2, axis=0, keepdims=True)),
            "The mean ran down the columns. Each row is normalized by itself.",
        )
    ],
)


def define(params):
    return Definition(
        "Divide each row by its root mean square.",
        arguments=[Argument("x", ["n", "d"], "one token a row")],
        returns=[Argument("result", ["n", "d"])],
        steps=[RESULT],
        groups=[
            Group("values", [Recipe({"n": 3, "d": 5}), Recipe({"n": 4, "d": 2})]),
            Group("shapes", [Recipe({"n": 1, "d": 3})], "There may be a single row."),
        ],
        model=MODEL,
    )


EXERCISE = Exercise("rms_norm", "RMS normalization", CodeParams, define)
