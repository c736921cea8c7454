"""How a user's grid world is drawn, from its set-up and frames alone."""

import numpy as np

from adhoclab.sim.arrays import Fields
from adhoclab.sim.world.setup import WorldSetup
from adhoclab.viz.artist import Artist
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.painter import TOKEN, Painter
from adhoclab.viz.drawing.style import Spot
from adhoclab.viz.instant import Instant
from adhoclab.viz.panel.widgets import Key

_MARKS = (
    (style.TILE, style.YELLOW),
    (style.SQUARE, style.WALL),
    (style.OUTLINE, style.PINK),
    (style.RING, style.GREY),
)
_MOVES = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}
_MOVES |= dict(zip(("up", "down", "right", "left"), _MOVES.values(), strict=True))


class PlainArtist(Artist):
    """`positions` are the agents, and any other field of (x, y) points is a set of marks."""

    setup: WorldSetup

    def __init__(self, setup: WorldSetup) -> None:
        super().__init__(setup)
        assert setup.size
        self.size = setup.size
        self.moves = [_MOVES.get(name.lower(), (0, 0)) for name in setup.action_names]

    def draw(self, painter: Painter, instant: Instant) -> None:
        painter.ground()
        tasks, cells = self.setup.task_names, painter.positions(instant)
        for key, points in self._marks(instant.frame.state):
            for number, point in enumerate(points, 1):
                painter.stamp(key.shape, point, 0.47, key.colour)
                painter.hint(point, f"Number {number} of the world's {key.meaning}, at {[*point]}")
                if key.shape is style.TILE and 1 < len(points) <= len(tasks) and point not in cells:
                    painter.label(str(number), point, 0.4)  # as tasks are numbered
        painter.trails(instant, range(len(cells)))
        painter.futures(instant)
        painter.search(instant, cells, self.moves)
        for seat, (cell, scale) in enumerate(painter.side_by_side(instant, cells)):
            painter.agent(instant, seat, cell, size=TOKEN * scale)

    def legend(self, instant: Instant) -> list[Key]:
        return [key for key, _ in self._marks(instant.frame.state)]

    def _marks(self, state: Fields) -> list[tuple[Key, list[Spot]]]:
        """A field that is empty keeps its place, so that the others keep their looks."""
        fields = {name: np.asarray(value) for name, value in state.items() if name != "positions"}
        points = {
            name: [(x, y) for x, y in value.reshape(-1, 2).tolist()]
            for name, value in fields.items()
            if not value.size or (value.shape[-1:] == (2,) and value.dtype.kind in "iu")
        }
        return [
            (Key(*_MARKS[number % len(_MARKS)], name.replace("_", " ")), spots)
            for number, (name, spots) in enumerate(points.items())
            if spots
        ]
