"""Tabular Q-learning, for any world that tells the agent its reward."""

from collections.abc import Hashable

import numpy as np
from pydantic import Field

from adhoclab.sim.settings import Fraction, Section


class QOptions(Section):
    exploration: Fraction = 0.0
    """ε: the chance of a uniform action."""
    rate: float = Field(default=0.1, gt=0, le=1)
    """α: how far a value moves towards each new estimate."""
    discount: Fraction = 0.9
    """γ: what a reward one step later is worth."""


class QTable:
    """Action values, all 0 at first. A state is whatever the caller makes of its view."""

    def __init__(self, actions: int, options: QOptions, rng: np.random.Generator) -> None:
        self.actions = actions
        self.options = options
        self.rng = rng
        self._values: dict[Hashable, list[float]] = {}

    def values(self, state: Hashable) -> list[float]:
        return self._values.setdefault(state, [0.0] * self.actions)

    def choose(self, state: Hashable) -> int:
        """An ε-greedy action, with ties broken uniformly."""
        if self.options.exploration and self.rng.random() < self.options.exploration:
            return int(self.rng.integers(self.actions))
        values = self.values(state)
        highest = max(values)
        best = [action for action, value in enumerate(values) if value == highest]
        return best[int(self.rng.random() * len(best))]

    def learn(self, state: Hashable, action: int, reward: float, after: Hashable | None) -> None:
        """Take in one step. `after` is None if it finished the episode."""
        future = 0.0 if after is None else max(self.values(after))
        values, options = self.values(state), self.options
        values[action] += options.rate * (reward + options.discount * future - values[action])
