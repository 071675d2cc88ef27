"""The steps from Q, K and V to the output, with the mistakes that programs make on the way."""

from collections.abc import Sequence

import numpy as np

from grader.core.language import N_
from grader.core.step import Mistake, Step
from grader.steps.coded_softmax import coded_softmax, softmax_steps
from grader.steps.masking import MASK_AFTER_SOFTMAX_HINT, MASKED
from grader.steps.output import OUTPUT
from grader.steps.scaling import SCALED, SCALED_AFTER_SOFTMAX_HINT
from grader.steps.scores import SCORES, UNWANTED_SCALING

CODED_SCALED = SCALED.with_mistakes(
    Mistake(
        "scaled-by-length",
        lambda scores, queries: scores / np.sqrt(queries),
        N_(
            "The scores were divided by the root of the number of queries, {queries}. What sets "
            "their spread is d_k, the size of the last axis."
        ),
    ),
    Mistake(
        "scaled-by-batch",
        lambda scores, batch: scores / np.sqrt(batch),
        N_(
            "The scores were divided by the root of the batch size, {batch}. With a batch in "
            "front, d_k is the size of the last axis, not of the first."
        ),
    ),
)

CODED_MASKED = MASKED.with_mistakes(
    Mistake(
        "mask-added",
        lambda x, mask: x + mask,
        N_(
            "Ones and zeros were added to the scores, which only nudges them. Hidden scores "
            "have to become −∞."
        ),
    )
)


def coded_attention_steps(
    rank: int, scaled: bool = True, masked: bool = False, without: Sequence[str] = ()
) -> list[Step]:
    """They need Q, K, V and d_k, and with `masked` a `mask`. The scores have `rank` axes.

    `without` lists the codes that the exercise cannot tell from right code, or from another.
    """
    unmasked = "scaled" if scaled else "scores"
    steps = [SCORES, CODED_SCALED] if scaled else [SCORES.with_mistakes(UNWANTED_SCALING)]
    if masked:
        steps.append(CODED_MASKED.using(x=unmasked))
    *settings, weights = softmax_steps(range(rank, rank + 1))
    weights = weights.using(x="masked" if masked else unmasked)
    if masked:
        weights = weights.with_mistakes(
            Mistake(
                "mask-after-softmax",
                lambda x, mask, axis, shift: coded_softmax(x, axis, shift) * mask,
                MASK_AFTER_SOFTMAX_HINT,
            )
        ).using(x=unmasked)
    if scaled:
        weights = weights.with_mistakes(
            Mistake(
                "scaled-after-softmax",
                lambda x, d_k, axis, shift: (
                    coded_softmax(x * np.sqrt(d_k), axis, shift) / np.sqrt(d_k)
                ),
                SCALED_AFTER_SOFTMAX_HINT,
            )
        ).using(x="masked" if masked else unmasked)
    steps += [*settings, weights, OUTPUT.using(x=unmasked)]
    return [step.without_mistakes(*without) for step in steps]
