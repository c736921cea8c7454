"""A belief over all that a world hides, as weighted particles.

It is Rao-Blackwellised. A particle fixes the state and the task. Given those, the other agents
are independent, so each has an exact table of weights and needs no particles of its own.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from adhoclab.agents.resampling import systematic
from adhoclab.agents.world import conduct
from adhoclab.agents.world.hypotheses import Hypotheses
from adhoclab.sim.arrays import Bools, Floats
from adhoclab.sim.world.states import State, identity

_NEGLIGIBLE = 1e-7  # of the heaviest particle's weight


class Particle(NamedTuple):
    state: State
    task: int
    hypotheses: tuple[Hypotheses, ...]  # [agent], for the agents that have a type


class Population(NamedTuple):
    particles: list[Particle]
    weights: Floats  # [particle], which sum to 1
    odds: Floats  # [particle, agent, conduct, hypothesis], which sum to 1 for each agent

    @classmethod
    def merged(cls, particles: Sequence[Particle], weights: Floats, odds: Floats) -> Self:
        """Particles that are alike become one, whose odds are their weighted mean."""
        numbers: dict[object, int] = {}
        keys = [(identity(it.state), it.task, *map(id, it.hypotheses)) for it in particles]
        groups = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        order = groups.argsort(kind="stable")
        starts = groups[order].searchsorted(np.arange(len(numbers)))
        weights = weights.clip(min=1e-300)
        totals = np.bincount(groups, weights)
        shares = (weights / totals[groups])[order, None, None, None]
        odds = np.add.reduceat(odds[order] * shares, starts)
        return cls([particles[first] for first in order[starts]], totals / totals.sum(), odds)

    def at_most(self, count: int, rng: np.random.Generator) -> Self:
        """Heavy particles keep their weights, and the light ones are resampled."""
        if len(self.particles) <= count:
            return self
        is_kept = self.weights * count >= 1
        light = self.weights * ~is_kept
        room = max(count - int(is_kept.sum()), 1)
        drawn = np.bincount(systematic(light, room, rng), minlength=len(light))
        weights = np.where(is_kept, self.weights, drawn * light.sum() / room)
        rows = np.flatnonzero(weights)
        return type(self)([self.particles[row] for row in rows], weights[rows], self.odds[rows])

    def reweighted(self, likelihood: Floats) -> Self:
        weights = self.weights * likelihood
        return self._replace(weights=weights / weights.sum())

    def posterior(self, adversaries: int | None) -> tuple[Floats, Floats]:
        """The weights, and the suspicion as [particle, agent], given any count of adversaries."""
        suspicion = self.odds[:, :, conduct.ADVERSARIAL].sum(axis=(2, 3))
        if not adversaries:
            return self.weights, suspicion
        likelihood, suspicion = conduct.given_count(suspicion, adversaries)
        return self.reweighted(likelihood).weights, suspicion


def worth_keeping(weights: Floats, tasks: Sequence[int]) -> Bools:
    """All but the negligible. Each task keeps its best, since later evidence may revive it."""
    is_kept: Bools = weights > _NEGLIGIBLE * weights.max()
    for task in set(tasks):
        is_kept[np.where(np.equal(tasks, task), weights, -1).argmax()] = True
    return is_kept
