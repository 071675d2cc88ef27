"""Arguments and cases of the exercises that project tokens X into queries, keys and values."""

from typing import Any

from grader.core.definition import Argument, Recipe
from grader.core.language import N_

TOKENS = Argument("X", ["...", "n", "d_model"], N_("the tokens, one a row"))

_ABOUT = {
    "W_Q": N_("projects tokens to queries"),
    "W_K": N_("projects tokens to keys"),
    "W_V": N_("projects tokens to values"),
    "W_O": N_("projects the joined heads"),
}


def weight(name: str, *axes: str) -> Argument:
    """Small entries, so that the scores do not saturate softmax."""
    return Argument(name, axes, _ABOUT[name], spread=0.75)


def tokens_result(width: str) -> Argument:
    return Argument("result", ["...", "n", width], N_("the output for each token"))


def huge_tokens(given: dict[str, Any]) -> None:
    """Every token but the first, so that rows of scores differ greatly in size."""
    given["X"][..., 1:, :] *= 64


def sized(batch: int = 2, large: bool = False, **sizes: int) -> Recipe:
    return Recipe(sizes, (batch,), adjust=huge_tokens if large else None)
