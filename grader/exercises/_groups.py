"""The groups of cases that most exercises share."""

from collections.abc import Sequence
from dataclasses import replace

from grader.core.definition import Group, Recipe
from grader.core.exercise import Backend
from grader.core.language import N_

# The parameter sets that most exercises are tested with, besides the defaults.
BACKENDS_AND_BATCHES: list[dict[str, object]] = [
    {"batched": True},
    {"backend": "torch"},
    {"backend": "torch", "batched": True},
]


def standard_groups(
    backend: Backend,
    values: Sequence[Recipe],
    shapes: Sequence[Recipe],
    large: Sequence[Recipe] = (),
    *,
    integers: bool | None = None,
    module: bool = False,
) -> list[Group]:
    """PyTorch will not multiply integer by floating tensors, so by default it gets no integers."""
    groups = [Group("values", values), Group("shapes", shapes, N_("Sizes may be equal, or 1."))]
    if large:
        states = N_("Scores may be in the thousands, positive or negative.")
        catches = ["overflow", "global-max-shift"]
        groups.append(Group("large_scores", large, states, weight=2, catches=catches))
    if backend == "numpy" if integers is None else integers:
        recipes = [replace(values[1], integers=True, adjust=None)]
        states = N_("The arrays may hold integers.")
        groups.append(Group("integers", recipes, states, catches=["integer-truncation"]))
    if module:
        states = N_("Gradients must flow back to every input and every weight.")
        return [*groups, Group("gradients", values[:1], states, weight=2, also_checks="gradients")]
    states = N_("Leave the arguments unchanged.")
    return [*groups, Group("unchanged_inputs", values[:1], states, also_checks="unchanged inputs")]
