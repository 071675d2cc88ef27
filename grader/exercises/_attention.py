"""Arguments and cases of the exercises that take Q, K and V."""

from typing import Any

import numpy as np

from grader.core.definition import Argument, Recipe
from grader.core.language import N_

Q = Argument("Q", ["...", "queries", "d_k"], N_("the queries, one a row"))
K = Argument("K", ["...", "keys", "d_k"], N_("the keys, one a row"), spread=1.5)
V = Argument("V", ["...", "keys", "d_v"], N_("the values, one a row"))
RESULT = Argument("result", ["...", "queries", "d_v"], N_("the output for each query"))


def far_apart_rows(given: dict[str, Any]) -> None:
    """Move whole rows of scores up or down by about a thousand. The weights stay soft."""
    queries = given["Q"]
    given["K"][..., -1] = 48
    queries[..., -1] = np.resize([48, 0, -48], queries.shape[-2])


def widely_spread(given: dict[str, Any]) -> None:
    """Set the scores of each row thousands apart."""
    given["Q"] *= 32
    given["K"] *= 32


def zero_score(given: dict[str, Any]) -> None:
    """Make the first key orthogonal to the last query."""
    query, key = given["Q"][..., -1, :], given["K"][..., 0, :]
    key[...] = 0
    key[..., 0], key[..., 1] = query[..., 1], -query[..., 0]


def sized(queries: int, keys: int, d_k: int, d_v: int, batch: int = 2, **more: Any) -> Recipe:
    return Recipe({"queries": queries, "keys": keys, "d_k": d_k, "d_v": d_v}, (batch,), **more)


VALUES = [sized(2, 3, 2, 2), sized(3, 5, 4, 6), sized(4, 2, 7, 5, batch=3, adjust=zero_score)]
# Where all sizes are equal, code with a misplaced transpose runs, and so can be told apart.
SHAPES = [sized(1, 1, 1, 2, batch=1), sized(1, 3, 2, 1), sized(3, 3, 3, 3, batch=3)]
LARGE = [sized(3, 2, 3, 2, adjust=far_apart_rows), sized(3, 5, 4, 2, adjust=widely_spread)]
