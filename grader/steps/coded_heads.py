"""Splitting into heads and joining them again, as programs do it."""

from collections.abc import Sequence

import numpy as np

from grader.core.language import N_
from grader.core.step import Mistake, Step
from grader.reference.attention import Array, split_heads
from grader.steps.coded_attention import coded_attention_steps
from grader.steps.heads import CONCAT, PROJECTED_OUTPUT
from grader.steps.returning import returned

_SPLITS = {
    "blocks": split_heads,
    "poured": lambda X, h: X.reshape(*X.shape[:-2], h, X.shape[-2], -1),
    "dealt": lambda X, h: np.moveaxis(X.reshape(*X.shape[:-1], -1, h), -1, -3),
}

# One slip in a helper spoils Q, K and V alike, so the way of splitting is a step of its own.
SPLIT = Step(
    "split",
    lambda: "blocks",
    choices=list(_SPLITS),
    mistakes=[
        Mistake(
            "split-without-transpose",
            lambda: "poured",
            N_(
                "The projections were reshaped straight to (heads, tokens, d_k), which mixes "
                "different tokens. Split the last axis first, and then swap heads with tokens."
            ),
        ),
        Mistake(
            "interleaved-heads",
            lambda: "dealt",
            N_(
                "The columns were dealt out to the heads in turn. Each head owns one block of "
                "neighbouring columns."
            ),
        ),
    ],
)


def _project_and_split(X: Array, W: Array, h: int, split: str) -> Array:
    return _SPLITS[split](X @ W, h)


def fused_projection(name: str) -> Step:
    """The step Q, K or V, from a matrix in which head i owns the i-th block of columns."""
    return Step(name, _project_and_split).using(W=f"W_{name}")


def joining_steps(rank: int, without: Sequence[str] = ()) -> list[Step]:
    """From stacks of Q, K and V with `rank` axes to the result, by way of W_O."""
    *attending, heads = coded_attention_steps(rank, without=without)
    projected = PROJECTED_OUTPUT.with_mistakes(
        Mistake(
            "transposed-projection",
            lambda concat, W_O: concat @ W_O.T,
            N_("The joined heads were multiplied by the transpose of W_O. Use it as it is given."),
        )
    )
    steps = [*attending, heads.but(name="heads"), CONCAT, projected, returned("output")]
    return [step.without_mistakes(*without) for step in steps]
