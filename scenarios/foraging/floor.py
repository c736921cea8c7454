"""The floor of a board, and its connected parts."""

from collections.abc import Iterable

import numpy as np

from adhoclab.scenarios.drawing import Point
from adhoclab.sim.arrays import Bools, Ints, ints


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
