"""A position of pursuit as predators reason about it, and their ways to get about in it."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.agents.boards import Opening
from adhoclab.agents.types.compiled import BY_CHANCE
from adhoclab.agents.types.guesses import Guesses, GuessFormat
from adhoclab.sim import pursuit
from adhoclab.sim.arrays import Bools, Floats, Ints, Observations, frozen, ints
from adhoclab.sim.compiled import inlined, natural
from adhoclab.sim.grid import AGENT, EMPTY, Point, beside
from adhoclab.sim.pursuit import (
    ACTIONS,
    EAST,
    MOVES,
    NORTH,
    OFFSETS,
    SOUTH,
    WEST,
    Board,
    HiddenState,
    observe,
    shorter_way,
)
from adhoclab.sim.rng import Stream, below

# The geometry of a torus is worked out once, so that each question is a look-up. A cell's bearing
# from another is the cell that it would be on if the other were on 0.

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


# The scene, which the search, the types and the batched boards share.

LEVELS = 3  # a step lengthens the best path through it by 0, 1 or 2
REACH = 5  # Q-learning tells gaps to the prey apart up to this size, on any board
OFFSET_COUNT = (2 * REACH + 1) ** 2
_HASH = 65_537  # more than any board's cells, so that four predators' bearings never collide
FORMAT = GuessFormat()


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
    bearings: Ints  # [predator]: from the prey
    hidden: HiddenState
    fringe: Fringe
    caught: Bools  # [1]
    team: Guesses  # [seat]
    stream: Stream
    scratch: Floats  # [action]

    def reset(self) -> None:
        pursuit.place(self.cells, self.hidden, self.present)
        _take_stock(self)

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
        _take_stock(self)

    def step(self, actions: Ints) -> float:
        task = self.team[0].task
        self.caught[0] = pursuit.step(self.board, self.cells, self.hidden, actions, task)
        _take_bearings(self)
        return 1.0 if self.caught[0] else 0.0

    def is_over(self) -> bool:
        return bool(self.caught[0])

    def fingerprint(self) -> int:
        """On a torus, only where the predators are from the prey matters."""
        key = 0
        for seat in range(len(self.bearings)):
            key = key * _HASH + self.bearings[seat]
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

    def observe(
        self, workspace: None, seats: Ints, actions: Ints, tasks: Floats, out: Observations
    ) -> None:
        observe(self.board.grid, self.cells, actions, seats, tasks, out)

    def copy(self) -> "PursuitScene":
        own = {name: getattr(self, name).copy() for name in ("cells", "bearings", "caught", "team")}
        return self._replace(hidden=pursuit.make_hidden(self.board, self.cells, self.stream), **own)


def make_scene(board: Board, cells: Ints, stream: Stream) -> PursuitScene:
    area, size = len(board.grid.x), (board.grid.width, board.grid.height)
    return PursuitScene(
        board=board,
        atlas=make_atlas(size, tuple(map(tuple, board.posts[:, 0].tolist()))),
        present=cells,
        cells=cells.copy(),
        bearings=np.zeros(len(cells) - 1, np.int32),
        hidden=pursuit.make_hidden(board, cells, stream),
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


def make_board(opening: Opening) -> tuple[PursuitScene, None]:
    setup = opening.setup
    board = pursuit.make_board(setup.size, setup.tasks)
    cells = board.grid.cells(seat.position for seat in setup.seats)
    scene = make_scene(board, cells, opening.rules_stream())
    return scene._replace(cells=cells, team=opening.team(FORMAT), stream=opening.stream), None


@inlined
def _offset(scene: PursuitScene, seat: int) -> int:
    way = gap(scene.atlas, prey_of(scene), scene.cells[seat])
    x, y = max(-REACH, min(way.dx, REACH)) + REACH, max(-REACH, min(way.dy, REACH)) + REACH
    return int(y * (2 * REACH + 1) + x)


@inlined
def _take_stock(scene: PursuitScene) -> None:
    task = scene.team[0].task
    scene.caught[0] = pursuit.is_caught(scene.board, scene.cells, scene.hidden.occupant, task)
    _take_bearings(scene)


@inlined
def _take_bearings(scene: PursuitScene) -> None:
    prey = prey_of(scene)
    for seat in range(len(scene.bearings)):
        scene.bearings[seat] = gap(scene.atlas, prey, scene.cells[seat]).bearing


@inlined
def prey_of(scene: PursuitScene) -> int:
    return natural(scene.cells[natural(len(scene.bearings))])


@inlined
def is_taken(scene: PursuitScene, cell: int) -> bool:
    return bool(scene.hidden.occupant[natural(cell)] != EMPTY)


@inlined
def is_blocked(scene: PursuitScene, cell: int, move: int) -> bool:
    return is_taken(scene, beside(scene.board.grid, cell, move))


@inlined
def nearest_side(scene: PursuitScene, seat: int, ruled_out: int) -> tuple[int, int]:
    """Which side of the prey is nearest, outside a set of them given as bits, and how far."""
    entry = natural(scene.atlas.to_side[natural(scene.bearings[seat]), natural(ruled_out)])
    return entry % MOVES, entry // MOVES


# Ways to get to a cell. Each gives a first step, or NO_WAY.

NO_WAY = BY_CHANCE  # so the predator acts uniformly


@inlined
def straight_for(scene: PursuitScene, origin: int, goal: int) -> int:
    """Along the longer axis, or along the other if that is blocked and it has a gap to close."""
    way = gap(scene.atlas, origin, goal)
    is_open = (way.dx * way.dy != 0) & (not is_blocked(scene, origin, way.shorter))
    otherwise = way.shorter if is_open else NO_WAY
    return int(otherwise if is_blocked(scene, origin, way.longer) else way.longer)


@inlined
def shortest_path(scene: PursuitScene, origin: int, goal: int) -> int:
    """The first step of a shortest path. Everyone is an obstacle, except someone on the goal.

    One of the two paths that turn only once is nearly always free, which spares a search.
    """
    way = gap(scene.atlas, origin, goal)
    dx, dy = way.dx, way.dy
    x_first_blocked = y_first_blocked = False
    for cell in scene.cells:
        other = gap(scene.atlas, origin, cell)
        x, y = other.dx, other.dy
        between = (x * (dx - x) >= 0) & (y * (dy - y) >= 0) & (cell != origin) & (cell != goal)
        x_first_blocked |= between & ((y == 0) | (x == dx))
        y_first_blocked |= between & ((x == 0) | (y == dy))
    if x_first_blocked & y_first_blocked:
        return _a_star(scene, origin, goal)
    return int(way.along_x if (dx != 0) & (not x_first_blocked) else way.along_y)


@inlined
def _a_star(scene: PursuitScene, origin: int, goal: int) -> int:
    fringe = scene.fringe
    fringe.searches[0] += 1
    search = fringe.searches[0]
    for cell in scene.cells:
        fringe.closed[natural(cell)] = search
    fringe.closed[goal] = 0
    for level in range(LEVELS):
        fringe.heights[level] = 0
    level, waiting = 0, _open_around(scene, origin, NO_WAY, goal, 0)
    while waiting:
        while not fringe.heights[level]:
            level = natural(level + 1) % LEVELS
        waiting -= 1
        fringe.heights[level] -= 1
        entry = natural(fringe.stacks[level, natural(fringe.heights[level])])
        cell, first = entry // MOVES, entry % MOVES
        if cell == goal:
            return first
        if fringe.closed[cell] != search:
            fringe.closed[cell] = search
            waiting += _open_around(scene, cell, first, goal, level)
    return NO_WAY


@inlined
def _open_around(scene: PursuitScene, cell: int, first: int, goal: int, level: int) -> int:
    """Stack a cell's neighbours, so that the lowest action comes off first, and count them."""
    atlas, fringe = scene.atlas, scene.fringe
    opened, left = 0, gap(atlas, cell, goal).distance
    for move in range(MOVES - 1, -1, -1):
        neighbour = beside(scene.board.grid, cell, move)
        stack = level + 1 + gap(atlas, neighbour, goal).distance - left
        stack = natural(stack - LEVELS * (stack >= LEVELS))
        entry = neighbour * MOVES + (move if first == NO_WAY else first)
        # A closed cell is written too, and overwritten by the next: that is quicker than a branch.
        is_open = fringe.closed[neighbour] != fringe.searches[0]
        fringe.stacks[stack, natural(fringe.heights[stack])] = entry
        fringe.heights[stack] += is_open
        opened += is_open
    return opened
