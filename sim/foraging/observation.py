"""What a forager observes in the environments. docs/environments.md lists the fields."""

from adhoclab.sim.arrays import NOTHING, Floats, Ints, Observations
from adhoclab.sim.compiled import compiled, inlined, natural
from adhoclab.sim.foraging.rules import Board, State
from adhoclab.sim.grid import Grid, own_first


@compiled
def observe(
    board: Board,
    state: State,
    obstacles: Ints,
    actions: Ints,
    seats: Ints,
    levels: Floats,
    out: Observations,
) -> None:
    """Fill each row of `out`, for `seats` in turn, which have these `levels`."""
    agents, items = len(state.cells), len(board.weights)
    for place in range(len(out)):
        own = out[place]
        for row in range(agents):
            seat = own_first(seats[place], row)
            _write_cell(own, 2 * row, board.grid, state.cells[seat])
            own[2 * agents + row] = state.facing[seat]
            own[3 * agents + row] = actions[seat]
            own[4 * agents + row] = state.lifted[seat]
        for item in range(items):
            # By arithmetic, since a branch here could not be predicted.
            at, there = natural(5 * agents + 3 * item), float(state.present[item])
            gone = NOTHING * (1 - there)
            own[at] = board.item_x[item] * there + gone
            own[at + 1] = board.item_y[item] * there + gone
            own[at + 2] = board.weights[item] * there + gone
        for wall in range(len(obstacles)):
            _write_cell(
                own, 5 * agents + 3 * items + 2 * wall, board.grid, natural(obstacles[wall])
            )
        own[len(own) - 1] = levels[place]


@inlined
def _write_cell(out: Observations, at: int, grid: Grid, cell: int) -> None:
    out[natural(at)] = grid.x[natural(cell)] if cell >= 0 else NOTHING
    out[natural(at) + 1] = grid.y[natural(cell)] if cell >= 0 else NOTHING
