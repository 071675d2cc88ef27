"""Finding the known mistake, or the two, behind a wrong answer. Nothing is guessed."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from grader.core.graph import MISFIT, Slip, enclose, evaluate
from grader.core.interval import Interval
from grader.core.language import N_
from grader.core.notation import rounded
from grader.core.step import Mistake, OnDemand, Step, Values
from grader.marking.hand.compare import agreeing_cells, same_layout
from grader.marking.hand.trail import Trail
from grader.reference.attention import transpose

TRANSPOSED_ANSWER = Mistake(
    "transposed-answer",
    transpose,
    N_("The rows and columns have changed places. Here each row belongs to one token."),
)
TOO_FEW_DIGITS = Mistake(
    "too-few-digits",
    rounded,
    N_("The method looks right, but the answer has too few digits. Keep all the decimals asked."),
)

Explanation = tuple[Slip, ...]


@dataclass(frozen=True)
class Diagnosis:
    slips: Explanation = ()
    rivals: tuple[str, ...] = ()  # codes that fit equally well, so that none can be named


def diagnose(trail: Trail, step: Step, answer: Any) -> Diagnosis:
    if step.numeric and not answer.any():
        return Diagnosis()  # Enough mistakes end in zeros, but zeros are no sign of any of them.
    for explanations in _rounds(trail, step, answer):
        if not explanations:
            continue
        codes = [{slip.mistake.code for slip in each} for each in explanations]
        certain = set.intersection(*codes)
        slips = {s.mistake.code: s for s in explanations[0] if s.mistake.code in certain}
        return Diagnosis(tuple(slips.values()), tuple(sorted(set.union(*codes) - certain)))
    return Diagnosis()


def _rounds(trail: Trail, step: Step, answer: Any) -> Iterator[list[Explanation]]:
    """The explanations that fit, the simplest sort first."""
    graph, variant = trail.graph, trail.variant
    unshown = graph.unshown_before(step.name, trail.written)
    searches = [_Search(trail, step, unshown, trail.carried, trail.carried_bounds)]
    if len(unshown) <= len(graph.ancestors[step.name]):
        # An earlier step may be written down rightly, and then not used.
        everything = graph.ancestors[step.name] | {step.name}
        searches.append(_Search(trail, step, everything, variant.exact, variant.source_bounds))
    for search in searches:
        yield search.singles(answer)
    flip = Slip(step.name, TRANSPOSED_ANSWER)
    flipped = transpose(answer) if np.ndim(answer) > 1 and step.numeric else None
    if flipped is not None and (
        trail.right_cells(step, flipped).all() or trail.carried_cells(step, flipped).all()
    ):
        yield [(flip,)]
    if step.numeric and _is_rounded_short(trail, step, answer):
        yield [(Slip(step.name, TOO_FEW_DIGITS),)]
    for search in searches:
        yield search.pairs(answer)
    if flipped is not None:
        yield [(*single, flip) for single in searches[0].singles(flipped)]


def _is_rounded_short(trail: Trail, step: Step, answer: Any) -> bool:
    """Whether the cells that are off hold the right or the carried value, to fewer decimals."""
    off = ~(trail.right_cells(step, answer) | trail.carried_cells(step, answer))
    for decimals in range(trail.variant.problem.decimals):
        is_short = np.abs(answer - rounded(answer, decimals)) < 1e-12
        if not is_short[off].all():
            continue
        # The far neighbour comes of rounding early, but only in an answer that is short all over.
        reach = 10.0**-decimals if decimals and is_short.all() else 0.5 * 10.0**-decimals + 1e-12
        values = (trail.variant.exact[step.name], trail.follows(step))
        return any(
            np.shape(value) == answer.shape and (np.abs(answer - value) < reach)[off].all()
            for value in values
        )
    return False


@dataclass
class _Search:
    """Redoing the steps of `region` with slips in them, from `values` and their `bounds`."""

    trail: Trail
    step: Step
    region: Collection[str]
    values: Values
    bounds: Values

    def singles(self, answer: Any) -> list[Explanation]:
        return [(slip,) for slip in self._slips if self._explains((slip,), answer)]

    def pairs(self, answer: Any) -> list[Explanation]:
        pairs = combinations(self._slips, 2)
        return [
            pair for pair in pairs if pair[0].step != pair[1].step and self._explains(pair, answer)
        ]

    @cached_property
    def _slips(self) -> list[Slip]:
        return [
            slip
            for slip in self.trail.graph.slips
            if slip.step in self.region and (slip.mistake.carries or slip.step == self.step.name)
        ]

    @cached_property
    def _steps(self) -> list[Step]:
        return [step for name, step in self.trail.graph.steps.items() if name in self.region]

    @cached_property
    def _runs(self) -> dict[Explanation, dict[str, Any] | None]:
        return {}

    @cached_property
    def _screen(self) -> float:
        """No rounding gets further than this, so the costly bounds are rarely needed."""
        reach = self.trail.right_bounds(self.step).reach(self.trail.variant.exact[self.step.name])
        return float(4 * reach.max() + 10 * self.trail.unit)

    def _explains(self, slips: Explanation, answer: Any) -> bool:
        value = self._value(slips)
        if value is None or not same_layout(np.shape(value), np.shape(answer)):
            return False
        if not self.step.numeric:
            return bool(agreeing_cells(answer, value).all())
        answer = answer.reshape(value.shape)
        gap, tolerance = np.abs(answer - value), self.trail.variant.problem.tolerance
        if not (tolerance and tolerance.around(value, self.trail.unit).contains(answer).all()):
            if not (gap <= self._screen + 0.02 * np.abs(value)).all():
                return False
            bounds = self._redo(slips, self.bounds, self._enclose)
            if bounds is None or not bounds[self.step.name].hull(value).contains(answer).all():
                return False
        # A slip that changes nothing here must not take the blame for a small error.
        for fewer in combinations(slips, len(slips) - 1):
            rival = self._value(fewer)
            if (
                np.shape(rival) == value.shape
                and np.abs(answer - rival).max() < 2 * gap.max() + 1e-9
            ):
                return False
        return True

    def _value(self, slips: Explanation) -> Any:
        if slips not in self._runs:
            self._runs[slips] = self._redo(slips, self.values, evaluate)
        run = self._runs[slips]
        return None if run is None else run[self.step.name]

    def _enclose(self, step: Step, bounds: Values, mistake: Mistake | None) -> Interval:
        enclosed: Interval = enclose(step, bounds, self.trail.unit, mistake)
        return enclosed

    def _redo(
        self, slips: Sequence[Slip], start: Values, work_out: Callable[..., Any]
    ) -> dict[str, Any] | None:
        wrong = {slip.step: slip.mistake for slip in slips}
        run = OnDemand(start.__getitem__)
        try:
            for step in self._steps:
                run[step.name] = work_out(step, run, wrong.get(step.name))
        except MISFIT:
            return None
        return run
