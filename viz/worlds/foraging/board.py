"""The foraging board, layer by layer."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from adhoclab.sim.arrays import Bools, Fields, Floats, Ints
from adhoclab.sim.foraging.rules import LOAD, OFFSETS
from adhoclab.sim.foraging.setup import ForagingSetup, Item
from adhoclab.sim.frame import Role
from adhoclab.viz.beliefs import estimates
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.painter import SMALLEST_TEXT, Painter, pointing
from adhoclab.viz.drawing.style import Spot
from adhoclab.viz.instant import Instant
from adhoclab.viz.options import Overlay
from adhoclab.viz.panel.widgets import Key

MINIATURE = 2.4  # cells: the drawn reach of a cone of radius 1, where whole ones would overlap
WHOLE_CONES = 2  # up to this many strangers, cones are drawn at their true size
WEIGHT_CELL, LEVEL_CELL = 17, 44  # points: the least cells that have room for these figures

_GRIP: style.Shape = ((-0.3, -1), (0.3, -1), (0.3, 1), (-0.3, 1))
_FAINT = style.mix(style.GREEN, style.FLOOR, 0.5)


class ForagingBoard:
    """One drawing of it."""

    def __init__(
        self, painter: Painter, instant: Instant, setup: ForagingSetup, walls: Bools
    ) -> None:
        self.painter, self.instant, self.setup, self.walls = painter, instant, setup, walls
        self.cells = painter.positions(instant)
        turned = instant.following if instant.blend else instant.frame
        self.ahead = [OFFSETS[move] for move in turned.state["facing"].tolist()]
        self.is_foggy = "seen" in instant.belief and instant.shows(Overlay.FOG)

    def draw(self) -> None:
        painter, instant, cells = self.painter, self.instant, self.cells
        positions = instant.frame.state["positions"]
        shown = [
            seat
            for seat in instant.present
            if instant.knows(seat) or is_seen(instant.belief, self.setup, positions[seat])
        ]
        painter.ground(self.walls)
        painter.trails(instant, filter(instant.knows, shown) if self.is_foggy else shown)
        for seat in shown:
            if instant.selected in (None, seat):
                self._draw_cones(seat)
        for seat in painter.attended(instant, shown):
            self._draw_route(seat)
        painter.futures(instant)
        painter.search(instant, cells, OFFSETS)
        for number in np.flatnonzero(instant.frame.state["present"]).tolist():
            self._draw_item(self.setup.items[number])
        if instant.look.truth or not self.is_foggy:
            painter.effects(instant, style.YELLOW)
        if self.is_foggy:
            self._draw_fog()
        for seat in shown:
            self._draw_agent(seat)
        for item, steps in errands(instant, self.setup):
            if self._is_found(item):
                x, y = item.position
                painter.badge(f"{steps:.0f}", (x, y - 0.7), style.BLUE)

    def _draw_cones(self, seat: int) -> None:
        instant, (x, y), canvas = self.instant, self.cells[seat], self.painter.canvas
        lens = self.painter.lens
        strangers = len(instant.present) - (instant.learner is not None)
        is_whole = seat == instant.selected or strangers <= WHOLE_CONES
        reach = math.hypot(*self.setup.size) if is_whole else MINIATURE

        def outline(parameters: Sequence[float]) -> list[Spot]:
            _, radius, angle = parameters
            corners = _cone(round(angle, 3), self.ahead[seat]) * (radius * reach * lens.cell)
            return list((corners + lens.spot(x, y)).tolist())

        with canvas.clipped(lens.visible):
            if instant.shows(Overlay.CONES) and instant.role(seat) == Role.TEAMMATE:
                canvas.wash(outline(self.setup.seats[seat].parameters), style.GREEN, 0.2)
            if instant.shows(Overlay.ESTIMATES) and (guess := estimates(instant, seat)):
                canvas.path(outline([*guess.values()]), style.GREY)

    def _draw_route(self, seat: int) -> None:
        painter, instant = self.painter, self.instant
        if instant.shows(Overlay.ROUTES) and not instant.frame.finished:
            colour = style.token(instant.role(seat))[1]
            if (route := np.asarray(instant.plan(seat).get("route"))).shape[1:] == (2,):
                cells = [self.cells[seat], *route.tolist()]
                painter.path(cells, style.mix(colour, style.FLOOR, 0.45), 2)
            if (item := target(instant, self.setup, seat)) and self._is_found(item):
                painter.stamp(style.TILE, item.position, 0.52, colour)
                painter.stamp(style.TILE, item.position, 0.45, style.FLOOR)

    def _draw_item(self, item: Item) -> None:
        if not self._is_found(item):
            return
        painter, (x, y), cell = self.painter, item.position, self.painter.lens.cell
        colour = style.mix(style.YELLOW, style.FLOOR, round(0.35 * max(1 - item.weight, 0), 1))
        painter.stamp(style.TILE, item.position, 0.42 if cell > 24 else 0.47, colour)
        weight = f"{item.weight:.2f}".removeprefix("0")
        words = weight if cell >= WEIGHT_CELL else str(int(10 * item.weight))
        size = (
            max(0.35 if item.weight < 1 else 0.3, SMALLEST_TEXT * 1.13 / cell)
            if cell > SMALLEST_TEXT
            else 0
        )
        middle: float = y
        if letter := self.instant.script.letters.get(item.position, ""):
            if cell >= LEVEL_CELL:
                painter.label(letter, (x, y - 0.19), 0.3)
                middle, size = y + 0.17, 0.28
            else:
                painter.badge(letter, (x + 0.4, y - 0.45), style.MUTED)
        painter.label(words, (x, middle), size)
        painter.hint(
            item.position, f"Item {letter or ''} at {[*item.position]}, of weight {weight}"
        )

    def _draw_fog(self) -> None:
        belief, shape = self.instant.belief, self.walls.shape
        sight = np.select([belief["seen"], belief["explored"]], [0, 1], 2).reshape(shape)
        unexplored = 0.8 if self.instant.look.truth else 1
        palette = [(style.BLUE, 0.11), (style.SHADOW, 0.4), (style.SHADOW, unexplored)]
        self.painter.paint(sight + (self.walls & (sight == 2)), [*palette, (style.SHADOW, 0.75)])

    def _draw_agent(self, seat: int) -> None:
        painter, instant, (x, y) = self.painter, self.instant, self.cells[seat]
        dx, dy = ahead = self.ahead[seat]
        is_loading = instant.frame.actions[seat:][:1] == (LOAD,) and instant.blend < 0.5
        if is_loading and self._is_item((round(x + dx), round(y + dy))):
            grip = x + 0.55 * dx, y + 0.55 * dy
            painter.stamp(pointing(_GRIP, ahead), grip, 0.34, style.TEXT)
        painter.agent(instant, seat, (x, y), ahead)
        if painter.lens.cell >= LEVEL_CELL and instant.role(seat) in (Role.TEAMMATE, Role.LEARNER):
            level = f"{self.setup.seats[seat].parameters.level:.2f}".removeprefix("0")
            painter.badge(f"level {level}", (x, y + 0.52), style.token(instant.role(seat))[1])

    def _is_item(self, cell: Spot) -> bool:
        present = zip(self.setup.items, self.instant.frame.state["present"], strict=True)
        return any(
            here and item.position == cell and self._is_found(item) for item, here in present
        )

    def _is_found(self, item: Item) -> bool:
        """Vectors can be taken apart, so what fog is to hide is not drawn under it."""
        if self.instant.look.truth or not self.is_foggy:
            return True
        x, y = item.position
        return bool(self.instant.belief["explored"][y * self.setup.size[0] + x])


@lru_cache(maxsize=1024)
def _cone(angle: float, ahead: Spot) -> Floats:
    """Its corners, at a radius of 1."""
    rim = style.turned(style.arc(-angle / 2, angle), *ahead)
    return np.array(rim if angle >= 1 else ((0, 0), *rim, (0, 0)))


def legend(instant: Instant, setup: ForagingSetup) -> list[Key]:
    belief, truth = instant.belief, instant.look.truth
    keys = {
        Key(style.TILE, style.YELLOW, "item and weight"): True,
        Key(_GRIP, style.TEXT, "loading"): True,
        Key(style.SQUARE, style.WALL, "wall"): bool(setup.obstacles),
        Key(style.FAN, _FAINT, "true cone"): instant.shows(Overlay.CONES) and truth,
        Key(style.RING, style.GREY, "estimated cone"): instant.shows(Overlay.ESTIMATES)
        and "parameters" in belief,
        Key(style.DASH, _FAINT, "route"): instant.shows(Overlay.ROUTES) and truth,
        Key(style.SQUARE, style.mix(style.FLOOR, style.BLUE, 0.2), "in sight"): "seen" in belief
        and instant.shows(Overlay.FOG),
        Key(style.TILE, style.BLUE, "steps to finish"): bool(errands(instant, setup)),
    }
    return [key for key, applies in keys.items() if applies]


def is_seen(mind: Fields, setup: ForagingSetup, point: Ints) -> bool:
    return "seen" not in mind or bool(mind["seen"][point[1] * setup.size[0] + point[0]])


def target(instant: Instant, setup: ForagingSetup, seat: int) -> Item | None:
    item = instant.plan(seat).get("target")
    is_item = isinstance(item, int | np.integer) and 0 <= item < len(setup.items)
    return setup.items[item] if is_item else None  # type: ignore[index]


def errands(instant: Instant, setup: ForagingSetup) -> list[tuple[Item, float]]:
    """The items that an inspected `task-uct` weighed, each with its steps to the finish."""
    plan = {} if instant.selected is None else instant.plan(instant.selected)
    if not all(np.ndim(plan.get(key, 0)) == 1 for key in ("errands", "steps_left")):
        return []
    weighed = sorted(zip(plan["steps_left"].tolist(), plan["errands"].tolist(), strict=True))
    best = {item: steps for steps, item in reversed(weighed)}
    present = instant.frame.state["present"]
    return [(setup.items[item], steps) for item, steps in best.items() if present[item]]
