"""What a forager sees."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np

from adhoclab.sim.arrays import Bools, Floats, Ints, frozen, ints, is_frozen
from adhoclab.sim.foraging import rules
from adhoclab.sim.foraging.rules import (
    LOAD,
    MOVES,
    NO_ITEM,
    OFFSETS,
    Board,
    State,
    cone_of,
    make_board,
    make_state,
    sees,
    squared_reach,
)
from adhoclab.sim.foraging.setup import ForagingSetup, Parameters
from adhoclab.sim.frame import Role
from adhoclab.sim.grid import AWAY, EMPTY, Grid, Point, make_grid
from adhoclab.sim.views import (
    CheckedView,
    check_apart,
    checked_cells,
    checked_ints,
    checked_size,
    is_same,
)

UNSEEN = -1  # the cell or facing of something outside the view cone

_INT = np.dtype(np.int32)


@dataclass(frozen=True, slots=True)
class ForagingView(CheckedView):
    """Positions, facings and weights. Levels, cones, types, targets and roles are not here."""

    board: Board
    state: State
    seen: Bools | None = None  # [cell]; None if the whole board is in sight

    @classmethod
    def of(cls, board: Board, state: State, seen: Bools | None = None) -> Self:
        """A read-only snapshot of a position that the rules made, which is taken on trust."""
        state = State._make([np.frombuffer(array.tobytes(), _INT) for array in state])
        return cls(board, state, None if seen is None else frozen(seen))._trust()

    @property
    def cells(self) -> Ints:
        return self.state.cells

    @property
    def positions(self) -> Ints:
        """An (x, y) row for each seat. That of an empty one is (-1, -1)."""
        return self.board.grid.points(self.state.cells)

    @property
    def away(self) -> list[int]:
        """The seats that are empty. Comings and goings are known to all, even in fog."""
        return [
            seat for seat, cell in enumerate(np.ravel(self.state.cells).tolist()) if cell == AWAY
        ]

    @property
    def item_positions(self) -> Ints:
        """An (x, y) row for each item, collected or not."""
        return self.board.grid.points(self.board.item_cells)

    @property
    def weights(self) -> Floats:
        return self.board.weights

    @property
    def present(self) -> Bools:
        """For each item, whether it is still on the board."""
        return self.state.present.astype(bool)

    def through_cone(self, seat: int, parameters: Parameters) -> "ForagingView":
        """This view, with all that lies outside a seat's cone blanked out. Obstacles stay."""
        whole = self if self._trusted else self._rebuilt()
        board, state, grid = whole.board, whole.state, whole.board.grid
        eye = state.cells[seat]
        reach, cone = squared_reach(grid, parameters.radius), cone_of(parameters.angle)
        dx, dy = grid.x - grid.x[eye], grid.y - grid.y[eye]
        seen = np.asarray(sees(dx, dy, state.facing[seat], reach, cone))
        items, away = seen[board.item_cells] & self.present, state.cells == AWAY
        agents = seen[state.cells] & ~away
        board = make_board(grid, np.where(items, board.item_cells, UNSEEN), board.weights * items)
        state = State(
            cells=np.where(agents | away, state.cells, UNSEEN),
            facing=np.where(agents, state.facing, UNSEEN),
            lifted=np.where(agents, state.lifted, NO_ITEM),
            occupant=np.where(seen, state.occupant, EMPTY),
            present=items.astype(np.int32),
            items=np.argsort(~items, kind="stable").astype(np.int32),
            left=np.array([items.sum()], np.int32),
        )
        return ForagingView.of(board, state, seen)

    def checked(self, seats: int | None = None, actor: int | None = None) -> Self:
        """`actor` is a seat that has to be filled."""
        if self.seen is not None and UNSEEN in np.ravel(self.state.cells).tolist():
            raise ValueError("an agent is out of this view's sight, so it cannot be simulated")
        view = CheckedView.checked(self, seats)
        if actor is not None and view.state.cells.item(actor) == AWAY:
            raise ValueError(f"seat {actor} is empty in this view, so it cannot act")
        return view

    def _fields(self) -> tuple[Any, ...]:
        return self.board, self.state, self.seen

    def _rebuilt(self) -> Self:
        board, state = _checked_board(self.board), self.state
        grid, items = board.grid, len(board.weights)
        away = np.equal(state.cells, AWAY)
        cells = checked_cells("state.cells", np.where(away, 0, state.cells), grid)
        cells[away] = AWAY
        facing = checked_ints("state.facing", state.facing, cells.shape, 0, MOVES - 1)
        lifted = checked_ints("state.lifted", state.lifted, cells.shape, NO_ITEM, items - 1)
        present = checked_ints("state.present", state.present, (items,), 0, 1).astype(bool)
        if len(lost := np.flatnonzero(present & (board.item_cells == UNSEEN))):
            raise ValueError(f"item {lost[0]} is present, but its cell is {UNSEEN}")
        taken = np.concatenate([cells[~away], board.item_cells[present]])
        check_apart(taken, grid)
        _check_floor(taken, grid)
        seen = self.seen
        if seen is not None:
            seen = checked_ints("seen", seen, grid.x.shape, 0, 1).astype(bool)
        state = make_state(board, cells, facing, present)._replace(lifted=lifted)
        return self.of(board, state, seen)


def _checked_board(board: Board) -> Board:
    """The same object if it is sound and read-only, since tables of distances go by identity."""
    grid, weights = _checked_grid(board.grid), np.asarray(board.weights, float).ravel()
    last = len(grid.x) - 1
    cells = checked_ints("board.item_cells", board.item_cells, weights.shape, UNSEEN, last)
    if len(wrong := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))):
        raise ValueError(f"item {wrong[0]} weighs {weights[wrong[0]]}; weights are finite, from 0")
    rebuilt = make_board(grid, cells, weights)
    return board if is_frozen(board) and is_same(rebuilt, board) else rebuilt


def _checked_grid(grid: Grid) -> Grid:
    bare = _bare_grid(checked_size(grid))
    last = len(bare.x) - 1
    leads = checked_ints("grid.neighbours", grid.neighbours, bare.neighbours.shape, 0, last)
    leaps = (leads != bare.neighbours) & (leads != bare.neighbours[:, LOAD:])
    if leaps.any():
        raise ValueError(f"the grid leads from cell {leaps.any(1).argmax()} to one not beside it")
    return bare._replace(neighbours=frozen(leads))


@lru_cache(maxsize=2)
def _bare_grid(size: Point) -> Grid:
    return make_grid(size, OFFSETS)


def _check_floor(cells: Ints, grid: Grid) -> None:
    """An obstacle is a cell that can be left, but not entered."""
    sides, own = grid.neighbours[cells, :MOVES], cells[:, None]
    one_way = (sides != own) & (grid.neighbours[sides, np.arange(MOVES) ^ 1] != own)
    if one_way.any():
        cell = cells[one_way.any(axis=1).argmax()]
        raise ValueError(f"cell {cell}, at ({grid.x[cell]}, {grid.y[cell]}), is an obstacle")


def opening_view(setup: ForagingSetup) -> ForagingView:
    """The arrays of the opening position."""
    grid = make_grid(setup.size, rules.OFFSETS, obstacles=setup.obstacles)
    weights = np.array([item.weight for item in setup.items], float)
    board = rules.make_board(grid, grid.cells(item.position for item in setup.items), weights)
    cells = grid.cells(seat.position for seat in setup.seats)
    cells[setup.seats_of(Role.ABSENT)] = AWAY
    facing = ints([seat.facing for seat in setup.seats])
    state = rules.make_state(board, cells, facing, np.ones(len(weights), bool))
    return ForagingView.of(board, state)
