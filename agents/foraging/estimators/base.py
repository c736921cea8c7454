"""What every estimator offers: a belief, and samples of it."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.agents.foraging.guesses import ROVER, Guesses, make_guesses
from adhoclab.agents.foraging.options import ForagerOptions
from adhoclab.agents.foraging.targets import KINDS
from adhoclab.sim.arrays import Fields, Floats, ints
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import Briefing, Observer


class Belief(NamedTuple):
    """Types are in the order of the `types` setting. The learner's own rows are ignored."""

    adversary: Floats  # [seat]: the probability that it is one
    types: Floats  # [seat, type]: the probability of each type, given that it is honest
    parameters: Floats  # [seat, type, 3]: its level, radius and angle, given that type


class Estimator(Observer[ForagingView], ABC):
    """Turns what a learner observes into a belief about the others."""

    def __init__(self, briefing: Briefing[ForagerOptions]) -> None:
        super().__init__(briefing)
        self.kinds = ints([KINDS[name] for name in briefing.options.types])
        self.low, self.high = briefing.options.parameter_range
        self.seats = np.arange(briefing.seats)
        self.others = [seat for seat in range(briefing.seats) if seat != self.seat]
        # Followers go by the others' levels, for which these stand in.
        self.levels = np.where(self.seats == self.seat, 1.0, (self.low + self.high) / 2)

    @abstractmethod
    def belief(self) -> Belief:
        """The present belief. Give new arrays when it changes: frames keep the old ones."""

    def sample(self, count: int) -> Guesses:
        """Joint guesses, as [count, seat], for a planner to imagine."""
        types = self.draw_types(count)
        guesses = make_guesses(self.kinds[types], self.belief().parameters[self.seats, types])
        return self.with_adversaries(guesses)

    def mind(self) -> Fields:
        return self.belief()._asdict()

    def prior(self) -> Belief:
        """The belief of one who has seen nothing, and expects one adversary."""
        shape = (len(self.seats), len(self.kinds))
        return Belief(
            adversary=(self.seats != self.seat) / max(len(self.others), 1),
            types=np.full(shape, 1 / len(self.kinds)),
            parameters=np.full((*shape, 3), (self.low + self.high) / 2),
        )

    def draw_parameters(self, *shape: int) -> Floats:
        return self.rng.uniform(self.low, self.high, (*shape, 3))

    def draw_types(self, count: int) -> NDArray[np.intp]:
        """Columns of the belief, as [count, seat]."""
        thresholds = self.belief().types.cumsum(axis=1).T[:-1, None]
        types: NDArray[np.intp] = (self.rng.random((count, len(self.seats))) > thresholds).sum(0)
        return types

    def with_adversaries(self, guesses: Guesses) -> Guesses:
        """Turn guesses into adversaries as often as believed, and as evenly as possible.

        One draw serves a whole row, so suspicion that sums to 1 gives exactly one adversary.
        """
        suspicion = self.belief().adversary
        guilty = (suspicion.cumsum() - self.rng.random((len(guesses), 1))) % 1 < suspicion
        guesses["kind"][guilty] = ROVER
        guesses["level"][guilty] = 1
        guesses["lifts"][guilty] = False
        return guesses


def normalised(scores: Floats) -> Floats:
    """Scores as probabilities along the last axis; uniform where all are zero."""
    scores = np.where(scores.any(axis=-1, keepdims=True), scores, 1.0)
    probabilities: Floats = scores / scores.sum(axis=-1, keepdims=True)
    return probabilities
