"""Follow-through: marking a function as if the student's earlier, faulty ones were right."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from grader.core.definition import LEADING, Definition
from grader.core.exercise import Task
from grader.core.graph import MISFIT
from grader.marking.code.attempt import Attempt, Trial
from grader.marking.code.cases import Case
from grader.sandbox.jobs import Argument, StandIn

# A stand-in runs outside the sandbox, so the student's code must not choose how much it allocates.
_LONGEST_AXIS = 64
_MOST_ENTRIES = 4096


def has_own_weights(definition: Definition) -> bool:
    return bool(definition.module and definition.module.weights)


def stand_in_for(task: Task, faulty: Attempt, stacks: bool) -> StandIn:
    """A right version of a function, which returns a pair if the student's does.

    It declines any call that the exercise does not describe, so it does no more of the caller's
    work than a right solution would. With `stacks`, it takes further leading axes.
    """
    definition = task.definition
    paired = any(isinstance(trial.result.value, tuple) for trial in faulty.trials.values())
    names = [each.name for each in definition.returns]
    if paired and definition.beside:
        names.append(definition.beside)

    def stand_in(arguments: tuple[Argument, ...], keywords: dict[str, Argument]) -> object:
        try:
            with np.errstate(all="ignore"):
                if definition.stand_in:
                    parts = [definition.stand_in(*arguments, **keywords)]
                else:
                    values = definition.graph.run(_sources(definition, arguments, keywords, stacks))
                    parts = [values[name] for name in names]
        except (*MISFIT, TypeError, KeyError, AttributeError):
            return None
        # PyTorch will not multiply float64 by the caller's float32.
        given = [getattr(each, "dtype", None) for each in (*arguments, *keywords.values())]
        single = any(dtype == np.float32 for dtype in given)
        parts = [np.asarray(each, np.float32 if single else float) for each in parts]
        if task.backend == "numpy":
            parts = [each if each.ndim else float(each) for each in parts]
        return parts[0] if len(parts) == 1 else tuple(parts)

    return stand_in


def carried_over(first: Attempt, second: Attempt, faulty: Sequence[str]) -> Attempt:
    """`first`, with the groups that it failed as they went with stand-ins for `faulty`."""
    if second.forbidden:
        return first
    trials = {
        case: _with_own_gradients(case, trial, first.trials[case])
        for case, trial in second.trials.items()
    }
    carried = {case.group.name for case in trials} - Attempt(trials).failed
    return Attempt({**first.trials, **trials}, carried=frozenset(carried), carried_from=faulty)


def _with_own_gradients(case: Case, trial: Trial, own: Trial) -> Trial:
    """No gradient passes through a stand-in, so gradients are judged by the first run."""
    if not trial.wrong_gradients:
        return trial
    gradients, failure = own.result.gradients, own.result.gradient_failure
    missing = [key for key in case.gradients if gradients.get(key) is None]
    return replace(
        trial,
        result=replace(trial.result, gradients=gradients, gradient_failure=failure),
        wrong_gradients=own.wrong_gradients or (missing if gradients or failure else ()),
    )


def _sources(
    definition: Definition,
    arguments: tuple[Argument, ...],
    keywords: Mapping[str, Argument],
    stacks: bool,
) -> dict[str, Any]:
    """The arguments by name, with the sizes that they imply. Raises where they do not fit."""
    names = {each.name.casefold(): each.name for each in definition.arguments}
    given: dict[str, Any] = dict(zip(names.values(), arguments, strict=False))
    given.update({names[k.casefold()]: v for k, v in keywords.items() if v is not None})
    if any(extra is not None for extra in arguments[len(names) :]):
        raise TypeError("more arguments than the exercise has")
    sizes: dict[str, Any] = {}
    leading: tuple[int, ...] = ()
    for each in definition.arguments:
        value = given[each.name]
        if each.axes is None:
            if not abs(value) <= _LONGEST_AXIS:
                raise ValueError("too large")
            sizes[each.name] = value
            continue
        axes = [axis for axis in each.axes if axis != LEADING]
        extra = value.ndim - len(axes)
        stated = len(definition.stated_axes(each)) - len(axes)
        free = LEADING in each.axes and (stacks or definition.leading == "any")
        if extra < 0 or (extra != stated and not free):
            raise ValueError("not a shape that the exercise has")
        leading = np.broadcast_shapes(leading, value.shape[:extra])
        if max(math.prod(leading), *value.shape, 0) > _LONGEST_AXIS or value.size > _MOST_ENTRIES:
            raise ValueError("too large")
        for axis, size in zip(axes, value.shape[extra:], strict=True):
            if sizes.setdefault(axis, size) != size:
                raise ValueError("sizes that disagree")
        given[each.name] = value if value.dtype == bool else value.astype(float)
    return {**definition.derive(sizes), **sizes, **given}
