"""How the standard benchmark is drawn."""

import numpy as np

from adhoclab.sim.frame import Frame
from adhoclab.sim.lbf.rules import DOWN, RIGHT
from adhoclab.sim.lbf.setup import LbfSetup
from adhoclab.viz.artist import Artist
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.painter import Painter
from adhoclab.viz.drawing.style import Spot
from adhoclab.viz.instant import Instant
from adhoclab.viz.options import Overlay
from adhoclab.viz.panel.widgets import Key


class LbfArtist(Artist):
    setup: LbfSetup
    moves = tuple(zip(RIGHT.tolist(), DOWN.tolist(), strict=True))
    overlays = (Overlay.ROUTES, Overlay.SEARCH, Overlay.FOG)
    reward_title = "Return"
    most_reward = 1

    def __init__(self, setup: LbfSetup) -> None:
        super().__init__(setup)
        self.size = setup.size

    def draw(self, painter: Painter, instant: Instant) -> None:
        ground = np.full((*self.size[::-1], 3), style.FLOOR, np.uint8)
        if instant.shows(Overlay.FOG) and instant.learner is not None:
            (x, y), (rows, columns) = (
                instant.frame.state["positions"][instant.learner],
                np.indices(ground.shape[:2]),
            )
            ground[np.maximum(abs(columns - x), abs(rows - y)) > self.setup.sight] = style.PAGE
        painter.paint(ground)
        painter.rule()
        cells = painter.positions(instant)
        for seat, cell in enumerate(cells if instant.shows(Overlay.ROUTES) else ()):
            if target := self._spot(instant.plan(seat).get("target")):
                painter.path([cell, target], style.GREEN)
        for item, present in zip(self.setup.items, instant.frame.state["present"], strict=True):
            if present:
                painter.stamp(style.TILE, item.position, 0.36, style.YELLOW)
                painter.label(str(item.level), item.position, 0.42)
        believed = (instant.belief.get(key, ()) for key in ("targets", "target_probabilities"))
        for cell, probability in zip(*believed, strict=False):
            if target := self._spot(cell):
                painter.stamp(style.OUTLINE, target, 0.5, style.BLUE, probability)
        painter.effects(instant, style.YELLOW)
        painter.search(instant, cells, self.moves)
        for seat, (x, y) in enumerate(cells):
            painter.agent(instant, seat, (x, y), size=0.38)
            painter.stamp(style.DISC, (x + 0.32, y + 0.32), 0.17, style.YELLOW)
            painter.label(str(self.setup.seats[seat].level), (x + 0.32, y + 0.32), 0.24)

    def legend(self, instant: Instant) -> list[Key]:
        keys = [Key(style.TILE, style.YELLOW, "food"), Key(style.DISC, style.YELLOW, "level")]
        if "targets" in instant.belief:
            keys.append(Key(style.OUTLINE, style.BLUE, "believed target"))
        return keys

    def events(self, before: Frame, frame: Frame) -> list[Spot]:
        gone = before.state["present"] & ~frame.state["present"]
        return [self.setup.items[item].position for item in np.flatnonzero(gone)]

    def _spot(self, cell: object) -> Spot | None:
        if isinstance(cell, int | np.integer) and 0 <= cell < self.size[0] * self.size[1]:
            return int(cell) % self.size[0], int(cell) // self.size[0]
        return None
