"""The cards that look inside an algorithm: a search's root, and an estimator's cloud."""

from collections.abc import Iterator

import numpy as np
from pygame import FRect

from adhoclab.sim.debrief import brief
from adhoclab.sim.frame import Role
from adhoclab.viz.beliefs import parameter_ranges
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas, cut
from adhoclab.viz.drawing.painter import ranks
from adhoclab.viz.instant import Instant
from adhoclab.viz.panel import widgets
from adhoclab.viz.panel.layout import Card
from adhoclab.viz.panel.widgets import Key

MOST_ACTIONS = 8
_HALO = style.ring(hole=0.72)


def search(canvas: Canvas, instant: Instant) -> Iterator[Card]:
    if (seat := instant.planner) is None:
        return
    visits, values = instant.search(seat)
    worths, actions = ranks(visits, values), sorted(np.argsort(-visits)[:MOST_ACTIONS])
    names = instant.setup.actions_of(seat)
    widths = min(max(canvas.width_of(name, 12, True) for name in names) + 4, 120), 80, 44

    def draw(box: FRect) -> None:
        title = f"Search by {instant.label(seat)}"
        room = widgets.card(canvas, box, title, term="search card")
        canvas.text("visits, value", room.move_to(y=box.y + 7, h=18), 10, style.MUTED, "midright")
        for action, row in zip(actions, cut(room, *[1] * len(actions), down=True), strict=True):
            name, count, value = cut(row, *widths, gap=4)
            ink = style.TEXT if (action,) == instant.following.actions[seat:][:1] else style.MUTED
            colour = style.mix(style.LINE, style.BLUE, round(0.3 + 0.7 * worths[action], 1))
            canvas.text(names[action], name, 12, ink, bold=ink == style.TEXT)
            share = visits[action] / max(visits.max(), 1)
            widgets.bar(canvas, count, share, colour, f"{visits[action]:.0f}")
            figure = _figure(values[action]) if visits[action] else "–"
            canvas.text(figure, value, 12, ink, "midright")

    height = 37 + 14 * len(actions)
    yield Card(draw, height, height, height + 60, sum(widths) + 36)


def _figure(value: float) -> str:
    return f"{value:.{3 if abs(value) < 1 else 1 if abs(value) < 100 else 0}f}"


def cloud(canvas: Canvas, instant: Instant) -> Iterator[Card]:
    """The inspected agent's particles or estimators. A point is a type and three percentages."""
    seat, mind = instant.selected, instant.belief
    if seat in (None, instant.learner) or np.shape(mind.get("cloud", ()))[2:] != (4,):
        return
    assert seat is not None
    points, bred = mind["cloud"][seat], "born" in mind
    axes = list(parameter_ranges(instant.setup))
    names = enumerate(instant.setup.believed_types)
    keys = [Key(style.CIRCLE, style.series(column), brief(name)) for column, name in names]
    layers: list[tuple[Key | None, np.ndarray, float]] = [(None, points, 2.5)]  # coloured by type
    if bred:
        hit, born = mind["hit"][seat], mind["born"][seat]
        layers.insert(0, (Key(style.CROSS, style.WALL, "died"), mind["died"][seat][born], 4))
        layers.append((Key(_HALO, style.YELLOW, "hit"), points[hit], 4.5))
        layers.append((Key(style.DIAMOND, style.TEXT, "born"), points[born], 2))
    if instant.role(seat) == Role.TEAMMATE:
        truth = [0, *(100 * it for it in getattr(instant.setup.seats[seat], "parameters", ()))]
        layers.append((Key(style.CROSS, style.GREEN, "truth"), np.array([truth]), 10))

    least = min(chosen[:, 1:].min(initial=100) for _, chosen, _ in layers)
    low = 50 if least >= 50 else 0  # parameters are often drawn from the upper half alone

    def draw(box: FRect) -> None:
        kind = "Estimators" if bred else "Particles"
        room = widgets.card(canvas, box, f"{kind} of {instant.named(seat)}", term=kind)
        note = FRect(room.x, box.bottom - widgets.KEY_LINE - 3, room.w, widgets.KEY_LINE)
        widgets.legend(canvas, note, keys + [key for key, _, _ in layers if key])
        for axis, half in enumerate(cut(room.move_to(h=room.h - 14), 1, 1, gap=16), 1):
            title = f"{axes[0]} →   {axes[axis]} ↑   {low / 100:g} to 1"
            canvas.text(title, half.move_to(y=half.bottom - 13, h=13), 10, style.MUTED)
            canvas.box(frame := half.move_to(h=half.h - 15), style.PAGE, 4)
            plot = frame.inflate(-10, -10)
            for key, chosen, radius in layers:
                for column, x, y in chosen[:, [0, 1, 1 + axis]].tolist():
                    across, up = (x - low) / (100 - low), (y - low) / (100 - low)
                    spot = plot.x + plot.w * across, plot.bottom - plot.h * up
                    shape, colour, _ = key or keys[column]
                    canvas.stamp(shape, spot, radius, colour)

    yield Card(draw, 140, 190, 260)
