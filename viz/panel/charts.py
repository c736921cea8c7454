"""Lines over time, up to the step that is shown and no further."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pygame import FRect

from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas
from adhoclab.viz.drawing.style import Colour

LABEL_HEIGHT = 13


class Line(NamedTuple):
    name: str
    colour: Colour
    values: Sequence[float]
    width: float = 2
    term: str = ""  # in the glossary, if that is not its name


def draw_chart(
    canvas: Canvas, box: FRect, steps: Sequence[int], lines: Sequence[Line], top: float = 1
) -> None:
    """Earlier lines are drawn on top, and are the ones named if there is no room for all."""
    named = [line for line in lines if line.name][: int((box.h - 16) / LABEL_HEIGHT)]
    margin = max((canvas.width_of(line.name, 11) + 12 for line in named), default=4)
    bottom = min(0, *(min(line.values) for line in lines))
    ends = [f"{value:.4g}" for value in (top, bottom)]
    axis = max(canvas.width_of(end, 10) for end in ends) + 6
    plot = FRect(box.x + axis, box.y + 5, box.w - axis - min(margin, box.w / 2), box.h - 20)
    span, rise = _round_up(steps[-1]), plot.h / (top - bottom or 1)
    for end, y in zip(ends, (plot.top, plot.bottom), strict=True):
        canvas.box(FRect(plot.x, y, plot.w, 1), style.LINE)
        canvas.text(end, FRect(box.x, y - 6, axis - 5, 12), 10, style.MUTED, "midright")
    below = FRect(plot.x, plot.bottom + 4, plot.w, 12)
    canvas.text(f"step {span}", below, 10, style.MUTED, "midright")

    xs = [plot.x + plot.w * step / span for step in steps]
    for number, line in reversed(list(enumerate(lines))):
        last = line.values[-1]
        ties = sum(abs(other.values[-1] - last) * rise < 1 for other in lines[:number])
        rim = 2 * min(ties, 2) * (line.width > 1)  # so that its end shows round those on top
        ys = [plot.bottom - rise * (min(value, top) - bottom) for value in line.values]
        canvas.path(list(zip(xs, ys, strict=True)), line.colour, line.width)
        canvas.stamp(style.CIRCLE, (xs[-1], ys[-1]), 1.5 + line.width + rim, line.colour)

    y = box.y - LABEL_HEIGHT
    for place, line in enumerate(sorted(named, key=lambda line: -line.values[-1])):
        level = plot.bottom - rise * (line.values[-1] - bottom) - LABEL_HEIGHT / 2
        y = min(max(level, y + LABEL_HEIGHT), plot.bottom + 4 - (len(named) - place) * LABEL_HEIGHT)
        label = FRect(xs[-1] + 9, y, box.right - plot.right - 9, LABEL_HEIGHT)
        canvas.box(label.move_to(w=canvas.width_of(line.name, 11)).clip(label), style.CARD)
        canvas.hint(label, line.term or line.name)
        canvas.text(line.name, label, 11, line.colour)


def _round_up(step: int) -> int:
    """The end of the time axis, which moves seldom so that the lines hold still."""
    power: int = 10 ** int(math.log10(max(step, 20)))
    return next(power * factor for factor in (1, 2, 3, 5, 10) if power * factor >= max(step, 20))
