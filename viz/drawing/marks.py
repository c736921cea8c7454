"""Putting what a world's `draw` listed on the board. What is only believed is faint."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from pygame import FRect

from adhoclab.sim.world.sketch import Mark
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import around
from adhoclab.viz.drawing.painter import TOKEN, Painter
from adhoclab.viz.drawing.style import Colour, Shape
from adhoclab.viz.instant import Instant
from adhoclab.viz.panel.widgets import Key

ON_TOP = ("bar", "badge")  # of the agents
LARGEST_STAMP = 150  # points: a larger shape is filled in place, since a sprite of it would be huge

COLOURS = {
    "red": Colour((244, 84, 84), (200, 30, 40)),
    "orange": style.RED,
    "yellow": style.YELLOW,
    "green": style.GREEN,
    "cyan": style.series(3),
    "blue": style.BLUE,
    "purple": style.series(0),
    "pink": style.PINK,
    "brown": Colour((176, 128, 88), (146, 92, 52)),
    "grey": style.GREY,
    "gray": style.GREY,
    "black": Colour(style.SHADOW.dark, style.TEXT.light),
    "white": Colour(style.TEXT.dark, style.PAGE.light),
    "floor": style.FLOOR,
    "wall": style.WALL,
}
SHAPES = {
    "disc": style.DISC,
    "tile": style.TILE,
    "square": style.SQUARE,
    "diamond": style.DIAMOND,
    "star": style.STAR,
    "triangle": style.TRIANGLE,
    "ring": style.RING,
    "outline": style.OUTLINE,
    "cross": style.CROSS,
}


def draw(painter: Painter, instant: Instant, marks: Sequence[Mark]) -> None:
    canvas, lens = painter.canvas, painter.lens
    under: dict[Any, Colour] = {}  # by place, for text to show on
    for mark in marks:
        at: Any = mark.points[0]
        belief = 1 if mark.probability is None else mark.probability
        strength = round(0.12 + 0.88 * belief, 2)
        colour = _colour(mark.colour) if mark.colour else _ink_on(under.get(at, style.FLOOR))
        faded = style.mix(style.FLOOR, colour, strength)
        match mark.kind:
            case "cell" if belief == 1:
                canvas.box(around(lens.spot(*at), lens.cell / 2), colour)
            case "cell":
                painter.stamp(style.SQUARE, at, 0.625, colour, strength)
            case "stamp":
                _stamp(painter, mark, colour, strength * mark.share)
            case "line":
                painter.path(mark.points, faded, min(mark.size, 20))  # type: ignore[arg-type]
            case "bar":
                _bar(painter, mark, faded)
            case "text" if belief > 0.5:  # rival texts would overprint each other
                painter.label(mark.words, at, min(mark.size, 4), faded)
            case "badge" if belief > 0.5:
                painter.badge(mark.words, at, faded)
            case "hint" if belief > 0.5:
                painter.hint(at, mark.words + f" (believed, at {belief:.0%})" * (belief < 1))
            case "row":
                (left, y), (right, _) = lens.spot(*at), lens.spot(*mark.points[-1])
                box = FRect(left, y - lens.cell / 3, right - left, lens.cell / 1.5)
                canvas.text(mark.words, box, max(mark.size * lens.cell, 9), colour)
            case "agent" if belief < 1:
                shape, colour = style.token(instant.role(mark.seat))
                painter.stamp(shape, at, TOKEN, colour, strength)
                painter.label(instant.label(mark.seat), at, TOKEN, style.PAGE)
        if mark.kind in ("cell", "stamp") and mark.shape not in ("ring", "outline"):
            under[at] = style.mix(style.FLOOR, faded, mark.share)
        if mark.words and mark.kind in ("cell", "stamp"):
            believed = "" if mark.probability is None else f": believed, at {belief:.0%}"
            painter.hint(at, mark.words + believed)


def legend(marks: Sequence[Mark]) -> list[Key]:
    keys = {}
    for mark in marks:
        if mark.words and mark.kind in ("cell", "stamp", "line", "bar"):
            shape = style.DASH if mark.kind in ("line", "bar") else _shape(mark.shape)
            name = mark.words if mark.probability is None else f"believed {mark.words}"
            keys[name] = Key(shape, _colour(mark.colour or "grey"), name)
    return list(keys.values())


def _stamp(painter: Painter, mark: Mark, colour: Colour, opacity: float) -> None:
    shape, (x, y) = _shape(mark.shape), mark.points[0]
    if mark.size * painter.lens.cell <= LARGEST_STAMP:
        painter.stamp(shape, (x, y), mark.size, colour, opacity)
    else:
        corners = [painter.lens.spot(x + mark.size * dx, y + mark.size * dy) for dx, dy in shape]
        painter.canvas.wash(corners, colour, opacity)


def _bar(painter: Painter, mark: Mark, colour: Colour) -> None:
    (x, y), cell = mark.points[0], painter.lens.cell
    track = FRect(0, 0, mark.size * cell, max(0.11 * cell, 2))
    track.center = painter.lens.spot(x, y + 0.42)
    if mark.probability is None or mark.probability > 0.5:
        painter.canvas.box(track, style.WALL)
        painter.canvas.box(track.move_to(w=track.w * mark.share), colour)
    else:  # one tick for each length that it may have
        painter.canvas.box(track.move_to(x=track.x + track.w * mark.share - 1, w=2), colour)


def _colour(given: Any) -> Colour:
    if isinstance(given, str):
        return COLOURS[given]
    return Colour(*given) if len(given) == 2 else Colour(given, given)


@lru_cache(maxsize=256)
def _shape(given: Any) -> Shape:
    """Equal shapes become one object, by which the canvas finds its sprite."""
    shape: Shape = SHAPES.get(given, given)
    return shape


def _ink_on(colour: Colour) -> Colour:
    dark, light = style.TEXT.light, style.TEXT.dark
    return Colour(*(dark if 0.3 * r + 0.59 * g + 0.11 * b > 128 else light for r, g, b in colour))
