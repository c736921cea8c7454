"""What a predator observes in the environments. docs/environments.md lists the fields."""

from adhoclab.sim.arrays import Floats, Ints, Observations
from adhoclab.sim.compiled import compiled, natural
from adhoclab.sim.grid import Grid, own_first
from adhoclab.sim.pursuit.rules import gaps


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
