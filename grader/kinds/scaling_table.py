"""How the spread of q·k grows with d_k, and what dividing by √d_k does to it."""

import numpy as np
from pydantic import Field

from grader.core.document import Figure, Spread
from grader.core.draws import Draws
from grader.core.kind import Given, Kind, Params, Size
from grader.core.language import N_, _
from grader.core.notation import tex
from grader.core.step import Mistake, Step, Values
from grader.steps.spread import (
    DK_IGNORED_HINT,
    DK_SQUARED_HINT,
    STD,
    STD_FOR_VARIANCE_HINT,
    VARIANCES_ADDED_HINT,
)

_WIDTHS = (2, 3, 4, 6, 8, 9, 12, 16, 24, 25, 32, 36, 48, 64, 80, 96, 100, 128, 192, 256, 384, 512)
_VARIANCES = (0.5, 1, 2, 3, 4, 5)


class Options(Params):
    columns: Size = Field(3, description="How many values of d_k there are.")
    unit_variance: bool = Field(False, description="Every entry has variance 1.")


VARIANCE = Step(
    "variance",
    lambda d_k, var_q, var_k: d_k * var_q * var_k,
    working=r"d_k \, \sigma_q^2 \, \sigma_k^2",
    symbol=r"\sigma^2",
    asks=N_(r"the variance $\sigma^2$ of $q \cdot k$, for each $d_k$"),
    line=lambda at, d_k, var_q, var_k: rf"{tex(d_k[at])} \cdot {tex(var_q)} \cdot {tex(var_k)}",
    mistakes=[
        Mistake(
            "dk-ignored",
            lambda d_k, var_q, var_k: np.ones(d_k.shape) * var_q * var_k,
            DK_IGNORED_HINT,
        ),
        Mistake(
            "dk-squared",
            lambda d_k, var_q, var_k: d_k**2 * var_q * var_k,
            DK_SQUARED_HINT,
        ),
        Mistake(
            "variances-added",
            lambda d_k, var_q, var_k: d_k * (var_q + var_k),
            VARIANCES_ADDED_HINT,
        ),
        Mistake(
            "std-for-variance",
            lambda d_k, var_q, var_k: np.sqrt(d_k * var_q * var_k),
            STD_FOR_VARIANCE_HINT,
            carries=False,
        ),
    ],
)

SCALED_STD = Step(
    "scaled_std",
    lambda std, d_k: std / np.sqrt(d_k),
    working=r"\sigma / \sqrt{d_k}",
    symbol=r"\sigma'",
    asks=N_(r"the standard deviation $\sigma'$ of $q \cdot k / \sqrt{d_k}$, for each $d_k$"),
    line=lambda at, std, d_k: rf"{tex(std[at])} / \sqrt{{{tex(d_k[at])}}}",
    routes=[lambda variance, d_k: np.sqrt(variance / d_k)],
    mistakes=[
        Mistake(
            "no-scaling",
            lambda std: std,
            N_("This is the spread before scaling. Dividing the scores divides their spread too."),
        ),
        Mistake(
            "divided-by-dk",
            lambda std, d_k: std / d_k,
            N_(
                "The standard deviation was divided by d_k. That is what happens to the "
                "variance; the standard deviation shrinks by the same factor as the scores."
            ),
        ),
        Mistake(
            "multiplied-by-sqrt-dk",
            lambda std, d_k: std * np.sqrt(d_k),
            N_("The scores were multiplied by √d_k. Scaling should shrink them, so divide."),
        ),
    ],
)


def _sample(draws: Draws, options: Options, pinned: Values) -> Values:
    variances = (1,) if options.unit_variance else _VARIANCES
    return {
        "d_k": sorted(draws.distinct(_WIDTHS, options.columns)),
        "var_q": draws.choice(variances),
        "var_k": draws.choice(variances),
    }


def _figures(options: Options, values: Values) -> list[Figure]:
    curves = [
        (f"d_k = {d:g}", float(std)) for d, std in zip(values["d_k"], values["std"], strict=True)
    ]
    return [Spread(_("The spread of q·k as d_k grows, before scaling."), curves)]


KIND = Kind(
    name="scaling_table",
    title=N_("The √d_k table"),
    params=Options,
    givens=lambda options: [
        Given("d_k", ["columns"], whole=True, positive=True),
        Given("var_q", symbol=r"\sigma_q^2", positive=True, beside_pinned=("d_k", 1)),
        Given("var_k", symbol=r"\sigma_k^2", positive=True, beside_pinned=("d_k", 1)),
    ],
    sample=_sample,
    steps=lambda options: [
        VARIANCE,
        STD.but(asks=N_(r"the standard deviation $\sigma$ of $q \cdot k$, for each $d_k$")),
        SCALED_STD,
    ],
    prompt=lambda options: _(
        r"A query $q$ and a key $k$ have $d_k$ entries each, all independent and with mean 0. "
        r"The entries of $q$ have variance $\sigma_q^2$, and those of $k$ have variance "
        r"$\sigma_k^2$. Fill in the table for each $d_k$."
    ),
    figures=_figures,
    examples=[{"unit_variance": True}],
)
