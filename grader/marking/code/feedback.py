"""Turning a judged attempt into marks and a few lines that a student wants to read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader.core.language import _
from grader.core.notation import grid_of
from grader.files.results import PartResult, Status
from grader.marking.code.attempt import Attempt, Trial
from grader.marking.code.cases import Case
from grader.marking.code.diagnose import Diagnosis
from grader.marking.code.mutants import Suite
from grader.marking.code.pasting import pasteable, shapes_given
from grader.sandbox.jobs import Failure, Location

# Failures that are over before any case is looked at.
BEFORE_ANY_CASE = frozenset(
    ["syntax", "unreadable", "missing-file", "missing-function", "missing-layer", "misshapen-layer"]
)
# Failures whose message holds nothing that the student's code chose to say about a case.
TIGHT_LIPPED = BEFORE_ANY_CASE | {"timeout", "crash", "input", "returned-none"}

_SHAPE_WORDS = ("shape", "size", "dimension", "axis", "axes", "broadcast", "index")

Details = dict[str, Any]


@dataclass
class Report:
    """Writes the parts of one task. Each cause is told once, at the first group that it costs."""

    suite: Suite  # the cases that count
    attempt: Attempt
    diagnoses: Mapping[str, Diagnosis]
    # Only public cases are ever shown, with what the code did on them where it was run on them.
    public: Suite
    shown: Attempt | None
    _told: dict[object, str] = field(default_factory=dict)

    def parts(self) -> list[PartResult]:
        return [self._part(name, share) for name, share in self.suite.task.shares.items()]

    def _part(self, name: str, share: float) -> PartResult:
        attempt = self.attempt
        if name in attempt.carried:
            message = _("Right, once the mistake in {names} is mended.")
            return PartResult(
                name=name,
                status="follow_through",
                score=share * self.suite.task.follow_through,
                max_score=share,
                message=message.format(names=", ".join(attempt.carried_from)),
                carried_from=list(attempt.carried_from),
            )
        if name not in attempt.failed:
            return PartResult(name=name, status="correct", score=share, max_score=share)
        details = self._forbidden(name) if attempt.forbidden else self._failed(name)
        return PartResult(name=name, score=0, max_score=share, **details)

    def _repeats(self, cause: object, name: str) -> str | None:
        first = self._told.setdefault(cause, name)
        return None if first == name else _("As for {group}.").format(group=first)

    def _forbidden(self, name: str) -> Details:
        details: Details = {"status": "wrong", "mistakes": ["forbidden-call"]}
        if repeat := self._repeats("forbidden", name):
            return {**details, "message": repeat}
        call = self.attempt.forbidden[0]
        message = _("This uses {name}, which does the exercise for you. Work it out yourself.")
        return {**details, "message": message.format(name=call.name), **_place(call.location)}

    def _failed(self, name: str) -> Details:
        case, trial = _first_failure(self.suite, self.attempt, name) or (None, None)
        assert case and trial
        failure = trial.result.failure
        diagnosis = self.diagnoses.get(name)
        slips = {slip.mistake.code: slip for slip in diagnosis.named} if diagnosis else {}
        status = _status(self.attempt, failure)
        codes = [*slips, *_observed_codes(trial)]
        details: Details = {"status": status, "mistakes": codes}
        main = self.suite.task.groups[0]
        if not codes:
            place = failure and (failure.kind, failure.exception, failure.location)
            if repeat := self._repeats(place or name, name):
                return {**details, "message": repeat}
            if not failure and name != main and main in self.attempt.failed:
                return {**details, "message": _("Mend {group} first.").format(group=main)}
        fresh = [code for code in codes if not self._repeats(code, name)]
        if codes and not fresh:
            return {**details, "message": self._repeats(codes[-1], name)}
        example, seen = self._example(name, diagnosis, trial)
        sizes = (example or case).sources
        lines = [slips[code].mistake.explain(sizes) for code in fresh if code in slips]
        if len(lines) > 1:
            lines.insert(0, _("More than one thing is wrong."))
        if example and seen:
            lines += _symptoms(example, seen, named=bool(slips))
            details.update(_evidence(example, seen))
        elif failure and (failure.kind in TIGHT_LIPPED or status == "blank"):
            lines.append(failure.message)
            details.update(_place(failure.location), trace=failure.trace)
        elif not example and not lines:
            message = _("It passes the public cases here, but not other numbers in {shapes}.")
            lines.append(message.format(shapes=shapes_given(case)))
        if example:
            details["failing_input"] = pasteable(example)
            if len(example.expected) == 1:
                details["expected"] = grid_of(example.expected[0], 6)
        return {**details, "message": " ".join(lines)}

    def _example(
        self, name: str, diagnosis: Diagnosis | None, trial: Trial
    ) -> tuple[Case | None, Trial | None]:
        """The smallest public case that fails, and what the code did with it if that is known."""
        failure = trial.result.failure
        if failure and (
            failure.kind in BEFORE_ANY_CASE or _status(self.attempt, failure) == "blank"
        ):
            return None, None
        if self.shown:
            return _first_failure(self.public, self.shown, name) or (None, None)
        for case in _smallest_first(self.public, name) if diagnosis else ():
            prediction = self.public.predict(diagnosis.mutant if diagnosis else (), case)
            if prediction is None or not prediction.is_right:
                return case, None
        return None, None


def _smallest_first(suite: Suite, group: str) -> list[Case]:
    return sorted(suite.by_group[group], key=lambda case: sum(map(np.size, case.sources.values())))


def _first_failure(suite: Suite, attempt: Attempt, group: str) -> tuple[Case, Trial] | None:
    for case in _smallest_first(suite, group):
        if (trial := attempt.trials.get(case)) and not trial.passed:
            return case, trial
    return None


def is_blank(attempt: Attempt) -> bool:
    """Nothing was handed in for this task, or only the starter."""
    case, trial = next(iter(attempt.trials.items()))
    failure = trial.result.failure
    if failure is None:
        return False
    if failure.untouched or failure.kind in ("missing-file", "missing-function"):
        return True
    # A module's starter has `super().__init__()` before its `raise`.
    return bool(case.task.definition.module) and all(
        each.result.failure and each.result.failure.kind == "not-implemented"
        for each in attempt.trials.values()
    )


def _status(attempt: Attempt, failure: Failure | None) -> Status:
    if failure is None:
        return "wrong"
    if is_blank(attempt):
        return "blank"
    return "timeout" if failure.kind == "timeout" else "error"


def _observed_codes(trial: Trial) -> list[str]:
    if trial.changed:
        return ["mutates-input"]
    lost = any(trial.result.gradients.get(key) is None for key in trial.wrong_gradients)
    return ["detached-gradient"] if lost and not trial.result.gradient_failure else []


def _place(location: Location | None) -> Details:
    # A line of a notebook's cell is not a line of its file, and the message names the cell.
    if location is None:
        return {}
    return {"file": location.file, "line": location.line if location.cell is None else None}


def _symptoms(case: Case, trial: Trial, named: bool) -> list[str]:
    """What is to be seen. A named mistake says more than "the numbers are off"."""
    if failure := trial.result.failure:
        lines = [failure.message]
        if failure.kind == "exception" and any(w in failure.detail.lower() for w in _SHAPE_WORDS):
            lines.append(_("It was given {shapes}.").format(shapes=shapes_given(case)))
        return lines
    lines = [] if named or trial.reply.right else [_difference(case, trial)]
    if trial.changed:
        message = _(
            "The argument {names} was changed in place, so the caller's data is spoilt. Make a "
            "new array: write x = x - y, not x -= y."
        )
        lines.append(message.format(names=_names(case, trial.changed)))
    if failure := trial.result.gradient_failure if trial.wrong_gradients else None:
        lines += [_("The output is right, but backpropagation fails."), failure.message]
    elif trial.wrong_gradients:
        message = _(
            "The output is right, but the gradient of {names} is missing or wrong. detach(), "
            ".data, .item(), no_grad() and NumPy all cut the path that gradients follow."
        )
        lines.append(message.format(names=_names(case, trial.wrong_gradients)))
    return lines


def _names(case: Case, keys: Any) -> str:
    arguments = case.task.definition.arguments
    return ", ".join(arguments[key].name if isinstance(key, int) else key for key in keys)


def _difference(case: Case, trial: Trial) -> str:
    returns, answer = case.task.definition.returns, trial.reply.answer
    if answer is None:
        message = _("What it returns is not in the form asked for: {names}, of real numbers.")
        names = ", ".join(each.name for each in returns)
        return message.format(names=f"({names})" if len(returns) > 1 else names)
    for each, given, exact, allowance in zip(
        returns, answer, case.expected, case.allowances, strict=True
    ):
        if given.shape != exact.shape:
            message = _("Given {shapes}, {name} has the shape {got}, but should have {wanted}.")
            return message.format(
                shapes=shapes_given(case), name=each.name, got=given.shape, wanted=exact.shape
            )
        if not np.isfinite(given).all():
            return _("There is NaN or infinity in {name}.").format(name=each.name)
        if wrong := int(np.sum(np.abs(given - exact) > allowance)):
            message = _("In {name}, {wrong} of {total} entries are off.")
            message = message.format(name=each.name, wrong=wrong, total=exact.size)
            if np.abs(given - exact).max() < 0.005 * np.abs(exact).max():
                message += " " + _("They are close: look for rounding, float16 or an added ε.")
            return message
    return ""


def _evidence(case: Case, trial: Trial) -> Details:
    if failure := trial.result.failure or trial.result.gradient_failure:
        return {**_place(failure.location), "trace": failure.trace}
    answer = trial.reply.answer
    if trial.reply.right or not answer or [answer[0].shape] != [e.shape for e in case.expected]:
        return {}
    off = ~(np.abs(answer[0] - case.expected[0]) <= case.allowances[0])
    cells = np.argwhere(off.reshape(-1, off.shape[-1] if off.ndim else 1))
    return {"answer": grid_of(answer[0], 6), "wrong_cells": [tuple(c) for c in cells.tolist()]}
