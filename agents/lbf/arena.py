"""One board of `lbf`, among many that are played at once."""

from typing import NamedTuple

import numpy as np
from numba import literal_unroll
from numpy.typing import NDArray

from adhoclab.agents.lbf.habits import PRIORS
from adhoclab.agents.lbf.scene import SIDES, LbfScene, flood, open_cell
from adhoclab.agents.types.guesses import Guess, Guesses
from adhoclab.sim.arrays import Floats, Ints, Observations
from adhoclab.sim.compiled import inlined, natural, read_only
from adhoclab.sim.lbf import rules
from adhoclab.sim.lbf.generator import lay
from adhoclab.sim.lbf.observation import observe
from adhoclab.sim.lbf.rules import ACTIONS, LEVEL, State
from adhoclab.sim.lbf.setup import LbfSetup
from adhoclab.sim.rng import Stream, pick

_HABITS = tuple(PRIORS)
_MOST = max(map(len, PRIORS.values()))
_VALUES = np.array(
    [np.pad(list(it), (0, _MOST - len(it)), "edge") for it in PRIORS.values()], float
)
_ODDS = np.array([np.pad(list(it.values()), (0, _MOST - len(it))) for it in PRIORS.values()])
_CHANCES = _ODDS / _ODDS.sum(axis=1, keepdims=True)  # [habit, value]


class LbfArena(NamedTuple):
    state: State
    laid: NDArray[np.int64]  # [1]
    left: Ints  # [1]
    steps_left: Ints  # [1]
    rewards: Floats  # [seat]
    team: Guesses  # [seat]
    stream: Stream
    scratch: Floats  # [action]
    paths: Ints  # [food, row, column, side]; empty if nobody walks by them
    queue: Ints  # [cell]: scratch
    coop: bool
    sight: int
    max_steps: int

    def draw(self, seats: Ints) -> None:
        lay(self.state, self.coop, self.stream)
        for seat in range(len(self.team) if len(self.paths) else 0):
            _draw_habits(self.team[seat], self.stream)

    def prepare(self, seats: Ints) -> None:
        foods, laid = self.state.foods, 0
        for food in range(len(foods)):
            laid += foods[food, LEVEL]
        self.laid[0], self.left[0], self.steps_left[0] = laid, laid, self.max_steps
        flood(self.state.field, read_only(foods), self.paths, self.queue)

    def scene_of(self) -> LbfScene:
        return LbfScene(
            players=read_only(self.state.players),
            foods=read_only(self.state.foods),
            paths=read_only(self.paths),
            laid=self.laid[0],
            horizon=natural(self.steps_left[0]),
            is_whole=True,
            state=self.state,
            left=self.left,
            steps_left=self.steps_left,
            rewards=self.rewards,
            team=self.team,
            stream=self.stream,
            scratch=self.scratch,
        )

    def play(self, actions: Ints) -> float:
        collected = rules.step(self.state, actions, self.laid[0], self.rewards)
        self.steps_left[0] -= 1
        if not collected:
            return 0.0
        self.left[0] -= collected
        foods = self.state.foods
        for food in range(len(self.paths)):
            if not foods[food, LEVEL]:
                open_cell(self.state.field, foods, food, self.paths, self.queue)
        return float(collected / self.laid[0])

    def is_finished(self) -> bool:
        return bool(self.left[0] == 0)

    def observe(self, seats: Ints, actions: Ints, out: Observations) -> None:
        observe(read_only(self.state.players), read_only(self.state.foods), self.sight, seats, out)


def make_arena(
    setup: LbfSetup, team: Guesses, stream: Stream, coop: bool, has_walkers: bool
) -> LbfArena:
    state, seats = rules.opening(setup), len(setup.seats)
    return LbfArena(
        state=state,
        laid=np.zeros(1, np.int64),
        left=np.zeros(1, np.int32),
        steps_left=np.zeros(1, np.int32),
        rewards=np.zeros(seats),
        team=team,
        stream=stream,
        scratch=np.zeros(ACTIONS),
        paths=np.zeros((len(setup.items) * has_walkers, *state.field.shape, SIDES), np.int32),
        queue=np.zeros(state.field.size * has_walkers, np.int32),
        coop=coop,
        sight=setup.sight if setup.is_foggy else 0,
        max_steps=setup.max_steps,
    )


@inlined
def _draw_habits(me: Guess, stream: Stream) -> None:
    habit = 0
    for name in literal_unroll(_HABITS):
        me[name] = _VALUES[habit, pick(stream, _CHANCES[habit])]
        habit += 1  # noqa: SIM113  (Numba cannot enumerate an unrolled loop)
