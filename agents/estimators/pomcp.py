"""The particle filter of POMCP, which is the baseline of the OEATA-A paper."""

from typing import Any

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.estimators.base import Belief, Updating, normalised
from adhoclab.agents.types.guesses import Guesses
from adhoclab.sim.arrays import Bools, Floats
from adhoclab.sim.policy import NO_ACTION, Transition

FEW = 0.1  # the share of survivors below which the particles are topped up
FRESH = 0.3  # the share of the new particles in which one agent is guessed anew
MAX_PARTICLES = 20_000
_FLOOR = 1e-9  # so that a step which no particle foresaw leaves the nearest


class Pomcp(Updating):
    """Each particle is a joint guess at everyone's type and parameters, the task and the adversary.

    A particle is weighted by the chance that its simulated step matches the real one. That is what
    survival comes to on average, and spares the filter the deaths that are mere bad luck.
    """

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        count = briefing.options.particles_each * max(len(self.others), 1) * len(self.kinds)
        count = min(count, MAX_PARTICLES)
        self.particles = self._guess(briefing.seats, count)  # [seat, particle]
        self.suspects = self._suspects(count)  # [particle]
        self.particles["task"] = self._tasks(count)
        self.weights = np.full(count, 1 / count)
        self._describe()

    def observe(self, transition: Transition[Any]) -> None:
        if switching := self.models.known.switching:
            self._guess_anew(self.rng.random(self.particles.shape) < switching)
        likelihood = self.likelihood(transition, self.particles)
        if self.models.has_adversaries:
            if_adversary = self._adversary_likelihood(transition)
            likelihood[self.suspects, np.arange(len(self.weights))] = if_adversary[self.suspects]
        logs = np.log(likelihood.clip(min=_FLOOR)).sum(axis=0)
        self.weights = normalised(self.weights * np.exp(logs - logs.max()))
        if 1 / (self.weights @ self.weights) < FEW * len(self.weights):
            self._top_up()
        self._estimate()

    def _adversary_likelihood(self, transition: Transition[Any]) -> Floats:
        """[seat]: the chance of its action, if it is the adversary and so acts uniformly."""
        is_unseen = transition.actions == NO_ACTION
        is_unseen[list(self.models.empty_seats(transition.before))] = False
        return np.where(is_unseen, 1.0, 1 / self.briefing.actions)

    def meet(self, seat: int, view: Any) -> None:
        self._guess_anew(np.broadcast_to((self.seats == seat)[:, None], self.particles.shape))
        self._estimate()

    def _guess_anew(self, where: Bools) -> None:
        tasks = self.particles["task"].copy()
        self.particles[where] = self._guess(int(where.sum()))
        self.particles["task"] = tasks
        self._describe()

    def sample(self, count: int) -> Guesses:
        chosen = self._survivors(count)
        samples = np.ascontiguousarray(self.particles[:, chosen].T)
        if self.models.has_adversaries:
            samples[np.arange(count), self.suspects[chosen]] = self._adversary
        return samples

    def _top_up(self) -> None:
        """Copy the survivors. In some, guess one agent anew, or the adversary."""
        count = len(self.weights)
        chosen = self._survivors(count)
        self.particles, self.suspects = self.particles.take(chosen, axis=1), self.suspects[chosen]
        fresh = int(FRESH * count)
        accusing = fresh // len(self.seats)
        self.suspects[:accusing] = self._suspects(accusing)
        tasks = self.particles["task"][self.seat].copy()
        self.particles[self._suspects(fresh), np.arange(fresh)] = self._guess(fresh)
        self.particles["task"] = tasks
        self.weights = np.full(count, 1 / count)
        self._describe()

    def _survivors(self, count: int) -> Guesses:
        return self.rng.choice(len(self.weights), count, p=self.weights)

    def _guess(self, *shape: int) -> Guesses:
        return self.models.format.make(
            self.rng.choice(self.kinds, shape), self.draw_parameters(*shape)
        )

    def _suspects(self, count: int) -> Guesses:
        return self.rng.choice(self.others or [self.seat], count)

    def _tasks(self, count: int) -> Any:
        prior = self.current.tasks
        return 0 if prior is None else self.rng.choice(len(prior), count, p=prior)

    def _describe(self) -> None:
        """What `_estimate` needs of the particles, which changes only when some are replaced."""
        self.is_type = self.particles["kind"][:, None] == self.kinds[:, None]  # [seat, type, n]
        self.parameters: Floats = self.models.format.parameters_of(self.particles)

    def _estimate(self) -> None:
        by_type = self.is_type * self.weights
        mass = by_type.sum(axis=2, keepdims=True)
        parameters = self.prior().parameters
        np.divide(by_type @ self.parameters, mass, out=parameters, where=mass > 0)
        suspicion = np.bincount(self.suspects, self.weights, len(self.seats)).clip(max=1)
        suspicion[self.seat] = 0
        if (tasks := self.current.tasks) is not None:
            tasks = np.bincount(self.particles["task"][0], self.weights, len(tasks)).clip(max=1.0)
        suspicion *= self.models.has_adversaries
        self.current = Belief(suspicion, normalised(mass[..., 0]), parameters, tasks)
