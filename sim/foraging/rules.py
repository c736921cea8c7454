"""The rules of foraging. The Mesa model plays by them and the tree search imagines by them."""

import math
from typing import Any, NamedTuple

import numpy as np

from adhoclab.sim.arrays import Bools, Floats, Ints, frozen, frozen_fields, ints, is_frozen
from adhoclab.sim.compiled import compiled, inlined, natural
from adhoclab.sim.grid import AGENT, AWAY, EMPTY, Grid, beside, copy_into, move_all
from adhoclab.sim.rng import Stream

NORTH, SOUTH, EAST, WEST, LOAD = range(5)  # an adversary's Load is Stay: it has no strength
MOVES = 4
ACTIONS = 5
OFFSETS = ((0, -1), (0, 1), (1, 0), (-1, 0), (0, 0))
NO_ITEM = -1
ROUNDING = 1e-9  # so that 0.1 + 0.7 lifts 0.8, and a cone's edge is inside it


class Board(NamedTuple):
    """What the rules never change, always read-only. Obstacles are gaps in the grid."""

    grid: Grid
    item_cells: Ints  # [item]
    item_x: Floats  # [item]: side by side, so that a scan of the items compiles to vector code
    item_y: Floats  # [item]
    weights: Floats  # [item]

    def __deepcopy__(self, memo: Any) -> "Board":
        return self if is_frozen(self) else frozen_fields(Board, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return frozen_fields, (Board, tuple(self))


class State(NamedTuple):
    """What changes, all of it in plain sight."""

    cells: Ints  # [seat]: AWAY if it is empty, and then its action must be LOAD
    facing: Ints  # [seat]: the last move tried
    lifted: Ints  # [seat]: the item that it helped to lift in the last step, or NO_ITEM
    occupant: Ints  # [cell]: an item's number, AGENT or EMPTY
    present: Ints  # [item]: 1 while it is on the board
    items: Ints  # [item]: the first `left[0]` are the items still on the board
    left: Ints  # [1]

    def copy(self) -> "State":
        """A writable copy."""
        return State(*[array.copy() for array in self])


class HiddenState(NamedTuple):
    """What the rules need beyond the visible state."""

    strengths: Floats  # [seat]: its level, or 0 for an adversary
    effort: Floats  # [item]: scratch, zero between steps
    order: Ints  # [seat]: scratch
    stream: Stream


def make_board(grid: Grid, item_cells: Ints, weights: Floats) -> Board:
    x, y = grid.x[item_cells].astype(float), grid.y[item_cells].astype(float)
    return Board(grid, frozen(item_cells), frozen(x), frozen(y), frozen(weights))


def floor_of(grid: Grid) -> Bools:
    """A cell of the floor is entered from a side. An obstacle leads only to itself or out."""
    stays = (grid.neighbours == grid.neighbours[:, MOVES:]).sum(axis=1)
    is_floor: Bools = np.bincount(grid.neighbours.ravel()) > stays
    return is_floor


def make_state(board: Board, cells: Ints, facing: Ints, present: Bools) -> State:
    occupant = np.full(len(board.grid.x), EMPTY, np.int32)
    occupant[board.item_cells[present]] = np.flatnonzero(present)
    occupant[cells[cells != AWAY]] = AGENT
    items = ints(np.argsort(~present, kind="stable"))
    lifted = np.full_like(cells, NO_ITEM)
    return State(cells, facing, lifted, occupant, ints(present), items, ints([present.sum()]))


def make_hidden(board: Board, strengths: Floats, stream: Stream) -> HiddenState:
    order = np.zeros(len(strengths), np.int32)
    return HiddenState(strengths, np.zeros_like(board.weights), order, stream)


@compiled
def step(board: Board, state: State, hidden: HiddenState, actions: Ints) -> int:
    """Play a joint action in place, and return how many items were collected."""
    move_all(board.grid, state.cells, state.occupant, actions, hidden.order, hidden.stream)
    heaving = False
    for seat in range(len(actions)):
        loads = actions[seat] == LOAD
        state.facing[seat] = actions[seat] + (state.facing[seat] - LOAD) * loads
        state.lifted[seat] = NO_ITEM
        if hidden.strengths[seat] * loads > 0:
            item = state.lifted[seat] = faced_item(board, state, seat)
            if item != NO_ITEM:
                hidden.effort[item] += hidden.strengths[seat]
                heaving = True
    return _lift(board, state, hidden) if heaving else 0


@inlined
def _lift(board: Board, state: State, hidden: HiddenState) -> int:
    """Take the items that are heaved hard enough, and strike the others from `lifted`."""
    before = state.left[0]
    for seat in range(len(state.lifted)):
        item = state.lifted[seat]
        if item != NO_ITEM and is_present(state, item):
            if hidden.effort[item] >= max(board.weights[item] - ROUNDING, ROUNDING):
                remove(board, state, item)
            else:
                state.lifted[seat] = NO_ITEM
            hidden.effort[item] = 0
    return int(before - state.left[0])


@inlined
def remove(board: Board, state: State, item: int) -> None:
    state.occupant[board.item_cells[item]] = EMPTY
    state.present[item] = 0
    place = 0
    while state.items[place] != item:
        place += 1
    state.left[0] -= 1
    state.items[place] = state.items[state.left[0]]
    state.items[state.left[0]] = item


@inlined
def faced_item(board: Board, state: State, seat: int) -> int:
    ahead = beside(board.grid, state.cells[seat], state.facing[seat])
    return max(int(state.occupant[ahead]), NO_ITEM)


@inlined
def is_present(state: State, item: int) -> bool:
    return bool(state.present[natural(item)])


@inlined
def restore(state: State, original: State) -> None:
    copy_into(state.cells, original.cells)
    copy_into(state.facing, original.facing)
    copy_into(state.occupant, original.occupant)
    copy_into(state.present, original.present)
    copy_into(state.items, original.items)
    state.left[0] = original.left[0]


@inlined
def squared_reach(grid: Grid, radius: float) -> float:
    return radius**2 * (grid.width**2 + grid.height**2) + ROUNDING


@inlined
def cone_of(angle: float) -> float:
    """The signed square of the cosine of half the cone, which spares `sees` a square root."""
    cosine = np.cos(angle * math.pi)
    return cosine * np.abs(cosine) - ROUNDING  # type: ignore[no-any-return]


@inlined
def sees(dx: float, dy: float, facing: int, reach: float, cone: float) -> bool:
    """Whether an offset lies in a view cone, given its `squared_reach` and `cone_of`."""
    ahead = dx * (int(facing == EAST) - int(facing == WEST)) + dy * (
        int(facing == SOUTH) - int(facing == NORTH)
    )
    squared = dx * dx + dy * dy
    return (squared <= reach) & (ahead * abs(ahead) >= cone * squared)
