"""Lines over time, up to the step that is shown and no further."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pygame import FRect

from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas
from adhoclab.viz.drawing.style import Colour

LABEL_HEIGHT = 14


class Line(NamedTuple):
    name: str
    colour: Colour
    values: Sequence[float]
    width: float = 2


def draw_chart(
    canvas: Canvas, box: FRect, steps: Sequence[int], lines: Sequence[Line], top: float = 1
) -> None:
    """Earlier lines are drawn on top, and are the ones named if there is no room for all."""
    named = [line for line in lines if line.name][: int(box.h / LABEL_HEIGHT) - 1]
    margin = max((canvas.width_of(line.name, 11) + 12 for line in named), default=4)
    axis = canvas.width_of(f"{top:g}", 10) + 6
    plot = FRect(box.x + axis, box.y + 5, box.w - axis - min(margin, box.w / 2), box.h - 20)
    span = _round_up(steps[-1])
    for value, y in ((top, plot.top), (0, plot.bottom)):
        canvas.box(FRect(plot.x, y, plot.w, 1), style.LINE)
        canvas.text(f"{value:g}", FRect(box.x, y - 6, axis - 5, 12), 10, style.MUTED, "midright")
    below = FRect(plot.x, plot.bottom + 3, plot.w, 12)
    canvas.text(f"step {span}", below, 10, style.MUTED, "midright")

    xs = [plot.x + plot.w * step / span for step in steps]
    for line in reversed(lines):
        ys = [plot.bottom - plot.h * min(value / top, 1) for value in line.values]
        canvas.path(list(zip(xs, ys, strict=True)), line.colour, line.width)
        canvas.stamp(style.CIRCLE, (xs[-1], ys[-1]), 1.5 + line.width, line.colour)

    y = box.y - LABEL_HEIGHT
    for place, line in enumerate(sorted(named, key=lambda line: -line.values[-1])):
        level = plot.bottom - plot.h * line.values[-1] / top - LABEL_HEIGHT / 2
        y = min(max(level, y + LABEL_HEIGHT), plot.bottom + 2 - (len(named) - place) * LABEL_HEIGHT)
        label = FRect(xs[-1] + 9, y, box.right - plot.right - 9, LABEL_HEIGHT)
        canvas.box(label.move_to(w=canvas.width_of(line.name, 11)).clip(label), style.CARD)
        canvas.text(line.name, label, 11, line.colour)


def _round_up(step: int) -> int:
    """The end of the time axis, which moves seldom so that the lines hold still."""
    power: int = 10 ** int(math.log10(max(step, 20)))
    return next(power * factor for factor in (1, 2, 3, 5, 10) if power * factor >= max(step, 20))
