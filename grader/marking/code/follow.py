"""Follow-through: marking a function as if the student's earlier, faulty ones were right."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from grader.core.definition import LEADING, Definition
from grader.core.graph import MISFIT
from grader.marking.code.attempt import Attempt
from grader.sandbox.jobs import Argument, StandIn


def stand_in_for(definition: Definition, faulty: Attempt, stacks: bool) -> StandIn:
    """A right version of a function, which returns a pair if the student's does.

    It declines any call that the exercise does not describe, so it does no more of the caller's
    work than a right solution would. With `stacks`, it takes further leading axes.
    """
    paired = any(isinstance(trial.result.value, tuple) for trial in faulty.trials.values())
    names = [each.name for each in definition.returns]
    if paired and definition.beside:
        names.append(definition.beside)

    def stand_in(arguments: tuple[Argument, ...], keywords: dict[str, Argument]) -> object:
        try:
            with np.errstate(all="ignore"):
                if definition.stand_in:
                    return definition.stand_in(*arguments, **keywords)
                values = definition.graph.run(_sources(definition, arguments, keywords, stacks))
        except (*MISFIT, TypeError, KeyError, AttributeError):
            return None
        return values[names[0]] if len(names) == 1 else tuple(values[name] for name in names)

    return stand_in


def carried_over(first: Attempt, second: Attempt, faulty: Mapping[str, object]) -> Attempt:
    """`first`, with the groups that it failed as they went with stand-ins for `faulty`."""
    if second.forbidden:
        return first
    retried = {case.group.name for case in second.trials}
    carried = retried - second.failed
    for case, trial in second.trials.items():
        # No gradient passes through a stand-in. It is enough that the student's own code gave one.
        if case.group.also_checks == "gradients" and trial.reply.right:
            own = first.trials[case].result.gradients
            if all(own.get(key) is not None for key in case.gradients) and (
                first.forbidden or not first.trials[case].reply.right
            ):
                carried.add(case.group.name)
    return replace(
        second,
        trials={**first.trials, **second.trials},
        carried=frozenset(carried),
        carried_from=list(faulty),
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
    for each in definition.arguments:
        value = given[each.name]
        if each.axes is None:
            # A size decides how much is allocated here, outside the sandbox.
            if not abs(value) <= 1024:
                raise ValueError("too large")
            sizes[each.name] = value
            continue
        axes = [axis for axis in each.axes if axis != LEADING]
        extra = value.ndim - len(axes)
        stated = len(definition.stated_axes(each)) - len(axes)
        free = LEADING in each.axes and (stacks or definition.leading == "any")
        if extra < 0 or (extra != stated and not free) or value.size > 1024:
            raise ValueError("not a shape that the exercise has")
        for axis, size in zip(axes, value.shape[extra:], strict=True):
            if sizes.setdefault(axis, size) != size:
                raise ValueError("sizes that disagree")
        given[each.name] = value if value.dtype == bool else value.astype(float)
    return {**definition.derive(sizes), **sizes, **given}
