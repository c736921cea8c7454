"""Tabular Q-learning, in any world that can number its states."""

from collections import defaultdict
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.estimators.bounds import Oracle
from adhoclab.agents.search import advance, begin, is_over
from adhoclab.agents.types.compiled import Scene, features, reset, scatter
from adhoclab.agents.types.simulator import Imagination
from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.compiled import compiled, inlined
from adhoclab.sim.policy import Policy, Transition, Truth
from adhoclab.sim.rng import Stream, uniform

_AT_ONCE = 50  # episodes in one call of compiled code, which does not hear Ctrl-C


class QTable(NamedTuple):
    values: Any  # [state, action]: an array, or a dict of rows in a world in plain Python
    exploration: float  # ε
    rate: float  # α
    discount: float  # γ


class QLearner(Policy[Any]):
    """May practise with its team first. The truth only sets up those games: it learns by reward."""

    informed = True
    sees_payoff = True

    def __init__(self, briefing: ModelBriefing, truth: Truth) -> None:
        super().__init__(briefing)
        self.models, self.options = briefing.models, briefing.options
        self.max_steps = truth.setup.max_steps
        if self.options.training_episodes:
            self.team = Oracle(briefing, truth).guesses[None]
        shape, rates = (self.models.feature_count, briefing.actions), self.options.q_learning
        values: Any = np.zeros(shape) if shape[0] else defaultdict(partial(np.zeros, shape[1]))
        self.table = QTable(
            values, float(rates.exploration), float(rates.rate), float(rates.discount)
        )

    def start(self, view: Any) -> None:
        if left := self.options.training_episodes:
            imagination = Imagination(self.briefing, None)
            while left:
                opening = self.models.new_episode(self.rng)
                game = imagination.of(opening or view, self.team)
                if game.team:
                    game.team.restarts = True
                lengths = 1 if opening else min(_AT_ONCE, left), self.max_steps
                game.run(_train)(self.table, game.future, self.seat, *lengths, imagination.stream)
                left -= lengths[0]
            self.table = self.table._replace(exploration=0.0)
        self.row = self._row(view)

    def act(self, view: Any) -> int:
        explores = bool(self.table.exploration and self.rng.random() < self.table.exploration)
        return choose(self.table.values[self.row], explores, self.rng.random())

    def observe(self, transition: Transition[Any]) -> None:
        before, self.row = self.row, self._row(transition.after)
        reward = float(transition.reward or 0)
        learn(self.table, before, transition.actions[self.seat], reward, self.row, False)

    def mind(self) -> Fields:
        return {"values": self.table.values[self.row].copy()}

    def _row(self, view: Any) -> Any:
        rules = self.models.known.rules
        return rules.features(view) if rules else _features(self.models.at(view), self.seat)


@compiled
def _train(table: QTable, game: Any, seat: int, episodes: int, steps: int, stream: Stream) -> None:
    for _ in range(episodes):
        begin(game, 0)
        scatter(game)
        row = features(game, seat)
        for _ in range(steps):
            if is_over(game):
                break
            action = choose(table.values[row], uniform(stream) < table.exploration, uniform(stream))
            reward = advance(game, action) / game.scale
            before, row = row, features(game, seat)
            learn(table, before, action, reward, row, is_over(game))


@inlined
def choose(values: Floats, explores: bool, luck: float) -> int:
    """ε-greedy: one of the best actions, or of them all, by a `luck` that is uniform in [0, 1)."""
    least, ties = -np.inf if explores else _highest(values), 0
    for action in range(len(values)):
        ties += values[action] >= least
    skip, best = int(luck * ties), 0
    for action in range(len(values) - 1):
        skip -= values[action] >= least
        best += skip >= 0
    return int(best)


@inlined
def learn(table: QTable, row: Any, action: int, reward: float, after: Any, ends: bool) -> None:
    values = table.values[row]
    target = reward if ends else reward + table.discount * _highest(table.values[after])
    values[action] += table.rate * (target - values[action])


@inlined
def _highest(values: Floats) -> float:
    highest = values[0]
    for action in range(1, len(values)):
        highest = max(highest, values[action])
    return float(highest)


@compiled
def _features(scene: Scene, seat: int) -> int:
    reset(scene)
    return features(scene, seat)
