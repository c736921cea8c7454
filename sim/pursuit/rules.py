"""The rules of pursuit. The Mesa model plays by them and the tree search imagines by them.

The whole state is `cells`, a cell for each seat. The prey has the last seat.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from adhoclab.sim.arrays import Ints, frozen, frozen_fields, ints, is_frozen
from adhoclab.sim.compiled import compiled, inlined, natural
from adhoclab.sim.grid import AGENT, EMPTY, Grid, Point, make_grid, move_all
from adhoclab.sim.pursuit.setup import Task
from adhoclab.sim.rng import Stream

EAST, WEST, SOUTH, NORTH, STAY = range(5)
MOVES = 4
ACTIONS = 5
OFFSETS = ((1, 0), (-1, 0), (0, 1), (0, -1), (0, 0))
PREY = -1  # its seat


class Board(NamedTuple):
    """What never changes in an episode, and is no secret. It is always read-only."""

    grid: Grid
    posts: Ints  # [task, the prey's cell, post]: the cells that predators must hold

    def __deepcopy__(self, memo: Any) -> "Board":
        return self if is_frozen(self) else frozen_fields(Board, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return frozen_fields, (Board, tuple(self))


class HiddenState(NamedTuple):
    """What the rules need beyond the visible state."""

    occupant: Ints  # [cell]: AGENT or EMPTY
    order: Ints  # [seat]: scratch
    stream: Stream


@lru_cache(maxsize=8)
def make_board(size: Point, tasks: tuple[Task, ...]) -> Board:
    posts = [make_grid(size, task.offsets, torus=True).neighbours for task in tasks]
    return Board(make_grid(size, OFFSETS, torus=True), frozen(ints(posts)))


def make_occupant(board: Board, cells: Ints) -> Ints:
    occupant = np.full(len(board.grid.x), EMPTY, np.int32)
    occupant[cells] = AGENT
    return occupant


def make_hidden(board: Board, cells: Ints, stream: Stream) -> HiddenState:
    return HiddenState(make_occupant(board, cells), cells.copy(), stream)


@compiled
def step(board: Board, cells: Ints, hidden: HiddenState, actions: Ints, task: int) -> bool:
    """Play a joint action in place, and return whether it caught the prey."""
    move_all(board.grid, cells, hidden.occupant, actions, hidden.order, hidden.stream)
    return is_caught(board, cells, hidden.occupant, task)


@inlined
def is_caught(board: Board, cells: Ints, occupant: Ints, task: int) -> bool:
    caught, prey = True, natural(cells[PREY])
    for post in range(board.posts.shape[2]):
        caught &= occupant[natural(board.posts[natural(task), prey, post])] == AGENT
    return bool(caught)


@inlined
def place(cells: Ints, hidden: HiddenState, wanted: Ints) -> None:
    """Pick everyone up and put them down on the wanted cells."""
    for seat in range(len(cells)):
        hidden.occupant[cells[seat]] = EMPTY
    for seat in range(len(cells)):
        cells[seat] = wanted[seat]
        hidden.occupant[cells[seat]] = AGENT


@inlined
def gaps(grid: Grid, origin: int, goal: int) -> tuple[int, int]:
    """The shorter way round on each axis, with its sign. Half the board counts as positive."""
    return (
        shorter_way(grid.x[goal] - grid.x[origin], grid.width),
        shorter_way(grid.y[goal] - grid.y[origin], grid.height),
    )


@inlined
def shorter_way(gap: int, side: int) -> int:
    return gap - side * (2 * gap > side) + side * (2 * gap <= -side)
