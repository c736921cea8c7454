"""What a predator observes in the environments. docs/environments.md lists the fields."""

from typing import Any

import numpy as np

from adhoclab.sim.arrays import NOTHING, Floats, Ints, Observations
from adhoclab.sim.compiled import compiled, natural
from adhoclab.sim.grid import Grid, own_first
from adhoclab.sim.observation import Field, Layout, Observer
from adhoclab.sim.pursuit.rules import gaps
from adhoclab.sim.pursuit.view import PursuitView


class PursuitObserver(Observer):
    def __init__(self, opening: PursuitView) -> None:
        super().__init__(opening)
        size, seats = np.array(opening.size), len(opening.cells)
        self.layout = Layout(
            offsets=Field((seats - 1, 2), -((size - 1) // 2), size // 2),
            actions=Field((seats,), NOTHING, 4),
            task=Field((), NOTHING, len(opening.board.posts) - 1),
        )
        self.width = self.layout.width

    def describe(self, model: Any) -> Layout:
        return self.layout

    def observe(self, view: PursuitView, actions: Ints, seats: Ints, told: Floats) -> Observations:
        out = np.empty((len(seats), self.width), np.float32)
        observe(view.board.grid, view.cells, actions, seats, told, out)
        return out


@compiled
def observe(
    grid: Grid, cells: Ints, actions: Ints, seats: Ints, tasks: Floats, out: Observations
) -> None:
    """Fill each row of `out`, for `seats` in turn, which are told these `tasks`."""
    predators = len(cells) - 1
    prey = natural(cells[predators])
    for place in range(len(out)):
        for row in range(predators):
            cell = natural(cells[own_first(seats[place], row)])
            out[place, 2 * row], out[place, 2 * row + 1] = gaps(grid, prey, cell)
        for row in range(len(cells)):
            out[place, 2 * predators + row] = actions[own_first(seats[place], row)]
        out[place, 3 * predators + 1] = tasks[place]
