"""The pictures of a worked solution. They stay readable when printed in grey."""

import math
from collections.abc import Sequence

import numpy as np

from grader.core.document import Bars, Figure, Heatmap, ShapeFlow, Spread
from grader.core.notation import number_text
from grader.render.layout import typeset_cell
from grader.render.svg import Drawing, shortened, text_width

BLUE, ORANGE = "#2f6fbd", "#e8a04c"

_SERIES = (ORANGE, BLUE, "#3f9d78", "#a368b8", "#c8553d", "#7d8794")
_CURVES = (BLUE, "#d9822b", "#3f9d78", "#a368b8", "#c8553d", "#7d8794")
_DASHES = ("none", "7 3", "2 3", "9 3 2 3")
_PALE, _DEEP_BLUE, _DEEP_ORANGE = (240, 244, 250), (24, 78, 150), (222, 134, 44)
_MASKED = "#d5d8dd"
_DARK_INK = "#14202e"
_MOST_NUMBERED_CELLS = 12  # along a side


def drawing_of(figure: Figure) -> Drawing:
    match figure:
        case Heatmap():
            return _heatmap(figure)
        case Bars():
            return _bars(figure)
        case ShapeFlow():
            return _shape_flow(figure)
        case Spread():
            return _spread(figure)


def _number(value: float) -> str:
    return typeset_cell(number_text(value, 2 if abs(value) < 100 else 0))


def _heatmap(heatmap: Heatmap) -> Drawing:
    values = np.array(heatmap.values, dtype=float, ndmin=2)
    rows, columns = values.shape
    is_numbered = max(rows, columns) <= _MOST_NUMBERED_CELLS
    width = 44 if is_numbered else max(6, 300 // max(rows, columns))
    height = 32 if is_numbered else width
    row_labels = [shortened(label) for label in heatmap.row_labels]
    column_labels = [shortened(label) for label in heatmap.column_labels]
    left = max(map(text_width, row_labels), default=0) + 8
    longest = max(map(text_width, column_labels), default=0)
    is_slanted = longest > width
    top = 0.72 * longest + 16 if is_slanted else 20
    drawing = Drawing(left + columns * width + is_slanted * 0.7 * longest, top + rows * height)
    every = math.ceil(14 / height)
    for row, label in list(enumerate(row_labels))[::every]:
        drawing.text((left - 6, top + (row + 0.5) * height), label, "end")
    for column, label in list(enumerate(column_labels))[::every]:
        at = (left + (column + 0.5) * width, top - 9)
        drawing.text(at, label, "start" if is_slanted else "middle", turn=-45 * is_slanted)
    reach = np.abs(values[np.isfinite(values)]).max(initial=0) or 1.0
    for (row, column), value in np.ndenumerate(values):
        x, y = left + column * width, top + row * height
        fill = _shade(value / reach) if np.isfinite(value) else _MASKED
        drawing.box((x + 0.75, y + 0.75), width - 1.5, height - 1.5, fill)
        if is_numbered:
            ink = "#fff" if 0.62 < value / reach <= 1 else _DARK_INK
            drawing.text((x + width / 2, y + height / 2), _number(value), colour=ink)
    return drawing


def _shade(share: float) -> str:
    deep = _DEEP_BLUE if share > 0 else _DEEP_ORANGE
    mixed = (round(a + (b - a) * abs(share)) for a, b in zip(_PALE, deep, strict=True))
    return "#" + "".join(f"{channel:02x}" for channel in mixed)


def _bars(bars: Bars) -> Drawing:
    series = {
        name: np.nan_to_num(values, posinf=0, neginf=0) for name, values in bars.series.items()
    }
    every = [0.0, *(value for values in series.values() for value in values)]
    high, low = max(every), min(every)
    count = max(len(series), 1)
    bar = max(min(32.0, 520 / max(len(bars.labels), 1) / (count + 0.6)), 2.0)
    group, scale = bar * (count + 0.6), 110 / (high - low or 1)
    legend = sum(text_width(shortened(name, 30)) + 28 for name in series) if count > 1 else 0
    top = 40 if legend else 18
    zero, bottom = top + high * scale, top + 110 + (16 if low else 0)
    drawing = Drawing(max(group * len(bars.labels), legend, 1), bottom + 22)
    left, key = (drawing.width - group * len(bars.labels)) / 2, (drawing.width - legend) / 2 + 6
    for number, (name, values) in enumerate(series.items()):
        colour = _SERIES[number % len(_SERIES)] if count > 1 else BLUE
        if legend:
            drawing.box((key, 3), 11, 11, colour)
            drawing.text((key + 16, 8.5), shortened(name, 30), "start")
            key += text_width(shortened(name, 30)) + 28
        for position, value in enumerate(values):
            x, tip = left + position * group + (number + 0.3) * bar, zero - value * scale
            drawing.box((x + 1, min(tip, zero)), bar - 1.5, abs(value) * scale, colour, 1.5)
            if bar >= 24:
                drawing.text((x + bar / 2, tip + (9 if value < 0 else -8)), _number(value), size=11)
    drawing.line([(left, zero), (drawing.width - left, zero)])
    for position, label in list(enumerate(bars.labels))[:: math.ceil(22 / group)]:
        at = (left + (position + 0.5) * group, bottom + 12)
        drawing.text(at, shortened(label, max(int(group / 7), 3)))
    return drawing


def _shape_flow(flow: ShapeFlow) -> Drawing:
    """Each array is drawn as its own grid of cells, so that the shapes can be seen to fit."""
    shapes = [shape for stage in flow.stages for _name, shape in stage]
    cell = min(9.0, 54 / max((size for shape in shapes for size in shape[-2:]), default=1))
    widths = [max((_extent(*box, cell)[0] for box in stage), default=0) for stage in flow.stages]
    heights = [sum(_extent(*box, cell)[1] for box in stage) for stage in flow.stages]
    arrow = 30
    drawing = Drawing(sum(widths) + arrow * max(len(widths) - 1, 0), max(heights, default=1))
    x, middle = 0.0, drawing.height / 2
    for number, (stage, width, height) in enumerate(zip(flow.stages, widths, heights, strict=True)):
        if number:
            level, tip = middle - 12, x - 5
            drawing.line([(x - arrow + 5, level), (tip, level)], width=1.4)
            drawing.line([(tip - 5, level - 4), (tip, level), (tip - 5, level + 4)], width=1.4)
        y = middle - height / 2
        for name, shape in stage:
            colour = ORANGE if number == len(widths) - 1 else "#6b9bd6"
            _array(drawing, (x + width / 2, y), shape, cell, colour)
            y += _extent(name, shape, cell)[1]
            drawing.text((x + width / 2, y - 15), _shape_label(name, shape))
        x += width + arrow
    return drawing


def _shape_label(name: str, shape: Sequence[int]) -> str:
    return f"{shortened(name)} {'×'.join(map(str, shape))}".strip()


def _layers(shape: Sequence[int]) -> tuple[int, int, int]:
    *stack, rows, columns = (1, 1, *shape)
    return min(math.prod(stack), 4), rows, columns


def _extent(name: str, shape: Sequence[int], cell: float) -> tuple[float, float]:
    layers, rows, columns = _layers(shape)
    depth = 4 * (layers - 1)
    width = max(columns * cell + depth, text_width(_shape_label(name, shape)))
    return width, max(rows * cell, 2) + depth + 28


def _array(
    drawing: Drawing, top: tuple[float, float], shape: Sequence[int], cell: float, colour: str
) -> None:
    layers, rows, columns = _layers(shape)
    width, height = max(columns * cell, 2), max(rows * cell, 2)
    for layer in range(layers):
        x, y = top[0] - width / 2 + 2 * (layers - 1) - 4 * layer, top[1] + 1 + 4 * layer
        drawing.box((x - 0.8, y - 0.8), width + 1.6, height + 1.6, "#fff", 1.5)
        drawing.box((x, y), width, height, colour, 1)
    if cell >= 4:
        for row in range(1, rows):
            drawing.line([(x, y + row * cell), (x + width, y + row * cell)], "#fff", 0.8)
        for column in range(1, columns):
            drawing.line([(x + column * cell, y), (x + column * cell, y + height)], "#fff", 0.8)


def _spread(spread: Spread) -> Drawing:
    curves = [(label, std) for label, std in spread.curves if 0 < std < math.inf]
    if len(curves) > len(_CURVES):
        curves = [curves[round(i)] for i in np.linspace(0, len(curves) - 1, len(_CURVES))]
    deviations = [std for _label, std in curves] or [1.0]
    reach, narrowest = 3 * max(deviations), min(deviations)
    top = 8 + 17 * len(curves)
    drawing = Drawing(340, top + 142)
    centre, floor, scale = 170, top + 118, 160 / reach
    for number, (label, std) in enumerate(curves):
        colour, dashes = _CURVES[number], _DASHES[number % len(_DASHES)]
        xs = np.linspace(-1, 1, 61) * min(4 * std, reach)
        ys = floor - 114 * narrowest / std * np.exp(-0.5 * (xs / std) ** 2)
        drawing.line(zip(centre + xs * scale, ys, strict=True), colour, 1.8, dashes, filled=True)
        level = 9 + 17 * number
        drawing.line([(84, level), (110, level)], colour, 1.8, dashes)
        drawing.text((117, level), f"{shortened(label, 22)}, σ = {_number(std)}", "start")
    drawing.line([(centre - 160, floor), (centre + 160, floor)])
    magnitude = 10.0 ** math.floor(math.log10(reach / 2))
    tick = max(step * magnitude for step in (1, 2, 5) if step * magnitude <= reach / 2 * 1.001)
    for count in range(-int(reach / tick), int(reach / tick) + 1):
        x = centre + count * tick * scale
        drawing.line([(x, floor), (x, floor + 4)])
        drawing.text((x, floor + 14), typeset_cell(f"{count * tick:g}"), size=11)
    return drawing
