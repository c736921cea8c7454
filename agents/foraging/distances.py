"""Tables of steps to each item, and the moves that go down them.

A* is far too slow for rollouts, so imagined agents descend these tables. They mostly break ties as
it does, since the side on which an agent arrives settles what it sees next.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.sim.arrays import Ints
from adhoclab.sim.compiled import compiled, inlined, natural
from adhoclab.sim.foraging.rules import (
    ACTIONS,
    EAST,
    LOAD,
    MOVES,
    NO_ITEM,
    NORTH,
    SOUTH,
    WEST,
    Board,
    State,
)
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.grid import EMPTY, beside
from adhoclab.sim.rng import Stream, below

UNREACHABLE = np.iinfo(np.uint16).max

# An action mask is a set of actions, as a number with a bit for each. It may carry `momentum`.
ANY_MOVE = (1 << MOVES) - 1
_LOTS = 60  # a multiple of every size that a set can have
_PRECEDENCE = NORTH, WEST, SOUTH, EAST  # by which A* breaks a tie between two axes
_UNUSUAL, _STILL_UNUSUAL = 2, 36  # lots in which it goes the other way, and keeps going


def _lots(mask: int) -> list[int]:
    actions = [action for action in (*_PRECEDENCE, LOAD) if mask >> action & 1] or [LOAD]
    if len(actions) == 2 and actions[1] not in (actions[0] ^ 1, LOAD):
        unusual = _STILL_UNUSUAL if actions[1] == mask >> ACTIONS else _UNUSUAL
        return [actions[0]] * (_LOTS - unusual) + [actions[1]] * unusual
    return actions * (_LOTS // len(actions))


_DRAWS = np.array([_lots(mask) for mask in range(MOVES << ACTIONS)], np.uint8)  # [mask, lot]
_SHARES = (_DRAWS[:, None] == np.arange(ACTIONS)[:, None]).mean(axis=2)  # [mask, action]


class DistanceTable(NamedTuple):
    steps: NDArray[np.uint16]  # [item, cell]: moves to reach the item, around the other items
    downhill: NDArray[np.uint8]  # [item, cell]: the set of moves that lead nearer


def blank_table(items: int, cells: int) -> DistanceTable:
    return DistanceTable(np.empty((items, cells), np.uint16), np.empty((items, cells), np.uint8))


class Distances:
    """Keeps a table in step with the board. With `in_place`, earlier tables are overwritten."""

    def __init__(self, *, in_place: bool = True) -> None:
        self.in_place = in_place
        self._board: Board | None = None
        self._present = np.zeros(0, np.int32)

    def to_items(self, view: ForagingView) -> DistanceTable:
        board, state = view.board, view.state
        if board is self._board and state.present.tobytes() == self._present.tobytes():
            return self._table
        queue = np.empty(len(board.grid.x) + 1, np.int32)
        if board is self._board and self.in_place and (state.present <= self._present).all():
            gone = board.item_cells[state.present < self._present]
            open_cells(self._table, board, state, gone, queue)
        else:
            self._table: DistanceTable = blank_table(len(board.weights), len(board.grid.x))
            fill(self._table, board, state, queue)
        self._board, self._present = board, state.present
        return self._table


@compiled
def fill(table: DistanceTable, board: Board, state: State, queue: Ints) -> None:
    for item in range(len(table.steps)):
        for cell in range(table.steps.shape[1]):
            table.steps[item, cell], table.downhill[item, cell] = UNREACHABLE, 0
    for place in range(state.left[0]):
        item = state.items[place]
        table.steps[item, board.item_cells[item]] = 0
        _spread(table, item, board, state, board.item_cells[item], queue)


@compiled
def open_cells(table: DistanceTable, board: Board, state: State, gone: Ints, queue: Ints) -> None:
    """Take the short cuts through the cells of items that have gone."""
    for place in range(state.left[0]):
        for cell in gone:
            _spread(table, state.items[place], board, state, cell, queue)


@inlined
def _spread(
    table: DistanceTable, item: int, board: Board, state: State, source: int, queue: Ints
) -> None:
    """Breadth-first from a cell, lowering steps. An item's cell gets a value, and is a dead end.

    The queue needs a place for each cell, and one more.
    """
    steps, downhill = table.steps[item], table.downhill[item]
    queue[0] = source
    head, tail = 0, 1
    while head < tail:
        cell = natural(queue[natural(head)])
        further, head = steps[cell] + 1, head + 1
        for move in range(MOVES):
            side, back = beside(board.grid, cell, move), 1 << (move ^ 1)
            if further < steps[side]:
                steps[side], downhill[side] = further, back
                queue[natural(tail)] = side
                tail += state.occupant[side] < 0
            elif further == steps[side]:
                downhill[side] |= back


@inlined
def mask_to(table: DistanceTable, board: Board, state: State, seat: int, item: int) -> int:
    """The set of actions that an agent with this target may take: walk, side-step, turn or load."""
    cell, item = natural(state.cells[seat]), natural(item)
    nearer = int(table.downhill[item, cell])
    if table.steps[item, cell] == 1:
        return 1 << LOAD if nearer >> state.facing[seat] & 1 else nearer
    free = 0
    for move in range(MOVES):
        free |= (state.occupant[beside(board.grid, cell, move)] == EMPTY) << move
    back = (nearer & 0b0101) << 1 | (nearer & 0b1010) >> 1
    return nearer & free or free & ~back or free or ANY_MOVE


@inlined
def momentum(state: State, seat: int) -> int:
    """What to add to the mask of an agent that is under way."""
    return int(state.facing[seat]) << ACTIONS


@inlined
def head_for(
    table: DistanceTable, board: Board, state: State, seat: int, item: int, way: int, stream: Stream
) -> int:
    """One of `mask_to` and `way`, its momentum. Most often that is clear, and no set is needed."""
    cell = natural(state.cells[seat])
    move = one_of(stream, table.downhill[natural(item), cell] | way)
    if state.occupant[beside(board.grid, cell, move)] == EMPTY:
        return move
    return one_of(stream, mask_to(table, board, state, seat, item) | way)


@inlined
def mask_towards(board: Board, state: State, seat: int, goal: int) -> int:
    """The set of moves that close in on a cell as the crow flies."""
    grid, cell = board.grid, state.cells[seat]
    dx, dy = grid.x[goal] - grid.x[cell], grid.y[goal] - grid.y[cell]
    nearer = (dy < 0) | (dy > 0) << 1 | (dx > 0) << 2 | (dx < 0) << 3
    if abs(dx) + abs(dy) > 1:
        for move in range(MOVES):
            if state.occupant[grid.neighbours[cell, move]] != EMPTY:
                nearer &= ~(1 << move)
    return int(nearer or ANY_MOVE)


@inlined
def one_of(stream: Stream, actions: int) -> int:
    return natural(int(_DRAWS[natural(actions), below(stream, _LOTS)]))


@inlined
def share_of(action: int, mask: int) -> float:
    """The probability that `one_of` draws an action."""
    return float(_SHARES[natural(mask), natural(action)])


@compiled
def nearest_item(table: DistanceTable, state: State, seat: int) -> int:
    """The item that is the fewest moves away, or NO_ITEM if none can be reached."""
    nearest, fewest = NO_ITEM, UNREACHABLE
    for place in range(state.left[0]):
        item = natural(state.items[place])
        steps = table.steps[item, natural(state.cells[seat])]
        nearest, fewest = (item, steps) if steps < fewest else (nearest, fewest)
    return nearest
