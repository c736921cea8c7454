"""Tabular Q-learning. It needs thousands of episodes, so it is compiled."""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.pursuit.behaviours import KINDS, RANDOM
from adhoclab.agents.pursuit.imagination import Chase, imagine, play_step, scatter
from adhoclab.agents.pursuit.options import PursuerOptions
from adhoclab.agents.pursuit.scene import Scene, nearest_side, prey_of, set_scene
from adhoclab.agents.pursuit.teammates import Truth
from adhoclab.sim.arrays import Fields, Floats, Ints, ints
from adhoclab.sim.chance import Stream, below, stream_from, uniform
from adhoclab.sim.compiled import compiled, inlined
from adhoclab.sim.policy import Briefing, Policy, Transition
from adhoclab.sim.pursuit.rules import ACTIONS, gaps
from adhoclab.sim.pursuit.view import PursuitView

REACH = 5  # a gap to the prey is told apart up to this size, so any board has the same table
_OFFSETS = (2 * REACH + 1) ** 2
_EPISODES_A_CALL = 50  # compiled code does not hear Ctrl-C


class Table(NamedTuple):
    values: Floats  # [state, action]
    exploration: float  # ε
    rate: float  # α
    discount: float  # γ
    stream: Stream


class QLearner(Policy[PursuitView]):
    """Practises with its team first. The truth only sets up those games: it learns from reward."""

    informed = True

    def __init__(self, briefing: Briefing[PursuerOptions], truth: Truth) -> None:
        super().__init__(briefing)
        self.setup = truth.setup
        self.shown = np.zeros(ACTIONS)  # the values behind its last action

    def start(self, view: PursuitView) -> None:
        options = self.briefing.options
        practice = options.q_learning
        rates = float(practice.exploration), float(practice.rate), float(practice.discount)
        values = np.zeros((_OFFSETS * _OFFSETS, ACTIONS))
        self.table = Table(values, *rates, stream_from(self.rng))
        self.games = self._games(view)
        for played in range(0, options.training_episodes, _EPISODES_A_CALL):
            count = min(_EPISODES_A_CALL, options.training_episodes - played)
            train(self.table, self.games, count, self.setup.max_steps)
        self.table = self.table._replace(exploration=0.0)
        self.state = state_at(self.games.scene, view.cells, self.seat)

    def _games(self, view: PursuitView) -> Chase:
        names = [seat.policy for seat in self.setup.seats]
        kinds = [KINDS.index(name) if name in KINDS else RANDOM for name in names]
        models = ints([(kind, self.setup.task) for kind in kinds])
        games = imagine(view, self.seat, RANDOM, models, self.table.stream)
        games.belief[:] = np.eye(len(models))
        return games

    def act(self, view: PursuitView) -> int:
        self.shown = self.table.values[self.state].copy()
        return choose(self.table, self.state)

    def observe(self, transition: Transition[PursuitView]) -> None:
        before = self.state
        self.state = state_at(self.games.scene, transition.after.cells, self.seat)
        action, caught = int(transition.actions[self.seat]), bool(transition.reward)
        learn(self.table, before, action, caught, self.state)

    def mind(self) -> Fields:
        return {"values": self.shown}


@compiled
def train(table: Table, games: Chase, episodes: int, max_steps: int) -> None:
    for _ in range(episodes):
        scatter(games)
        state = _state(games.scene, games.seat)
        for _ in range(max_steps):
            if games.caught[0]:
                break
            action = choose(table, state)
            caught = play_step(games, action)
            after = _state(games.scene, games.seat)
            learn(table, state, action, caught, after)
            state = after


@compiled
def choose(table: Table, state: int) -> int:
    """ε-greedy, with ties broken uniformly."""
    if uniform(table.stream) < table.exploration:
        return below(table.stream, ACTIONS)
    highest, ties = _highest(table, state), 0
    for action in range(ACTIONS):
        ties += table.values[state, action] == highest
    skip, best = below(table.stream, ties), 0
    for action in range(ACTIONS - 1):
        skip -= table.values[state, action] == highest
        best += skip >= 0
    return best


@compiled
def learn(table: Table, state: int, action: int, caught: bool, after: int) -> None:
    target = 1.0 if caught else table.discount * _highest(table, after)
    table.values[state, action] += table.rate * (target - table.values[state, action])


@inlined
def _highest(table: Table, state: int) -> float:
    highest = 0.0
    for action in range(ACTIONS):
        highest = max(highest, table.values[state, action])
    return highest


@compiled
def state_at(scene: Scene, cells: Ints, seat: int) -> int:
    set_scene(scene, cells)
    return _state(scene, seat)


@inlined
def _state(scene: Scene, seat: int) -> int:
    """Its offset from the prey, and its teammate's; or, of three, the sides they are nearest."""
    team = 0
    if len(scene.bearings) == 2:
        team = _offset(scene, 1 - seat)
    else:
        for other in range(len(scene.bearings)):
            team |= (other != seat) << nearest_side(scene, other, 0)[0]
    return team * _OFFSETS + _offset(scene, seat)


@inlined
def _offset(scene: Scene, seat: int) -> int:
    dx, dy = gaps(scene.board.grid, prey_of(scene), scene.cells[seat])
    x, y = max(-REACH, min(dx, REACH)) + REACH, max(-REACH, min(dy, REACH)) + REACH
    return y * (2 * REACH + 1) + x
