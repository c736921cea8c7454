"""A position as predators reason about it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.agents.boards import Opening
from adhoclab.agents.pursuit.atlas import Atlas, gap, make_atlas
from adhoclab.agents.types.guesses import Guesses, GuessFormat
from adhoclab.sim.arrays import Bools, Floats, Ints, Observations
from adhoclab.sim.compiled import inlined, natural
from adhoclab.sim.grid import AGENT, EMPTY, beside
from adhoclab.sim.pursuit import rules
from adhoclab.sim.pursuit.observation import observe
from adhoclab.sim.pursuit.rules import ACTIONS, MOVES, Board, HiddenState
from adhoclab.sim.rng import Stream, below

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
        rules.place(self.cells, self.hidden, self.present)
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
        self.caught[0] = rules.step(self.board, self.cells, self.hidden, actions, task)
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
        return self._replace(hidden=rules.make_hidden(self.board, self.cells, self.stream), **own)


def make_scene(board: Board, cells: Ints, stream: Stream) -> PursuitScene:
    area, size = len(board.grid.x), (board.grid.width, board.grid.height)
    return PursuitScene(
        board=board,
        atlas=make_atlas(size, tuple(map(tuple, board.posts[:, 0].tolist()))),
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


def make_board(opening: Opening) -> tuple[PursuitScene, None]:
    setup = opening.setup
    board = rules.make_board(setup.size, setup.tasks)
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
    scene.caught[0] = rules.is_caught(scene.board, scene.cells, scene.hidden.occupant, task)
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
