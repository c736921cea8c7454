"""What a forager observes in the environments. docs/environments.md lists the fields."""

from typing import Any

import numpy as np

from adhoclab.sim.arrays import NOTHING, Floats, Ints, Observations, frozen, ints
from adhoclab.sim.compiled import compiled, inlined, natural, steady
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.foraging.rules import Board, State, floor_of
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.grid import Grid, own_first
from adhoclab.sim.observation import Field, Layout, Observer


class ForagingObserver(Observer):
    def __init__(self, opening: ForagingView) -> None:
        super().__init__(opening)
        self.obstacles = ints(np.flatnonzero(~floor_of(opening.board.grid)))
        self.width = self.layout(heaviest=1).width

    def describe(self, model: Any) -> Layout:
        return self.layout(model.setup.heaviest)

    def layout(self, heaviest: float) -> Layout:
        grid = self.opening.board.grid
        seats, items = len(self.opening.state.cells), len(self.opening.weights)
        corner = grid.width - 1, grid.height - 1
        return Layout(
            positions=Field((seats, 2), NOTHING, corner),
            facing=Field((seats,), NOTHING, 3),
            actions=Field((seats,), NOTHING, 4),
            lifted=Field((seats,), NOTHING, items - 1),
            items=Field((items, 3), NOTHING, (*corner, heaviest)),
            obstacles=Field((len(self.obstacles), 2), NOTHING, corner),
            level=Field((), 0, 1),
        )

    def observe(self, view: ForagingView, actions: Ints, seats: Ints, told: Floats) -> Observations:
        board, state = view.board, view.state
        if view.seen is not None:  # a seated learner's view has guesses for what it cannot see
            agents = view.seen[state.cells] & (state.cells >= 0)
            state = state._replace(
                cells=frozen(np.where(agents, state.cells, NOTHING)),
                facing=frozen(np.where(agents, state.facing, NOTHING)),
                present=frozen(state.present * view.seen[board.item_cells]),
            )
        out = np.empty((len(seats), self.width), np.float32)
        steady(observe)(board, state, self.obstacles, actions, seats, told, out)
        return out

    def told(self, setup: Any, seat: int) -> float:
        return float(setup.seats[seat].parameters.level)

    def public(self, options: Any) -> float:
        if not hasattr(options, "policy"):
            raise BadInputError("a teammate observes its own level, so set informed = True")
        return float(getattr(options, "level", 1))

    def whole(self, model: Any) -> ForagingView:
        return ForagingView.of(model.board, model.state)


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
