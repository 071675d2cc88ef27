"""Nested lists, and formulas, as they stand on paper."""

from dataclasses import dataclass


def each(function, value):
    if isinstance(value, list):
        return [each(function, part) for part in value]
    return function(value)


def cells(value):
    if isinstance(value, list):
        return [cell for part in value for cell in cells(part)]
    return [value]


def refilled(like, numbers):
    numbers = iter(numbers)
    return each(lambda _cell: next(numbers), like)


def shape(value):
    return (len(value), *shape(value[0])) if isinstance(value, list) else ()


def columns(matrix):
    return [list(column) for column in zip(*matrix, strict=True)]


def in_rows_of(width, numbers):
    return [numbers[start : start + width] for start in range(0, len(numbers), width)]


def pairs(left, right):
    """Raises ValueError, and so stops the student, where the two do not fit."""
    return zip(left, right, strict=True)


def same(first, second, within=1e-9):
    if [n for n in shape(first) if n != 1] != [n for n in shape(second) if n != 1]:
        return False
    return all(
        a == b if isinstance(a, str) else abs(float(a) - float(b)) <= within
        for a, b in pairs(cells(first), cells(second))
    )


def typed(value):
    if isinstance(value, list):
        return "[" + ", ".join(map(typed, value)) + "]"
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _operator(sign, work_out, reflected=False):
    def apply(self, other):
        left, right = (other, self) if reflected else (self, other)
        text = f"{_bracketed(left)}{sign}{_bracketed(right)}"
        return Formula(text, work_out(float(left), float(right)))

    return apply


def _bracketed(value):
    text = typed(value)
    return text if text.replace("_", "").replace(".", "").isalnum() else f"({text})"


@dataclass(frozen=True)
class Formula:
    """Never simplified. Its value at one arbitrary point tells it from other formulas."""

    text: str
    value: float

    def __str__(self):
        return self.text

    def __float__(self):
        return self.value

    __add__ = _operator(" + ", float.__add__)
    __rsub__ = _operator(" - ", float.__sub__, reflected=True)
    __mul__ = _operator("*", float.__mul__)
    __rmul__ = _operator("*", float.__mul__, reflected=True)
    __truediv__ = _operator("/", float.__truediv__)
    __rtruediv__ = _operator("/", float.__truediv__, reflected=True)
    __pow__ = _operator("^", float.__pow__)

    def root(self):
        return Formula(f"sqrt({self.text})", self.value**0.5)
