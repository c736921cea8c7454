"""How the standard benchmark is drawn."""

import numpy as np

from adhoclab.sim.frame import Frame
from adhoclab.sim.lbf import LbfSetup
from adhoclab.sim.lbf.rules import DOWN, RIGHT
from adhoclab.viz.artist import Artist
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.painter import TOKEN, Painter
from adhoclab.viz.drawing.style import Spot
from adhoclab.viz.instant import Instant
from adhoclab.viz.options import Overlay
from adhoclab.viz.panel.widgets import Key

_DIM = style.mix(style.FLOOR, style.SHADOW, 0.5)

_TERMS = {
    "food": "It is collected when the levels of those who load it add up to its own.",
    "level": "How much an agent can lift.",
    "believed target": "A food that the learner thinks a teammate is after.",
    "Return": "The share of all the food, by level, that the team has collected.",
}


class LbfArtist(Artist):
    setup: LbfSetup
    moves = tuple(zip(RIGHT.tolist(), DOWN.tolist(), strict=True))
    overlays = (Overlay.ROUTES, Overlay.SEARCH, Overlay.FUTURES, Overlay.TRAILS, Overlay.FOG)
    reward_title = "Return"
    most_reward = 1
    riddle = "Collect the food. Load it together with the others, if it is too much for you."
    terms = _TERMS

    def __init__(self, setup: LbfSetup) -> None:
        super().__init__(setup)
        self.size = setup.size

    def draw(self, painter: Painter, instant: Instant) -> None:
        unseen, positions = np.zeros(self.size[::-1], bool), instant.frame.state["positions"]
        if instant.shows(Overlay.FOG) and instant.learner is not None:
            (x, y), (rows, columns) = positions[instant.learner], np.indices(unseen.shape)
            unseen = np.maximum(abs(columns - x), abs(rows - y)) > self.setup.sight
        hidden = unseen & (not instant.look.truth)
        painter.paint(unseen.view(np.uint8), [(style.FLOOR, 1), (_DIM, 1)])
        painter.rule()
        cells = painter.positions(instant)
        painter.trails(
            instant, filter(instant.knows, range(len(cells))) if hidden.any() else range(len(cells))
        )
        for seat, cell in enumerate(cells if instant.shows(Overlay.ROUTES) else ()):
            if target := self._spot(instant.plan(seat).get("target")):
                painter.path([cell, target], style.GREEN)
        for item, present in zip(self.setup.items, instant.frame.state["present"], strict=True):
            if present and not hidden[item.position[::-1]]:
                painter.stamp(style.TILE, item.position, 0.36, style.YELLOW)
                painter.label(str(item.level), item.position, 0.42)
        believed = (instant.belief.get(key, ()) for key in ("targets", "target_probabilities"))
        for cell, probability in zip(*believed, strict=False):
            if target := self._spot(cell):
                painter.stamp(style.OUTLINE, target, 0.5, style.BLUE, probability)
        if not hidden.any():
            painter.effects(instant, style.YELLOW)
        painter.futures(instant)
        painter.search(instant, cells, self.moves)
        for seat, ((x, y), scale) in enumerate(painter.side_by_side(instant, cells)):
            if hidden[positions[seat, 1], positions[seat, 0]]:
                continue
            painter.agent(instant, seat, (x, y), size=TOKEN * scale)
            corner = x + 0.32 * scale, y + 0.32 * scale
            painter.stamp(style.DISC, corner, 0.17, style.YELLOW)
            painter.label(str(self.setup.seats[seat].level), corner, 0.24)

    def legend(self, instant: Instant) -> list[Key]:
        keys = [Key(style.TILE, style.YELLOW, "food"), Key(style.DISC, style.YELLOW, "level")]
        if "targets" in instant.belief:
            keys.append(Key(style.OUTLINE, style.BLUE, "believed target"))
        return keys

    def events(self, before: Frame, frame: Frame) -> list[Spot]:
        gone = before.state["present"] & ~frame.state["present"]
        return [self.setup.items[item].position for item in np.flatnonzero(gone)]

    def sees(self, frame: Frame, learner: int, seat: int) -> bool:
        return super().sees(frame, learner, seat) and self._in_sight(frame, learner, seat)

    def witnessed(self, before: Frame, frame: Frame, learner: int, seat: int) -> str:
        """Only moves show: waiting, loading and being blocked all look alike."""
        if not all(self._in_sight(each, learner, seat) for each in (before, frame)):
            return "was out of sight"
        has_moved = (frame.state["positions"][seat] != before.state["positions"][seat]).any()
        return self.deed(frame, seat) if has_moved else "stood still"

    def _in_sight(self, frame: Frame, learner: int, seat: int) -> bool:
        positions = frame.state["positions"]
        return bool(abs(positions[seat] - positions[learner]).max() <= self.setup.sight)

    def _spot(self, cell: object) -> Spot | None:
        if isinstance(cell, int | np.integer) and 0 <= cell < self.size[0] * self.size[1]:
            return int(cell) % self.size[0], int(cell) // self.size[0]
        return None
