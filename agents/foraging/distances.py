"""Tables of steps to each item, and the moves that go down them.

A* is far too slow for rollouts, so imagined agents descend these tables. That is also true to the
problem: a learner does not know how a stranger breaks ties between routes.
"""

import numpy as np
from numpy.typing import NDArray

from adhoclab.sim.arrays import Ints
from adhoclab.sim.chance import Stream, below
from adhoclab.sim.compiled import compiled, inlined
from adhoclab.sim.foraging.rules import ACTIONS, LOAD, MOVES, NO_ITEM, Board, State
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.grid import EMPTY

Table = NDArray[np.uint16]  # [item, cell]: moves to reach the item, around the other items
UNREACHABLE = np.iinfo(np.uint16).max

# A set of actions is a number with a bit for each.
ANY_MOVE = (1 << MOVES) - 1
ANY_ACTION = (1 << ACTIONS) - 1
_LOTS = 60  # a multiple of every size that a set can have
_DRAWS = np.array(
    [
        np.resize([action for action in range(ACTIONS) if actions >> action & 1], _LOTS)
        for actions in range(ANY_ACTION + 1)
    ],
    np.uint8,
)


class Distances:
    """Keeps a table in step with the board as items go."""

    def __init__(self) -> None:
        self._board: Board | None = None

    def to_items(self, view: ForagingView) -> Table:
        board, state = view.board, view.state
        if board is not self._board:
            self._board, self._left = board, int(state.left[0])
            self._table = np.full((len(board.weights), len(board.grid.x)), UNREACHABLE, np.uint16)
            self._queue = np.empty(len(board.grid.x), np.int32)
            _fill(self._table, board, state, self._queue)
        elif state.left[0] < self._left:
            _open_cells(self._table, board, state, self._left, self._queue)
            self._left = int(state.left[0])
        return self._table


@compiled
def _fill(table: Table, board: Board, state: State, queue: Ints) -> None:
    for place in range(state.left[0]):
        item = state.items[place]
        table[item, board.item_cells[item]] = 0
        _spread(table[item], board, state, board.item_cells[item], queue)


@compiled
def _open_cells(table: Table, board: Board, state: State, left_before: int, queue: Ints) -> None:
    """Take the short cuts through the cells of items that have gone."""
    for place in range(state.left[0]):
        for gone in range(state.left[0], left_before):
            cell = board.item_cells[state.items[gone]]
            _spread(table[state.items[place]], board, state, cell, queue)


@inlined
def _spread(steps: Table, board: Board, state: State, source: int, queue: Ints) -> None:
    """Breadth-first from a cell, lowering steps. An item's cell gets a value, and is a dead end."""
    queue[0] = source
    head, tail = 0, 1
    while head < tail:
        cell = queue[head]
        head += 1
        for move in range(MOVES):
            side = board.grid.neighbours[cell, move]
            if steps[cell] + 1 < steps[side]:
                steps[side] = steps[cell] + 1
                if state.occupant[side] < 0:
                    queue[tail] = side
                    tail += 1


@inlined
def ways_to(table: Table, board: Board, state: State, seat: int, item: int) -> int:
    """The set of actions that an agent with this target may take: walk, side-step, turn or load."""
    cell = state.cells[seat]
    steps = table[item, cell]
    nearer = free = 0
    for move in range(MOVES):
        side = board.grid.neighbours[cell, move]
        nearer |= (table[item, side] < steps) << move
        free |= (state.occupant[side] == EMPTY) << move
    if steps == 1:
        return 1 << LOAD if nearer >> state.facing[seat] & 1 else nearer
    return nearer & free or free or ANY_MOVE


@inlined
def ways_after(board: Board, state: State, seat: int, other: int) -> int:
    """The set of moves that close in on another agent as the crow flies."""
    grid, cell, goal = board.grid, state.cells[seat], state.cells[other]
    dx, dy = grid.x[goal] - grid.x[cell], grid.y[goal] - grid.y[cell]
    nearer = (dy < 0) | (dy > 0) << 1 | (dx > 0) << 2 | (dx < 0) << 3
    if abs(dx) + abs(dy) > 1:
        for move in range(MOVES):
            if state.occupant[grid.neighbours[cell, move]] != EMPTY:
                nearer &= ~(1 << move)
    return int(nearer or ANY_MOVE)


@inlined
def one_of(stream: Stream, actions: int) -> int:
    return int(_DRAWS[actions, below(stream, _LOTS)])


@compiled
def nearest_item(table: Table, state: State, seat: int) -> int:
    """The item that is the fewest moves away, or NO_ITEM if none can be reached."""
    nearest, fewest = NO_ITEM, UNREACHABLE
    for place in range(state.left[0]):
        item = state.items[place]
        steps = table[item, state.cells[seat]]
        nearest, fewest = (item, steps) if steps < fewest else (nearest, fewest)
    return nearest
