"""Cells and moves, shared by the worlds that have a board.

A cell is the number y * width + x, with x growing east and y growing south.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.sim.arrays import Ints, frozen, frozen_fields, ints, is_frozen
from adhoclab.sim.compiled import inlined, natural
from adhoclab.sim.rng import Stream, shuffle

Point = tuple[int, int]

EMPTY = -1  # what `occupant` holds where nothing stands
AGENT = -2  # and where an agent does; a world numbers its other things from 0
AWAY = -2  # the cell of an empty seat
MAX_SEATS = 1024  # more than any world allows


class Grid(NamedTuple):
    """Always read-only, so that agents can share it and Numba sees one type."""

    width: int
    height: int
    x: Ints  # [cell]
    y: Ints  # [cell]
    neighbours: Ints  # [cell, action]: where it leads, which is the same cell if it leads nowhere

    def cells(self, points: Iterable[Point]) -> Ints:
        return ints([y * self.width + x for x, y in points])

    def point(self, cell: int) -> Point:
        return self.x.item(cell), self.y.item(cell)

    def points(self, cells: Ints | Sequence[int]) -> Ints:
        """An (x, y) row for each cell. It is (-1, -1) for one that is unseen or away."""
        return _points(self.width, self.height).take(cells, 0)

    def __deepcopy__(self, memo: Any) -> "Grid":
        return self if is_frozen(self) else frozen_fields(Grid, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return frozen_fields, (Grid, tuple(self))


@lru_cache(maxsize=8)
def _points(width: int, height: int) -> Ints:
    y, x = np.divmod(np.arange(width * height, dtype=np.int32), width)
    return frozen(np.concatenate([np.stack([x, y], axis=1), np.full((-AWAY, 2), -1, np.int32)]))


def make_grid(
    size: Point, offsets: Sequence[Point], *, torus: bool = False, obstacles: Iterable[Point] = ()
) -> Grid:
    """A grid on which action number i moves by offsets[i]."""
    width, height = size
    cells = np.arange(width * height, dtype=np.int32)[:, None]
    y, x = np.divmod(cells, width)
    to_x, to_y = x + ints(offsets)[:, 0], y + ints(offsets)[:, 1]
    neighbours = to_y % height * width + to_x % width
    is_open = np.ones(width * height, bool)
    is_open[[y * width + x for x, y in obstacles]] = False
    inside = (to_x % width == to_x) & (to_y % height == to_y)
    passable = is_open[neighbours] & (inside | torus)
    neighbours = np.where(passable, neighbours, cells)
    return Grid(width, height, frozen(x.ravel()), frozen(y.ravel()), frozen(neighbours))


@inlined
def beside(grid: Grid, cell: int, action: int) -> int:
    return natural(grid.neighbours[natural(cell), natural(action)])


@inlined
def manhattan(grid: Grid, cell: int, other: int) -> int:
    """The distance as the crow flies along the axes, with no wrap-around."""
    return int(abs(grid.x[cell] - grid.x[other]) + abs(grid.y[cell] - grid.y[other]))


@inlined
def move_all(
    grid: Grid, cells: Ints, occupant: Ints, actions: Ints, order: Ints, stream: Stream
) -> None:
    """Apply everyone's moves in a fresh random order. A move into an occupied cell fails."""
    # A move is one number, so that the loop below need not wait for a chain of look-ups.
    for seat in range(len(cells)):
        if cells[seat] == AWAY:
            order[seat] = AWAY
        else:
            order[seat] = beside(grid, cells[seat], actions[seat]) * MAX_SEATS + seat
    shuffle(stream, order)
    for turn in range(len(order)):
        if order[turn] == AWAY:
            continue
        move = natural(order[turn])
        wanted, seat = move // MAX_SEATS, move % MAX_SEATS
        origin = natural(cells[seat])
        found = occupant[wanted]
        moves = int(found == EMPTY)  # arithmetic, since a branch here could not be predicted
        occupant[wanted] = found + (AGENT - EMPTY) * moves
        occupant[origin] = AGENT + (EMPTY - AGENT) * moves
        cells[seat] = origin + (wanted - origin) * moves


@inlined
def own_first(seat: int, row: int) -> int:
    """Whose row this is, where a seat's own comes first and the others follow in order."""
    return natural(seat if row == 0 else row - (row <= seat))


@inlined
def copy_into(target: NDArray[Any], source: NDArray[Any]) -> None:
    """`target[:] = source`, which Numba cannot compile without allocating."""
    for index in range(len(source)):
        target[index] = source[index]
