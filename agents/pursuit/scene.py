"""A position as predators reason about it, laid out so that most questions are one look-up."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.agents.types.guesses import Guesses, GuessFormat
from adhoclab.sim.arrays import Bools, Floats, Ints, frozen, ints
from adhoclab.sim.compiled import inlined
from adhoclab.sim.grid import AGENT, EMPTY, Point
from adhoclab.sim.pursuit import rules
from adhoclab.sim.pursuit.rules import ACTIONS, MOVES, OFFSETS, Board, HiddenState
from adhoclab.sim.rng import Stream, below

FAR = 1 << 24
LEVELS = 3  # a step lengthens the best path through it by 0, 1 or 2
REACH = 5  # Q-learning tells gaps to the prey apart up to this size, on any board
OFFSET_COUNT = (2 * REACH + 1) ** 2
FORMAT = GuessFormat()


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


class PursuitScene(NamedTuple):
    board: Board
    atlas: Atlas
    present: Ints  # [seat]
    cells: Ints  # [seat]
    bearings: Ints  # [predator]
    hidden: HiddenState
    fringe: Fringe
    caught: Bools  # [1]
    team: Guesses  # [seat]
    stream: Stream
    scratch: Floats  # [action]

    def reset(self) -> None:
        rules.place(self.cells, self.hidden, self.present)
        take_stock(self)

    def scatter(self) -> None:
        """Each in turn goes to a uniform cell that is free."""
        occupant = self.hidden.occupant
        for cell in self.cells:
            occupant[cell] = EMPTY
        for seat in range(len(self.cells)):
            cell = below(self.stream, len(occupant))
            while occupant[cell] != EMPTY:
                cell = below(self.stream, len(occupant))
            self.cells[seat], occupant[cell] = cell, AGENT
        take_stock(self)

    def step(self, actions: Ints) -> float:
        task = self.team[0].task
        self.caught[0] = rules.step(self.board, self.cells, self.hidden, actions, task)
        _take_bearings(self)
        return 1.0 if self.caught[0] else 0.0

    def is_over(self) -> bool:
        return bool(self.caught[0])

    def fingerprint(self) -> int:
        """On a torus, only where the predators are from the prey matters."""
        key = 0
        for seat in range(len(self.bearings)):
            key = key << 16 | self.bearings[seat]
        return key

    def features(self, seat: int) -> int:
        """Its offset from the prey, and its teammate's or else the sides that they are nearest."""
        team = 0
        if len(self.bearings) == 2:
            team = _offset(self, 1 - seat)
        else:
            for other in range(len(self.bearings)):
                team |= (other != seat) << nearest_side(self, other, 0)[0]
        return team * OFFSET_COUNT + _offset(self, seat)

    def copy(self) -> "PursuitScene":
        own = {name: getattr(self, name).copy() for name in ("cells", "bearings", "caught", "team")}
        return self._replace(hidden=rules.make_hidden(self.board, self.cells, self.stream), **own)


def make_scene(board: Board, cells: Ints, stream: Stream) -> PursuitScene:
    grid, area = board.grid, len(board.grid.x)
    return PursuitScene(
        board=board,
        atlas=_atlas((grid.width, grid.height), tuple(map(tuple, board.posts[:, 0].tolist()))),
        present=cells,
        cells=cells.copy(),
        bearings=np.zeros(len(cells) - 1, np.int32),
        hidden=rules.make_hidden(board, cells, stream),
        fringe=Fringe(
            stacks=np.empty((LEVELS, MOVES * area), np.int32),
            heights=np.zeros(LEVELS, np.int32),
            closed=np.zeros(area, np.int64),
            searches=np.zeros(1, np.int64),
        ),
        caught=np.zeros(1, bool),
        team=np.zeros(len(cells), FORMAT.dtype),
        stream=stream,
        scratch=np.zeros(ACTIONS),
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
    to_side = np.where(ruled_out, FAR, sides[:, None]).min(axis=2)
    return Atlas(frozen(ints(to_post)), frozen(ints(to_side)))


@inlined
def _offset(scene: PursuitScene, seat: int) -> int:
    dx, dy = rules.gaps(scene.board.grid, prey_of(scene), scene.cells[seat])
    x, y = max(-REACH, min(dx, REACH)) + REACH, max(-REACH, min(dy, REACH)) + REACH
    return y * (2 * REACH + 1) + x


@inlined
def take_stock(scene: PursuitScene) -> None:
    task = scene.team[0].task
    scene.caught[0] = rules.is_caught(scene.board, scene.cells, scene.hidden.occupant, task)
    _take_bearings(scene)


@inlined
def _take_bearings(scene: PursuitScene) -> None:
    grid, prey = scene.board.grid, prey_of(scene)
    for seat in range(len(scene.bearings)):
        x, y = grid.x[scene.cells[seat]] - grid.x[prey], grid.y[scene.cells[seat]] - grid.y[prey]
        scene.bearings[seat] = wrap(y, grid.height) * grid.width + wrap(x, grid.width)


@inlined
def prey_of(scene: PursuitScene) -> int:
    return int(scene.cells[len(scene.bearings)])


@inlined
def is_taken(scene: PursuitScene, cell: int) -> bool:
    return bool(scene.hidden.occupant[cell] != EMPTY)


@inlined
def nearest_side(scene: PursuitScene, seat: int, ruled_out: int) -> tuple[int, int]:
    """Which side of the prey is nearest, outside a set of them given as bits, and how far."""
    entry = int(scene.atlas.to_side[scene.bearings[seat], ruled_out])
    return entry % MOVES, entry // MOVES


@inlined
def wrap(coordinate: int, side: int) -> int:
    return coordinate + side * (coordinate < 0) - side * (coordinate >= side)
