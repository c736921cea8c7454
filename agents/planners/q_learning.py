"""Tabular Q-learning, in any world that can number its states."""

from typing import Any, NamedTuple

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.estimators.bounds import Oracle
from adhoclab.agents.search import advance, allows, begin, is_over
from adhoclab.agents.types.compiled import features, scatter
from adhoclab.agents.types.simulator import Imagination
from adhoclab.sim.arrays import Bools, Fields, Floats
from adhoclab.sim.compiled import compiled, inlined
from adhoclab.sim.policy import Policy, Transition, Truth
from adhoclab.sim.rng import Stream, uniform

_AT_ONCE = 50  # episodes in one call of compiled code, which does not hear Ctrl-C


class QTable(NamedTuple):
    values: Floats  # [state, action]
    legal: Bools  # [action]: in the latest state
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
        self.models.needs_features = True
        self.max_steps = truth.setup.max_steps
        if self.options.training_episodes:
            self.team = Oracle(briefing, truth).guesses[None]
        rates, values = (
            self.options.q_learning,
            np.zeros((self.models.feature_count, briefing.actions)),
        )
        numbers = map(float, (rates.exploration, rates.rate, rates.discount))
        self.table = QTable._make([values, np.ones(briefing.actions, bool), *numbers])

    def start(self, view: Any) -> None:
        if left := self.options.training_episodes:
            imagination = Imagination(self.briefing, None)
            while left:
                opening = self.models.new_episode(self.rng)
                game = imagination.of(opening or view, self.team)
                if game.team:
                    game.team.restarts = True
                lengths = 1 if opening else min(_AT_ONCE, left), self.max_steps
                _train(self.table, game.future, self.seat, *lengths, imagination.stream)
                left -= lengths[0]
            self.table = self.table._replace(exploration=0.0)
        self.row = self.models.feature_row(view)

    def act(self, view: Any) -> int:
        explores = bool(self.table.exploration and self.rng.random() < self.table.exploration)
        self.table.legal[:] = [it in self.briefing.legal for it in range(self.briefing.actions)]
        return choose(self.table, self.row, explores, self.rng.random())

    def observe(self, transition: Transition[Any]) -> None:
        before, self.row = self.row, self.models.feature_row(transition.after)
        reward = float(transition.reward or 0)
        learn(self.table, before, transition.actions[self.seat], reward, self.row, False)

    def mind(self) -> Fields:
        return {"values": self.table.values[self.row].copy()}


@compiled
def _train(table: QTable, game: Any, seat: int, episodes: int, steps: int, stream: Stream) -> None:
    for _ in range(episodes):
        begin(game, 0)
        scatter(game)
        row = _look(table, game, seat)
        for _ in range(steps):
            if is_over(game):
                break
            action = choose(table, row, uniform(stream) < table.exploration, uniform(stream))
            reward = advance(game, action) / game.scale
            before, row = row, _look(table, game, seat)
            learn(table, before, action, reward, row, is_over(game))


@inlined
def _look(table: QTable, game: Any, seat: int) -> int:
    """Note the legal actions, and return the state's row."""
    for action in range(len(table.legal)):
        table.legal[action] = allows(game, action)
    return features(game, seat)


@inlined
def choose(table: QTable, row: int, explores: bool, luck: float) -> int:
    """ε-greedy: one of the best actions, or of them all, by a `luck` that is uniform in [0, 1)."""
    values, legal = table.values[row], table.legal
    least, ties = -np.inf if explores else _highest(values, legal), 0
    for action in range(len(values)):
        ties += legal[action] & (values[action] >= least)
    skip, best = int(luck * ties), 0
    for action in range(len(values) - 1):
        skip -= legal[action] & (values[action] >= least)
        best += skip >= 0
    return int(best)


@inlined
def learn(table: QTable, row: Any, action: int, reward: float, after: Any, ends: bool) -> None:
    values = table.values[row]
    target = (
        reward if ends else reward + table.discount * _highest(table.values[after], table.legal)
    )
    values[action] += table.rate * (target - values[action])


@inlined
def _highest(values: Floats, legal: Bools) -> float:
    highest = -np.inf
    for action in range(len(values)):
        highest = max(highest, values[action] if legal[action] else -np.inf)
    return float(highest)
