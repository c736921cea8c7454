"""A position as predators reason about it, laid out so that most questions are one look-up."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.sim.arrays import Floats, Ints, ints
from adhoclab.sim.chance import Stream
from adhoclab.sim.compiled import inlined
from adhoclab.sim.grid import EMPTY, Point
from adhoclab.sim.pursuit import rules
from adhoclab.sim.pursuit.rules import ACTIONS, MOVES, OFFSETS, Board, Referee

FAR = 1 << 24
LEVELS = 3  # a step lengthens the best path through it by 0, 1 or 2


class Atlas(NamedTuple):
    """Distances by bearing, which is the cell that a predator would be on if the prey were on 0."""

    to_post: Ints  # [task, bearing, post]
    to_side: Ints  # [bearing, set of sides ruled out]: the least distance × MOVES + its side


class Fringe(NamedTuple):
    """Scratch for A*. The open cells are in a stack for each path length still to be tried."""

    stacks: Ints  # [length % LEVELS, place]: cell × MOVES + the first step of the way to it
    heights: Ints  # [length % LEVELS]
    closed: NDArray[np.int64]  # [cell]: the number of the last search that closed it
    searches: NDArray[np.int64]  # [1]


class Scene(NamedTuple):
    board: Board
    atlas: Atlas
    cells: Ints  # [seat]
    bearings: Ints  # [predator]
    referee: Referee
    chances: Floats  # [action]: those of the last predator that acted by chance
    fringe: Fringe


def make_scene(board: Board, cells: Ints, stream: Stream) -> Scene:
    grid, area = board.grid, len(board.grid.x)
    return Scene(
        board=board,
        atlas=_atlas((grid.width, grid.height), tuple(map(tuple, board.posts[:, 0].tolist()))),
        cells=cells.copy(),
        bearings=np.zeros(len(cells) - 1, np.int32),
        referee=rules.make_referee(board, cells, stream),
        chances=np.zeros(ACTIONS),
        fringe=Fringe(
            stacks=np.empty((LEVELS, MOVES * area), np.int32),
            heights=np.zeros(LEVELS, np.int32),
            closed=np.zeros(area, np.int64),
            searches=np.zeros(1, np.int64),
        ),
    )


@lru_cache(maxsize=8)
def _atlas(size: Point, posts: tuple[tuple[int, ...], ...]) -> Atlas:
    width, height = size
    y, x = np.divmod(np.arange(width * height)[:, None], width)

    def distances(to_x: Ints, to_y: Ints) -> Ints:
        dx, dy = (x - to_x) % width, (y - to_y) % height
        return ints(np.minimum(dx, width - dx) + np.minimum(dy, height - dy))

    to_post = [distances(cells % width, cells // width) for cells in ints(posts)]
    sides = distances(*ints(OFFSETS[:MOVES]).T) * MOVES + np.arange(MOVES)
    ruled_out = np.arange(1 << MOVES)[:, None] >> np.arange(MOVES) & 1
    return Atlas(ints(to_post), ints(np.where(ruled_out, FAR, sides[:, None]).min(axis=2)))


@inlined
def set_scene(scene: Scene, cells: Ints) -> None:
    rules.place(scene.cells, scene.referee, cells)
    take_bearings(scene)


@inlined
def take_bearings(scene: Scene) -> None:
    grid, prey = scene.board.grid, prey_of(scene)
    for seat in range(len(scene.bearings)):
        x, y = grid.x[scene.cells[seat]] - grid.x[prey], grid.y[scene.cells[seat]] - grid.y[prey]
        scene.bearings[seat] = wrap(y, grid.height) * grid.width + wrap(x, grid.width)


@inlined
def prey_of(scene: Scene) -> int:
    return int(scene.cells[len(scene.bearings)])


@inlined
def is_taken(scene: Scene, cell: int) -> bool:
    return bool(scene.referee.occupant[cell] != EMPTY)


@inlined
def nearest_side(scene: Scene, seat: int, ruled_out: int) -> tuple[int, int]:
    """Which side of the prey is nearest, outside a set of them given as bits, and how far."""
    entry = int(scene.atlas.to_side[scene.bearings[seat], ruled_out])
    return entry % MOVES, entry // MOVES


@inlined
def wrap(coordinate: int, side: int) -> int:
    return coordinate + side * (coordinate < 0) - side * (coordinate >= side)
