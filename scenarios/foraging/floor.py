"""A floor that stays in one piece as cells are taken from it."""

from collections.abc import Iterable

import numpy as np
from networkx.utils import UnionFind

from adhoclab.scenarios.drawing import Point
from adhoclab.sim.arrays import Bools, Ints, ints

# Clockwise from the north, so that sides are at even places and corners at odd ones.
_AROUND = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
_BORDER = (-1, -1)


def floor_of(size: Point, walls: Iterable[Point]) -> Bools:
    """[y, x]: whether a cell is free of walls."""
    floor = np.ones(size[::-1], bool)
    for x, y in walls:
        floor[y, x] = False
    return floor


def rooms_of(floor: Bools) -> Ints:
    """[y, x]: a number for each connected part of the floor, from 1. Walls have 0."""
    from scipy.ndimage import label

    return ints(label(floor)[0])


class Floor:
    """A cell cuts the floor in two exactly when it closes a loop of walls.

    So each test looks only at eight neighbours, where a search would cross the whole board.
    """

    def __init__(self, size: Point, walls: Iterable[Point] = ()) -> None:
        self.width, self.height = size
        self.taken: set[Point] = set()
        self._walls = UnionFind()  # cells that touch, if only at a corner, are one wall
        for point in walls:
            self._take(point, self._walls_around(point))

    def open_sides(self, point: Point) -> list[Point]:
        x, y = point
        sides = ((x + dx, y + dy) for dx, dy in _AROUND[::2])
        return [side for side in sides if self._wall_at(side) is None]

    def is_clear_around(self, point: Point) -> bool:
        return not any(self._walls_around(point))

    def take(self, point: Point) -> bool:
        """Take a cell, unless that would cut the floor in two."""
        around = self._walls_around(point)
        # Going round the cell, each open side ends one stretch of wall and starts the next.
        starts = [place for place in range(0, 8, 2) if around[place] is None]
        twice = around * 2
        ends = [*starts[1:], *(start + 8 for start in starts[:1])]
        stretches = [
            next(filter(None, twice[a:b]), None) for a, b in zip(starts, ends, strict=True)
        ]
        met = list(filter(None, stretches))
        if len(set(met)) < len(met):
            return False
        self._take(point, around)
        return True

    def _take(self, point: Point, around: list[Point | None]) -> None:
        self.taken.add(point)
        if walls := set(filter(None, around)):
            self._walls.union(point, *walls)

    def _walls_around(self, point: Point) -> list[Point | None]:
        x, y = point
        return [self._wall_at((x + dx, y + dy)) for dx, dy in _AROUND]

    def _wall_at(self, point: Point) -> Point | None:
        """The cell that stands for the whole wall, or None on open floor."""
        if point not in self.taken:
            if 0 <= point[0] < self.width and 0 <= point[1] < self.height:
                return None
            point = _BORDER
        wall: Point = self._walls[point]
        return wall
