"""The table of `distances.fill`, for many items at once, by sweeps that compile to vector code.

It sweeps again for each turn that a route takes against the reading order. So it is quicker than a
search on boards that are drawn by chance, and would be slower in a maze.
"""

import numpy as np
from numpy.typing import NDArray

from adhoclab.agents.foraging.distances import UNREACHABLE, DistanceTable
from adhoclab.sim.arrays import Bools, Ints
from adhoclab.sim.compiled import inlined, natural
from adhoclab.sim.foraging.rules import EAST, NORTH, SOUTH, WEST, Board
from adhoclab.sim.grid import Grid, beside

_LANES = 32  # items at a time
_FAR, _ONE = np.uint16(UNREACHABLE - 1), np.uint16(1)
_NOWHERE, _STEPS, _MOVES = -1, -2, -3  # the rows that follow those of the cells

Lanes = NDArray[np.uint16]  # [cell, lane]: steps to each item, where a route may pass the cell


def make_lanes(cells: int) -> Lanes:
    return np.zeros((cells + 3, _LANES), np.uint16)


@inlined
def sweep(table: DistanceTable, board: Board, is_free: Bools, near: Lanes) -> None:
    """`is_free` marks the cells with no wall or item. What it writes for a wall means nothing."""
    area = len(is_free)
    for first in range(0, len(table.steps), _LANES):
        cells: Ints = board.item_cells[first : first + _LANES]
        for row in range(len(near)):
            for lane in range(near.shape[1]):
                near[row, lane] = _FAR
        for lane in range(len(cells)):
            near[cells[lane], lane] = 0
        forwards, has_changed = True, True
        while has_changed:
            has_changed = False
            for place in range(area):
                cell = natural(place if forwards else area - 1 - place)
                if is_free[cell]:
                    has_changed |= _relax(board.grid, near, cell)
            forwards = not forwards
        for cell in range(area):
            _descend(board.grid, near, cell)
            for lane in range(len(cells)):
                item, steps, moves = natural(first + lane), near[_STEPS, lane], near[_MOVES, lane]
                table.steps[item, cell], table.downhill[item, cell] = steps, moves
        for lane in range(len(cells)):
            table.steps[first + lane, cells[lane]] = table.downhill[first + lane, cells[lane]] = 0


@inlined
def _sides(grid: Grid, near: Lanes, cell: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    north, south = _row(grid, near, cell, NORTH), _row(grid, near, cell, SOUTH)
    return (
        near[north],
        near[south],
        near[_row(grid, near, cell, EAST)],
        near[_row(grid, near, cell, WEST)],
    )


@inlined
def _row(grid: Grid, near: Lanes, cell: int, move: int) -> int:
    side = beside(grid, cell, natural(move))
    return natural(len(near) + _NOWHERE if side == cell else side)


@inlined
def _relax(grid: Grid, near: Lanes, cell: int) -> bool:
    (north, south, east, west), own, change = _sides(grid, near, cell), near[cell], np.uint16(0)
    for lane in range(len(own)):
        least = min(min(north[lane], south[lane]), min(east[lane], west[lane]))
        best = min(own[lane], np.uint16(least + _ONE))
        change, own[lane] = np.uint16(change | (own[lane] ^ best)), best
    return bool(change)


@inlined
def _descend(grid: Grid, near: Lanes, cell: int) -> None:
    (north, south, east, west), steps, moves = _sides(grid, near, cell), near[_STEPS], near[_MOVES]
    for lane in range(len(steps)):
        n, s, e, w = north[lane], south[lane], east[lane], west[lane]
        least = min(min(n, s), min(e, w))
        ways = (
            (n == least) << NORTH
            | (s == least) << SOUTH
            | (e == least) << EAST
            | (w == least) << WEST
        )
        steps[lane], moves[lane] = least + _ONE, ways * (least != _FAR)
