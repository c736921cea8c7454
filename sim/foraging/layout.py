"""Where walls and items go, so that the floor stays in one piece.

A cell cuts the floor in two exactly when it closes a loop of walls. So each test looks only at
eight neighbours, where a search would cross the whole board.
"""

from typing import NamedTuple

import numpy as np

from adhoclab.sim.arrays import Bools, Ints
from adhoclab.sim.compiled import compiled, inlined, natural
from adhoclab.sim.grid import Point

# Clockwise from the north, so that sides are at even places and corners at odd ones.
_ACROSS = np.array([0, 1, 1, 1, 0, -1, -1, -1])
_DOWN = np.array([-1, -1, 0, 1, 1, 1, 0, -1])
_OPEN = -1
_OPEN_SIDES = 2  # one for a teammate that is stuck at an item, and one for its helper

# Things, in the order in which they are placed. Items keep off each other's sides. A roomy one has
# a way right round it, so that those who wait there cannot seal it off.
WALL, ROOMY_ITEM, ITEM = range(3)


class Floor(NamedTuple):
    """A union-find of the taken cells. Those that touch, if only at a corner, are one wall."""

    width: int
    height: int
    parents: Ints  # [cell]: _OPEN if it is not taken. The last is the border
    barred: Bools  # [cell]: whether it must not hold an item
    around: Ints  # [place]: the wall at each neighbour of the cell last looked at, or _OPEN


def make_floor(size: Point) -> Floor:
    area = size[0] * size[1]
    return Floor(*size, np.zeros(area + 1, np.int32), np.zeros(area, bool), np.zeros(8, np.int32))


@compiled
def clear(floor: Floor, walls: Ints) -> None:
    """Leave only these walls, whatever they cut off."""
    border = len(floor.barred)
    for cell in range(border):
        floor.parents[cell], floor.barred[cell] = _OPEN, False
    floor.parents[border] = border
    for wall in range(len(walls)):
        _look_around(floor, natural(walls[wall]))
        _take(floor, natural(walls[wall]))


@compiled
def place(floor: Floor, order: Ints, thing: int, out: Ints) -> int:
    """Write the first cells of an order that suit a thing, up to `len(out)`, and count them."""
    count = 0
    for index in range(len(order)):
        cell = natural(order[index])
        if count == len(out):
            break
        if floor.parents[cell] != _OPEN or (thing != WALL and floor.barred[cell]):
            continue
        sides, corners = _look_around(floor, cell)
        has_room = sides + corners == 8 if thing == ROOMY_ITEM else sides >= _OPEN_SIDES
        if (thing == WALL or has_room) and not _closes_loop(floor.around):
            _take(floor, cell)
            out[count], count = cell, count + 1
            for side in range(0, 8, 2):
                if thing != WALL and floor.around[side] == _OPEN:
                    floor.barred[cell + _DOWN[side] * floor.width + _ACROSS[side]] = True
    return count


@inlined
def _look_around(floor: Floor, cell: int) -> tuple[int, int]:
    """Fill `around`, and count the open sides and corners."""
    parents, sides, corners = floor.parents, 0, 0
    for place in range(8):
        x, y = cell % floor.width + _ACROSS[place], cell // floor.width + _DOWN[place]
        is_inside = 0 <= x < floor.width and 0 <= y < floor.height
        wall = y * floor.width + x if is_inside else len(floor.barred)
        while wall != _OPEN and parents[wall] != wall:
            if parents[wall] != _OPEN:
                parents[wall] = parents[parents[wall]]  # path halving
            wall = parents[wall]
        floor.around[place] = wall
        sides += wall == _OPEN and place % 2 == 0
        corners += wall == _OPEN and place % 2 == 1
    return sides, corners


@inlined
def _closes_loop(around: Ints) -> bool:
    """Whether one wall is met twice, with an open side between on both ways round."""
    open_sides = 0
    for side in range(0, 8, 2):
        open_sides |= (around[side] == _OPEN) << side
    for last in range(8):
        for first in range(last):
            between = (1 << last) - (1 << first)
            is_parted = open_sides & between and open_sides & ~between
            if is_parted and around[first] == around[last] != _OPEN:
                return True
    return False


@inlined
def _take(floor: Floor, cell: int) -> None:
    floor.parents[cell] = cell
    for wall in floor.around:
        if wall != _OPEN:
            floor.parents[wall] = cell
