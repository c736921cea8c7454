"""A particle filter for each agent, over its type, its parameters and what it is heading for."""

from typing import Any

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.estimators.base import Updating, normalised
from adhoclab.agents.resampling import systematic
from adhoclab.agents.types.guesses import NO_TARGET, Guesses
from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.policy import Transition


class Tracking(Updating):
    """The bootstrap filter. A type draws its own changes of mind, so its memory is tracked too.

    No model is taken to be exact: each may slip, and copies that are resampled may mutate.
    """

    PARTICLES = 6000  # over all the other agents
    SLIP = 0.01  # the share of actions that are uniform
    MUTATION = 0.03  # the chance that a parameter is drawn anew, at a resampling

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        each = max(self.PARTICLES // (max(len(self.others), 1) * len(self.kinds)), 32)
        kinds = self.kinds.repeat(each)
        tasks = normalised(np.array(self.models.known.tasks))
        self.particles = self.make_guesses(  # [seat, particle]
            kinds,
            self.draw_parameters(briefing.seats, len(kinds)),
            task=self.rng.choice(len(tasks), len(kinds), p=tasks),
        )
        self.weights, self._opening = (
            normalised(np.ones(self.particles.shape)),
            self.particles.copy(),
        )

    def observe(self, transition: Transition[Any]) -> None:
        likelihood = self.likelihood(transition, self.particles)
        self.weights = normalised(self.weights * (likelihood + self.SLIP / self.briefing.actions))
        belief, count = self.current, self.weights.shape[1]
        types, parameters, votes = belief.types.copy(), belief.parameters.copy(), []
        for seat in self.others:
            particles, weights = self.particles[seat], self.weights[seat]
            by_type = (particles["kind"] == self.kinds[:, None]) * weights
            mass, values = by_type.sum(axis=1), self.models.format.parameters_of(particles)
            np.divide(by_type @ values, mass[:, None], parameters[seat], where=mass[:, None] > 0)
            types[seat] = normalised(mass)
            votes.append(np.bincount(particles["task"], weights, len(self.models.known.tasks)))
            if count * (weights @ weights) > 2:  # the effective sample is under half
                self._resample(seat, values)
        tasks = belief.tasks if belief.tasks is None or not votes else normalised(sum(votes))  # type: ignore[arg-type]
        self.current = belief._replace(types=types, parameters=parameters, tasks=tasks)

    def meet(self, seat: int, view: Any) -> None:
        super().meet(seat, view)
        self.particles[seat], self.weights[seat] = self._opening[seat], 1 / self.weights.shape[1]

    def _resample(self, seat: int, values: Floats) -> None:
        """Systematic resampling. A mutant keeps its type, target and memory."""
        count = len(values)
        chosen = systematic(self.weights[seat], count, self.rng)
        particles = self.particles[seat].take(chosen)
        changes = self.rng.random(values.shape) < self.MUTATION
        rows = np.flatnonzero(changes.any(axis=1))
        mutated = np.where(changes[rows], self.draw_parameters(len(rows)), values[chosen[rows]])
        kept = {name: particles[name][rows] for name in ("task", "target", "memory")}
        particles[rows] = self.make_guesses(particles["kind"][rows], mutated, **kept)
        self.particles[seat], self.weights[seat] = particles, 1 / count

    def hypotheses(self) -> tuple[Guesses, Floats]:
        return self.particles, self.weights

    def mind(self) -> Fields:
        """With each agent's likeliest target, and its probability."""
        if (self.particles["target"] == NO_TARGET).all():
            return super().mind()
        votes = [
            np.bincount(targets + 1, weights)
            for targets, weights in zip(self.particles["target"], self.weights, strict=True)
        ]
        return {
            **super().mind(),
            "targets": np.array([each.argmax() - 1 for each in votes]),
            "target_probabilities": np.array([each.max() for each in votes]),
        }
