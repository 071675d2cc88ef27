"""Lets gradients flow through a stand-in, which runs outside this process and has no autograd."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.sandbox.inside import values

_NUDGE = 1e-5

Key = int | str  # a position or a keyword
# The stand-in's reply, with these arguments in place of the ones that it was given.
AskAgain = Callable[[Mapping[Key, NDArray[Any]]], Any]


def differentiable(reply: Any, arguments: Mapping[Key, Any], ask_again: AskAgain) -> Any:
    """`reply`, joined to the graph of `arguments`. Slopes are found only if they are asked for."""
    torch: Any = sys.modules["torch"]
    tensors = {k: v for k, v in arguments.items() if values.is_tensor(v) and v.is_floating_point()}
    if not torch.is_grad_enabled() or not any(each.requires_grad for each in tensors.values()):
        return reply
    # float32 is too coarse for differences.
    point = {key: values.numbers(each).astype(float) for key, each in tensors.items()}

    def backward(context: Any, *upstream: Any) -> tuple[Any, ...]:
        weights = [values.numbers(each) for each in upstream]
        return tuple(
            torch.from_numpy(_slopes(ask_again, point, key, weights)).to(each.dtype)
            if each.requires_grad
            else None
            for key, each in tensors.items()
        )

    methods = {"forward": staticmethod(lambda *_: reply), "backward": staticmethod(backward)}
    function: Any = type("StandIn", (torch.autograd.Function,), methods)
    return function.apply(*tensors.values())


def _slopes(
    ask_again: AskAgain, point: Mapping[Key, NDArray[Any]], key: Key, weights: list[NDArray[Any]]
) -> NDArray[Any]:
    def loss(index: tuple[int, ...], change: float) -> float:
        moved = point[key].copy()
        moved[index] += change
        if (reply := ask_again({**point, key: moved})) is None:
            return np.nan
        parts = reply if isinstance(reply, list) else [reply]
        return float(sum(np.sum(a * b) for a, b in zip(parts, weights, strict=True)))

    slopes = np.empty(point[key].shape)
    for index in np.ndindex(slopes.shape):
        slopes[index] = (loss(index, _NUDGE) - loss(index, -_NUDGE)) / (2 * _NUDGE)
    return slopes
