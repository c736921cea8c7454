"""The geometry of a torus, worked out once, so that each question is a look-up.

A cell's bearing from another is the cell that it would be on if the other were on 0.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.sim.arrays import Ints, frozen, ints
from adhoclab.sim.compiled import inlined, natural
from adhoclab.sim.grid import Point
from adhoclab.sim.pursuit.rules import EAST, MOVES, NORTH, OFFSETS, SOUTH, WEST, shorter_way

FAR = 1 << 24

Gap = Any  # a record of the way from one cell to another, with these fields:
_GAP = [
    *(("dx", np.int16), ("dy", np.int16), ("distance", np.int16)),  # the shorter way round
    *(("along_x", np.int8), ("along_y", np.int8)),  # the move that closes each
    *(("longer", np.int16), ("shorter", np.int16)),  # the same two, with y the longer on a tie
    ("bearing", np.int32),
]


class Atlas(NamedTuple):
    codes: Ints  # [cell]: its number on a board twice as wide, where differences don't wrap
    gaps: NDArray[Any]  # [difference of codes + `middle`]
    middle: int
    to_post: Ints  # [task, bearing, post]: the distance
    to_side: Ints  # [bearing, set of sides ruled out]: the least distance × MOVES + its side
    rings: Ints  # bearings, in order of distance
    ring_starts: Ints  # [distance]: the first of those


@lru_cache(maxsize=8)
def make_atlas(size: Point, posts: tuple[tuple[int, ...], ...]) -> Atlas:
    """`posts` are each task's, as bearings from the prey."""
    width, height = size
    y, x = np.divmod(np.arange(width * height), width)
    codes, gaps, middle = y * 2 * width + x, _gaps(size), height * 2 * width + width

    def distances(bearings: Any) -> Ints:
        return ints(gaps["distance"][codes[bearings] - codes[:, None] + middle])

    beside = [dy % height * width + dx % width for dx, dy in OFFSETS[:MOVES]]
    sides = distances(beside) * MOVES + np.arange(MOVES)
    ruled_out = np.arange(1 << MOVES)[:, None] >> np.arange(MOVES) & 1
    radii = distances([0]).ravel()
    return Atlas(
        codes=frozen(ints(codes)),
        gaps=frozen(gaps),
        middle=middle,
        to_post=frozen(ints([distances(list(task)) for task in posts])),
        to_side=frozen(ints(np.where(ruled_out, FAR, sides[:, None]).min(axis=2))),
        rings=frozen(ints(radii.argsort(kind="stable"))),
        ring_starts=frozen(ints([0, *np.bincount(radii).cumsum()])),
    )


def _gaps(size: Point) -> NDArray[Any]:
    width, height = size
    row, column = np.divmod(np.arange(4 * width * height), 2 * width)
    x, y = column % width, row % height
    dx, dy = shorter_way(x, width), shorter_way(y, height)  # type: ignore[arg-type]
    along = np.where(dx > 0, EAST, WEST), np.where(dy > 0, SOUTH, NORTH)
    by_length = np.where(abs(dx) > abs(dy), along, along[::-1])
    fields: Any = dx, dy, abs(dx) + abs(dy), *along, *by_length, y * width + x
    return np.asarray(np.rec.fromarrays(fields, np.dtype(_GAP, align=True)))


@inlined
def gap(atlas: Atlas, origin: int, goal: int) -> Gap:
    difference = atlas.codes[natural(goal)] - atlas.codes[natural(origin)]
    return atlas.gaps[natural(difference + atlas.middle)]


@inlined
def at_bearing(atlas: Atlas, origin: int, bearing: int) -> int:
    total = atlas.codes[natural(origin)] + atlas.codes[natural(bearing)]
    return natural(atlas.gaps[natural(total)].bearing)
