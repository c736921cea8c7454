"""A position of `lbf` as foragers reason about it, and the habits that tell them apart."""

from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numba import literal_unroll
from numpy.typing import NDArray

from adhoclab.agents.boards import Opening
from adhoclab.agents.limits import CHANCE, SWITCH, Limit, whole
from adhoclab.agents.types.guesses import Guess, Guesses, GuessFormat
from adhoclab.sim.arrays import Floats, Ints, Observations, frozen, ints
from adhoclab.sim.compiled import compiled, inlined, natural, read_only
from adhoclab.sim.frame import Setup
from adhoclab.sim.grid import EMPTY, Point
from adhoclab.sim.lbf import rules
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
    lay,
)
from adhoclab.sim.lbf.view import LbfView, observe
from adhoclab.sim.rng import Stream, pick

# Criteria: a forager wants the food for which one is least. Negated, it is reversed.
(
    NEAR,  # the distance from itself
    PARTNER,  # from the nearest other player
    CENTRE,  # from the players' centre
    START,  # from where it began
    MIDDLE,  # from the middle of the board
    BY_ROW,
    BY_COLUMN,
    BY_LEVEL,
    AT_RANDOM,
    ALONE,  # NEAR, among those that it can lift alone
    TOGETHER,  # CENTRE, among those that the team can lift
    SOONEST,  # how soon enough players could be there
    WANTED,  # SOONEST, counting on those that it knows to be heading there
    CROWDED,  # the distance from the nearest other food
    BY_ANGLE,  # the angle about the middle of the board
) = range(1, 16)
ANY_WAY, ROWS_FIRST, COLUMNS_FIRST, LONGER_FIRST = range(4)  # routes, where several are shortest
NEVER = 10_000  # waits, for one whose `reach` is this
HIDDEN = -100  # a habit that is drawn for each agent, from its prior

_CRITERION = Limit(
    lambda value: abs(value) in range(NEAR, BY_ANGLE + 1),
    f"a criterion from {NEAR} to {BY_ANGLE}, or one negated",
)
LIMITS = {
    "first": _CRITERION,
    "second": _CRITERION,
    "fickleness": CHANCE,
    "whims": CHANCE,
    "dawdling": CHANCE,
    "noise": CHANCE,
    "reach": whole(0, NEVER),
    "route": whole(ANY_WAY, LONGER_FIRST),
    "yielding": CHANCE,
    "pushiness": SWITCH,
    "tailing": SWITCH,
}

_SWEEPS = START, MIDDLE, BY_ROW, BY_COLUMN
_EITHER_WAY: dict[float, float] = {sign * sweep: 2 for sweep in _SWEEPS for sign in (1, -1)}
PRIORS: dict[str, dict[float, float]] = {  # the odds of each value
    "first": {NEAR: 9, PARTNER: 8, CENTRE: 4, SOONEST: 6, AT_RANDOM: 4, -NEAR: 3, -PARTNER: 1}
    | {ALONE: 1, BY_LEVEL: 1, -BY_LEVEL: 1, **_EITHER_WAY},
    "second": {NEAR: 8, PARTNER: 3, AT_RANDOM: 2, **_EITHER_WAY, BY_ROW: 6},
    "blend": {0.001: 7, 0.5: 1, 1: 2},
    "fickleness": {0: 5, 0.15: 1, 1: 4},
    "whims": {0.003: 6, 0.02: 2, 0.08: 2},
    "dawdling": {0.01: 6, 0.2: 2, 0.45: 2},
    "noise": {0.01: 7, 0.15: 2, 0.3: 1},
    "reach": {NEVER: 16, 1: 3, 3: 1},
    "route": {ANY_WAY: 3, ROWS_FIRST: 4, COLUMNS_FIRST: 1.5, LONGER_FIRST: 1.5},
    "yielding": {0.05: 1, 0.5: 1},
    "pushiness": {0: 9, 1: 1},
    "tailing": {0: 2, 1: 1},
}

# The same as arrays of [habit, value], for compiled code.
_HABITS = tuple(PRIORS)
_MOST = max(map(len, PRIORS.values()))
_VALUES = np.array(
    [np.pad(list(it), (0, _MOST - len(it)), "edge") for it in PRIORS.values()], float
)
_ODDS = np.array([np.pad(list(it.values()), (0, _MOST - len(it))) for it in PRIORS.values()])
_CHANCES = _ODDS / _ODDS.sum(axis=1, keepdims=True)


@inlined
def draw_habits(me: Guess, stream: Stream) -> None:
    habit = 0
    for name in literal_unroll(_HABITS):
        me[name] = _VALUES[habit, pick(stream, _CHANCES[habit])]
        habit += 1  # noqa: SIM113  (Numba cannot enumerate an unrolled loop)


def _at_quantile(habit: str, guesses: Guesses) -> Any:
    ends = np.cumsum(list(PRIORS[habit].values()))
    index = ends[:-1].searchsorted(guesses[f"{habit}_quantile"] * ends[-1], side="right")
    return np.array(list(PRIORS[habit]))[index]


class _Format(GuessFormat):
    def true(self, setup: Setup, seat: int, kind: int = 0) -> Guesses:
        """Most types ignore the quantiles, so a seat does not offer them to be scored."""
        truth: Any = setup.seats[seat]
        return self.make(kind, np.array([truth.quantiles]))


FORMAT = _Format(
    *(f"{habit}_quantile" for habit in PRIORS),
    **{habit: partial(_at_quantile, habit) for habit in PRIORS},
)


# The scene. A target is the cell of a food, row × width + column.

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
