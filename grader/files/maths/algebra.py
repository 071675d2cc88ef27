"""The SymPy expression of a tree.

SymPy works out numbers exactly as it builds, however long they are, so each part is weighed
first.
"""

import math
from decimal import Decimal
from typing import Any

import sympy

from grader.core.language import _
from grader.core.symbolic import symbol
from grader.files.maths.arithmetic import Arithmetic
from grader.files.maths.tree import Node, Unreadable, too_large, undefined

MAX_EXPONENT = 100
MAX_WEIGHT = 500  # digits and symbols, with every power multiplied out
MAX_FUNCTION_DEPTH = 3  # SymPy's checks on nested roots and functions take exponential time.

_CONSTANTS = {"e": sympy.E, "pi": sympy.pi, "inf": sympy.oo, "nan": sympy.nan}
_BUILDERS = {
    "sum": sympy.Add,
    "product": sympy.Mul,
    "power": sympy.Pow,
    "minus": lambda value: -value,
    "inverse": lambda value: 1 / value,
    "percent": lambda value: value / 100,
    "sqrt": sympy.sqrt,
    "exp": sympy.exp,
    "ln": sympy.log,
    "sin": sympy.sin,
    "cos": sympy.cos,
    "tan": sympy.tan,
}


def expression(node: Node) -> Any:
    return _built(node, 0, Arithmetic())[0]


def _built(node: Node, depth: int, arithmetic: Arithmetic) -> tuple[Any, float]:
    """The expression and its weight."""
    if node.op == "symbol":
        return symbol(node.text), 1
    if node.op == "constant":
        return _CONSTANTS[node.text], 1
    if node.op == "number":
        mantissa, _e, exponent = node.text.lower().partition("e")
        digits = len(mantissa) + abs(float(exponent or 0))
        if digits > MAX_EXPONENT:
            raise too_large()
        return sympy.Rational(*Decimal(node.text).as_integer_ratio()), digits
    depth += node.op not in ("sum", "product", "minus", "inverse", "percent")
    if depth > MAX_FUNCTION_DEPTH:
        message = _("Powers and functions are nested more than {limit} deep. Simplify the answer.")
        raise Unreadable(message.format(limit=MAX_FUNCTION_DEPTH))
    args, weights = zip(*(_built(arg, depth, arithmetic) for arg in node.args), strict=True)
    weight = sum(weights)
    if node.op in ("power", "exp"):
        numbers = args[-1].atoms(sympy.Rational)
        growth = math.prod(max(1, abs(number)) for number in numbers)
        if growth > MAX_EXPONENT:
            raise too_large()
        weight = weights[0] * float(growth) + weights[-1]
    if weight > MAX_WEIGHT:
        raise too_large()
    if not _has_symbols(node):
        arithmetic.number(node)  # Refuses what is too large or undefined, before SymPy tries it.
    built = _BUILDERS[node.op](*args)
    if built.has(sympy.zoo, sympy.I, sympy.AccumBounds):
        raise undefined()
    return built, weight


def _has_symbols(node: Node) -> bool:
    return node.op == "symbol" or any(map(_has_symbols, node.args))
