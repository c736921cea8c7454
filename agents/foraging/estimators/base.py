"""What every estimator offers: a belief, and samples of it."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from adhoclab.agents.foraging.guesses import GUESS, ROVER, Guesses, make_guesses
from adhoclab.agents.foraging.options import ForagerOptions
from adhoclab.agents.foraging.targets import KINDS
from adhoclab.sim.arrays import Fields, Floats, Ints, ints
from adhoclab.sim.chance import Stream, shuffle, stream_from, uniform
from adhoclab.sim.compiled import compiled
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
        self.stream = stream_from(self.rng)
        self.kinds = ints([KINDS[name] for name in briefing.options.types])
        self.low, self.high = map(float, briefing.options.parameter_range)
        self.seats = np.arange(briefing.seats)
        self.others = [seat for seat in range(briefing.seats) if seat != self.seat]
        # Followers go by the others' levels, for which these stand in.
        self.levels = np.where(self.seats == self.seat, 1.0, (self.low + self.high) / 2)

    @abstractmethod
    def belief(self) -> Belief:
        """The present belief. Give new arrays when it changes: frames keep the old ones."""

    def hypotheses(self) -> tuple[Guesses, Floats]:
        """What each agent may be if it is honest, and the weight of each, both as [seat, n]."""
        belief = self.belief()
        weights = np.ascontiguousarray(belief.types, float)
        return make_guesses(self.kinds, belief.parameters), weights

    def sample(self, count: int) -> Guesses:
        """Joint guesses, as [count, seat], for a planner to imagine."""
        samples = self.sample_honest(count)
        _accuse(samples, np.ascontiguousarray(self.belief().adversary, float), self.stream)
        return samples

    def sample_honest(self, count: int) -> Guesses:
        samples = np.empty((count, len(self.seats)), GUESS)
        _draw(samples, *self.hypotheses(), np.arange(count, dtype=np.int32), self.stream)
        return samples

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


@compiled
def _draw(samples: Guesses, honest: Guesses, weights: Floats, rows: Ints, stream: Stream) -> None:
    """Systematic sampling: each hypothesis comes up as nearly in proportion as it can."""
    count, seats = samples.shape
    for seat in range(seats):
        shuffle(stream, rows)
        stride = np.sum(weights[seat]) / count
        index, ahead = 0, weights[seat, 0] - stride * uniform(stream)
        for draw in range(count):
            while ahead <= 0 and index + 1 < honest.shape[1]:
                index += 1
                ahead += weights[seat, index]
            samples[rows[draw], seat] = honest[seat, index]
            ahead -= stride


@compiled
def _accuse(samples: Guesses, suspicion: Floats, stream: Stream) -> None:
    """One lot serves a whole row, so suspicion that sums to 1 gives exactly one adversary."""
    for draw in range(len(samples)):
        ahead = uniform(stream)
        for seat in range(len(suspicion)):
            ahead -= suspicion[seat]
            if ahead < 0:
                ahead += 1
                guess = samples[draw, seat]
                guess.kind, guess.level, guess.lifts = ROVER, 1.0, False


def normalised(scores: Floats) -> Floats:
    """Scores as probabilities along the last axis; uniform where all are zero."""
    scores = np.where(scores.any(axis=-1, keepdims=True), scores, 1.0)
    probabilities: Floats = scores / scores.sum(axis=-1, keepdims=True)
    return probabilities
