"""Ways to get to a cell of the torus. Each gives a first step, or NO_WAY."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.sim.arrays import Ints
from adhoclab.sim.compiled import inlined
from adhoclab.sim.grid import Grid
from adhoclab.sim.pursuit.rules import EAST, MOVES, NORTH, SOUTH, WEST, distance, gaps, is_held

NO_WAY = -1
_LEVELS = 3  # a step lengthens the best path through it by 0, 1 or 2


class Fringe(NamedTuple):
    """Scratch for A*. The open cells are in a stack for each path length still to be tried."""

    stacks: Ints  # [length % _LEVELS, place]: cell × MOVES + the first step of the way to it
    heights: Ints  # [length % _LEVELS]
    closed: NDArray[np.int64]  # [cell]: the number of the last search that closed it
    searches: NDArray[np.int64]  # [1]


def make_fringe(grid: Grid) -> Fringe:
    cells = len(grid.x)
    stacks = np.empty((_LEVELS, MOVES * cells), np.int32)
    return Fringe(
        stacks, np.zeros(_LEVELS, np.int32), np.zeros(cells, np.int64), np.zeros(1, np.int64)
    )


@inlined
def along_longer_axis(dx: int, dy: int) -> int:
    """The move that closes the larger gap, which is y on a tie."""
    return along_x(dx) if abs(dx) > abs(dy) else along_y(dy)


@inlined
def along_x(dx: int) -> int:
    return EAST if dx > 0 else WEST


@inlined
def along_y(dy: int) -> int:
    return SOUTH if dy > 0 else NORTH


@inlined
def straight_for(grid: Grid, origin: int, goal: int, blockers: Ints) -> int:
    """Along the longer axis, or along the other if that is blocked and it has a gap to close."""
    dx, dy = gaps(grid, origin, goal)
    move = along_longer_axis(dx, dy)
    if not is_held(blockers, grid.neighbours[origin, move]):
        return move
    move = along_y(dy) if abs(dx) > abs(dy) else along_x(dx)
    is_open = dx != 0 and dy != 0 and not is_held(blockers, grid.neighbours[origin, move])
    return move if is_open else NO_WAY


@inlined
def shortest_path(grid: Grid, origin: int, goal: int, blockers: Ints, fringe: Fringe) -> int:
    """The first step of a shortest path, with x before y. A blocker on the goal is no obstacle."""
    dx, dy = gaps(grid, origin, goal)
    blocked = False  # whether the path that goes all along x and then all along y is
    for seat in range(len(blockers)):
        x, y = gaps(grid, origin, blockers[seat])
        on_path = (y == 0) & (x * (dx - x) >= 0) | (x == dx) & (y * (dy - y) >= 0)
        blocked |= on_path & (blockers[seat] != origin) & (blockers[seat] != goal)
    if blocked:
        return _a_star(grid, origin, goal, blockers, fringe)
    return along_x(dx) if dx else along_y(dy)


@inlined
def _a_star(grid: Grid, origin: int, goal: int, blockers: Ints, fringe: Fringe) -> int:
    fringe.searches[0] += 1
    search = fringe.searches[0]
    for seat in range(len(blockers)):
        fringe.closed[blockers[seat]] = search
    fringe.closed[origin], fringe.closed[goal] = search, 0
    for level in range(_LEVELS):
        fringe.heights[level] = 0
    level, waiting = 0, _open_around(grid, origin, NO_WAY, goal, 0, fringe)
    while waiting:
        while not fringe.heights[level]:
            level = (level + 1) % _LEVELS
        waiting -= 1
        fringe.heights[level] -= 1
        cell, first = divmod(int(fringe.stacks[level, fringe.heights[level]]), MOVES)
        if cell == goal:
            return first
        if fringe.closed[cell] != search:
            fringe.closed[cell] = search
            waiting += _open_around(grid, cell, first, goal, level, fringe)
    return NO_WAY


@inlined
def _open_around(grid: Grid, cell: int, first: int, goal: int, level: int, fringe: Fringe) -> int:
    """Stack a cell's neighbours, so that the lowest action comes off first, and count them."""
    opened, left = 0, distance(grid, cell, goal)
    for move in range(MOVES - 1, -1, -1):
        neighbour = grid.neighbours[cell, move]
        if fringe.closed[neighbour] != fringe.searches[0]:
            stack = level + 1 + distance(grid, neighbour, goal) - left
            stack -= _LEVELS * (stack >= _LEVELS)
            entry = neighbour * MOVES + (move if first == NO_WAY else first)
            fringe.stacks[stack, fringe.heights[stack]] = entry
            fringe.heights[stack] += 1
            opened += 1
    return opened
