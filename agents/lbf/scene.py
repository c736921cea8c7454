"""A position as foragers reason about it. A target is the cell of a food, row × width + column."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.agents.boards import Opening
from adhoclab.agents.lbf.habits import FORMAT, draw_habits
from adhoclab.agents.types.guesses import Guesses
from adhoclab.sim.arrays import Floats, Ints, Observations, frozen, ints
from adhoclab.sim.compiled import compiled, inlined, natural, read_only
from adhoclab.sim.grid import EMPTY, Point
from adhoclab.sim.lbf import rules
from adhoclab.sim.lbf.generator import lay
from adhoclab.sim.lbf.observation import observe
from adhoclab.sim.lbf.rules import (
    ACTIONS,
    COLUMN,
    DOWN,
    LEVEL,
    LOAD,
    NORTH,
    RIGHT,
    ROW,
    STRIDE,
    State,
)
from adhoclab.sim.lbf.view import LbfView
from adhoclab.sim.rng import Stream

FAR = 1 << 20
SIDES = 4  # of a food; side s is where the move NORTH + s would lead from it
FEATURES = 4096
_HASH = 1_000_003


class Workspace(NamedTuple):
    """What only a batched board needs."""

    coop: bool
    sight: int  # or 0 for the whole board
    queue: Ints  # [cell]: scratch


class LbfScene(NamedTuple):
    players: Ints  # [seat, triple], at present; `state` has them as they are imagined
    foods: Ints  # [food, triple], likewise
    paths: Ints  # [food, row, column, side]: steps to there, round the foods of the present
    laid: NDArray[np.int64]  # [1]: the levels of all the foods that there were
    horizon: int  # steps from the present to the limit
    is_whole: bool  # whether no food can lie unseen
    state: State
    left: Ints  # [1]: the levels still on the board
    steps_left: Ints  # [1]
    rewards: Floats  # [seat]
    team: Guesses  # [seat]
    stream: Stream
    scratch: Floats  # [action]

    def reset(self) -> None:
        self.left[0], self.steps_left[0] = 0, self.horizon
        for seat in range(len(self.players)):
            self.state.players[seat, ROW] = self.players[seat, ROW]
            self.state.players[seat, COLUMN] = self.players[seat, COLUMN]
        for food in range(len(self.foods)):
            self.state.foods[food, LEVEL] = self.foods[food, LEVEL]
            self.state.field[self.foods[food, ROW], self.foods[food, COLUMN]] = food
            self.left[0] += self.foods[food, LEVEL]

    def step(self, actions: Ints) -> float:
        collected = rules.step(self.state, actions, self.laid[0], self.rewards)
        self.left[0] -= collected
        self.steps_left[0] -= 1
        return float(collected / self.laid[0]) if collected else 0.0

    def is_over(self) -> bool:
        return bool(self.steps_left[0] <= 0 or (self.left[0] == 0 and self.is_whole))

    def fingerprint(self) -> int:
        key, width = int(self.left[0]), self.state.field.shape[1]
        for seat in range(len(self.players)):
            key = (key * _HASH + rules.cell_of(self.state.players, seat, width)) % (1 << 40)
        return key

    def features(self, seat: int) -> int:
        """Its offset from the food that is nearest the team, and how far the others are from it."""
        players, foods, least, row = self.state.players, self.state.foods, FAR, 0
        for food in range(len(foods)):
            total = 0
            for other in range(len(players)):
                total += rules.distance(players, other, foods, food) * (players[other, LEVEL] > 0)
            if foods[food, LEVEL] and total < least:
                least, row = total, min(total - rules.distance(players, seat, foods, food), 15)
                for axis in (ROW, COLUMN):
                    row = 16 * row + 8 + max(-7, min(foods[food, axis] - players[seat, axis], 7))
        return max(row, 0)

    def draw(self, workspace: Workspace, seats: Ints) -> None:
        self.laid[0] = lay(self.state, workspace.coop, self.stream)
        if len(self.paths):  # or else nobody is played by a type
            for seat in range(len(self.team)):
                draw_habits(self.team[seat], self.stream)

    def prepare(self, workspace: Workspace, seats: Ints) -> None:
        flood(self.state.field, read_only(self.foods), self.paths, workspace.queue)

    def refresh(self, workspace: Workspace, reward: float) -> None:
        if reward:
            for food in range(len(self.foods)):
                if not self.foods[food, LEVEL]:
                    _open_cell(self.state.field, self.foods, food, self.paths, workspace.queue)

    def is_finished(self) -> bool:
        return bool(self.left[0] == 0)

    def observe(
        self, workspace: Workspace, seats: Ints, actions: Ints, tasks: Floats, out: Observations
    ) -> None:
        observe(read_only(self.players), read_only(self.foods), workspace.sight, seats, out)

    def copy(self) -> "LbfScene":
        own = {name: getattr(self, name).copy() for name in ("left", "steps_left", "team")}
        return self._replace(state=State(*(part.copy() for part in self.state)), **own)


def make_scene(view: LbfView, stream: Stream) -> LbfScene:
    seats = len(view.players)
    return LbfScene(
        players=view.players,
        foods=view.foods,
        paths=_paths(view.size, view.foods.tobytes()),
        laid=np.array([max(view.laid, 1)], np.int64),
        horizon=view.steps_left,
        is_whole=not view.unexplored.any(),
        state=rules.make_state(view.size, view.players, view.foods),
        left=ints([view.foods[:, LEVEL].sum()]),
        steps_left=ints([view.steps_left]),
        rewards=np.zeros(seats),
        team=np.zeros(seats, FORMAT.dtype),
        stream=stream,
        scratch=np.zeros(ACTIONS),
    )


def make_board(opening: Opening) -> tuple[LbfScene, Workspace]:
    setup, seats = opening.setup, len(opening.seats)
    state = rules.opening(setup)
    routed_foods = len(state.foods) if opening.has_types else 0
    scene = LbfScene(
        players=state.players,
        foods=state.foods,
        paths=np.zeros((routed_foods, *state.field.shape, SIDES), np.int32),
        laid=np.array([state.foods[:, LEVEL].sum()], np.int64),
        horizon=setup.max_steps,
        is_whole=True,
        state=state,
        left=np.zeros(1, np.int32),
        steps_left=np.zeros(1, np.int32),
        rewards=np.zeros(seats),
        team=opening.team(FORMAT) if opening.has_types else np.zeros(seats, FORMAT.dtype),
        stream=opening.stream,
        scratch=np.zeros(ACTIONS),
    )
    queue = np.zeros(state.field.size if opening.has_types else 0, np.int32)
    return scene, Workspace(opening.world.coop, setup.sight if setup.is_foggy else 0, queue)


@lru_cache(maxsize=4)
def _paths(size: Point, triples: bytes) -> Ints:
    foods = np.frombuffer(triples, np.int32).reshape(-1, 3)
    field = rules.make_state(size, foods, foods).field
    paths = np.empty((len(foods), *field.shape, SIDES), np.int32)
    flood(field, foods, paths, np.empty(field.size, np.int32))
    return frozen(paths)


@compiled
def flood(field: Ints, foods: Ints, paths: Ints, queue: Ints) -> None:
    """Fill `paths`, for as many foods as it has rows."""
    for food in range(len(paths)):
        for row in range(field.shape[0]):
            for column in range(field.shape[1]):
                for side in range(SIDES):
                    paths[food, row, column, side] = FAR
        for side in range(SIDES):
            row = foods[food, ROW] + DOWN[NORTH + side]
            column = foods[food, COLUMN] + RIGHT[NORTH + side]
            paths[food, row, column, side] = 0
            _spread(field, paths[food], side, row, column, queue)


@inlined
def _open_cell(field: Ints, foods: Ints, gone: int, paths: Ints, queue: Ints) -> None:
    """Take the short cuts through the cell of a food that has gone."""
    row, column = natural(foods[gone, ROW]), natural(foods[gone, COLUMN])
    for food in range(len(paths)):
        for side in range(SIDES if foods[food, LEVEL] else 0):
            _spread(field, paths[food], side, row, column, queue)


@inlined
def _spread(field: Ints, steps: Ints, side: int, row: int, column: int, queue: Ints) -> None:
    """Breadth-first from a cell, lowering steps. A food may go, so a path can start on one."""
    queue[0], head, tail = row * STRIDE + column, 0, 1
    while head < tail:
        (row, column), head = divmod(natural(queue[head]), STRIDE), head + 1
        further = steps[row, column, side] + 1
        for move in range(NORTH, LOAD):
            y, x = row + DOWN[move], column + RIGHT[move]
            if rules.is_inside(field, y, x) and steps[y, x, side] > further:
                steps[y, x, side] = further
                if field[y, x] == EMPTY:
                    queue[tail], tail = y * STRIDE + x, tail + 1
