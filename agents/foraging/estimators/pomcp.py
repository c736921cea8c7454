"""The particle filter of POMCP, which is the baseline of the OEATA-A paper."""

import numpy as np

from adhoclab.agents.foraging.estimators.base import Belief, normalised
from adhoclab.agents.foraging.estimators.watchful import Watchful
from adhoclab.agents.foraging.guesses import ROVER, Guesses, make_guesses, parameters_of
from adhoclab.agents.foraging.options import LearnerOptions
from adhoclab.sim.arrays import Floats
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import Briefing, Transition

FEW = 0.1  # the share of survivors below which the particles are topped up
FRESH = 0.3  # the share of the new particles in which one agent is guessed anew
MAX_PARTICLES = 20_000


class Pomcp(Watchful):
    """Each particle is a joint guess at everyone's type and parameters, and at the adversary.

    A particle is weighted by the chance that its simulated step matches the real one. That is what
    survival comes to on average, and spares the filter the deaths that are mere bad luck.
    """

    def __init__(self, briefing: Briefing[LearnerOptions]) -> None:
        super().__init__(briefing)
        count = briefing.options.oeata.estimators * max(len(self.others), 1) * len(self.kinds)
        count = min(count, MAX_PARTICLES)
        self.particles = self._guess(briefing.seats, count)  # [seat, particle]
        self.suspects = self._suspects(count)  # [particle]
        self.weights = np.full(count, 1 / count)
        self._describe()

    def observe(self, transition: Transition[ForagingView]) -> None:
        chances = self.chances(transition, self.particles)
        chances[self.suspects, np.arange(len(self.weights))] = 1 / self.briefing.actions
        log_chances = np.log(chances).sum(axis=0)
        self.weights = normalised(self.weights * np.exp(log_chances - log_chances.max()))
        if 1 / (self.weights @ self.weights) < FEW * len(self.weights):
            self._top_up()
        self._estimate()

    def sample(self, count: int) -> Guesses:
        chosen = self._survivors(count)
        samples = np.ascontiguousarray(self.particles[:, chosen].T)
        guilty = np.arange(count), self.suspects[chosen]
        samples["kind"][guilty] = ROVER
        samples["level"][guilty] = 1
        samples["lifts"][guilty] = False
        return samples

    def _top_up(self) -> None:
        """Copy the survivors. In some, guess one agent anew, or the adversary."""
        count = len(self.weights)
        chosen = self._survivors(count)
        self.particles, self.suspects = self.particles.take(chosen, axis=1), self.suspects[chosen]
        fresh = int(FRESH * count)
        accusing = fresh // len(self.seats)
        self.suspects[:accusing] = self._suspects(accusing)
        self.particles[self._suspects(fresh), np.arange(fresh)] = self._guess(fresh)
        self.weights = np.full(count, 1 / count)
        self._describe()

    def _survivors(self, count: int) -> Guesses:
        return self.rng.choice(len(self.weights), count, p=self.weights)

    def _guess(self, *shape: int) -> Guesses:
        return make_guesses(self.rng.choice(self.kinds, shape), self.draw_parameters(*shape))

    def _suspects(self, count: int) -> Guesses:
        return self.rng.choice(self.others or [self.seat], count)

    def _describe(self) -> None:
        """What `_estimate` needs of the particles, which changes only when they are topped up."""
        self.is_type = self.particles["kind"][:, None] == self.kinds[:, None]  # [seat, type, n]
        self.parameters: Floats = parameters_of(self.particles)

    def _estimate(self) -> None:
        by_type = self.is_type * self.weights
        mass = by_type.sum(axis=2, keepdims=True)
        parameters = self.prior().parameters
        np.divide(by_type @ self.parameters, mass, out=parameters, where=mass > 0)
        suspicion = np.bincount(self.suspects, self.weights, len(self.seats)).clip(max=1)
        suspicion[self.seat] = 0
        self._belief = Belief(suspicion, normalised(mass[..., 0]), parameters)
