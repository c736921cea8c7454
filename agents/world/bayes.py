"""`bayes` in a `World`: what the particle filter says of the types, the task and the adversary."""

from typing import Any

import numpy as np

from adhoclab.agents.estimators.base import Belief, Updating, normalised
from adhoclab.agents.resampling import systematic
from adhoclab.agents.types.guesses import Guesses
from adhoclab.agents.world import conduct
from adhoclab.agents.world.models import WorldModels
from adhoclab.sim.policy import Transition


class Bayes(Updating):
    models: WorldModels

    def start(self, view: Any) -> None:
        self._nobody = self.models.format.stand_in(self.models.random)
        self.current = self._estimate()

    def observe(self, transition: Transition[Any]) -> None:
        self.current = self._estimate()

    def meet(self, seat: int, view: Any) -> None:
        """The filter has seen the seat empty."""

    def sample(self, count: int) -> Guesses:
        """Each names its particle, so the state, the task and the agents are drawn together."""
        models, rng, belief = self.models, self.rng, self.models.belief_now()
        weights, suspicion = belief.posterior(models.filter.adversaries)
        chosen = rng.permutation(systematic(weights, count, rng))
        samples = self._nobody.repeat(count * len(self.seats)).reshape(count, -1)
        guesses = models.strangers.guesses.ravel()
        for agent, seat in enumerate(self.others):
            ends = belief.odds[chosen, agent, conduct.HONEST].reshape(count, -1).cumsum(axis=1)
            shares = (rng.permutation(count) + rng.random()) / count
            drawn = (ends[:, :-1] <= shares[:, None] * ends[:, -1:]).sum(axis=1)
            samples[:, seat] = guesses[drawn % len(guesses)]
            samples["kind"][drawn // len(guesses) == conduct.UNLIKE, seat] = models.random
        if models.has_adversaries:  # one draw serves a row, so the number accused is right
            passed = np.floor(suspicion[chosen].cumsum(axis=1) + rng.random((count, 1)))
            rows, agents = np.diff(passed, axis=1, prepend=0).nonzero()
            accused = rows, np.array(self.others, int)[agents]
            samples["kind"][accused], samples["honest"][accused] = models.random, False
        samples["task"] = np.array([particle.task for particle in belief.particles])[chosen, None]
        samples["particle"] = chosen[:, None]
        return samples

    def _estimate(self) -> Belief:
        strangers, belief, others = self.models.strangers, self.models.filter.belief, self.others
        weights, suspicion = belief.posterior(self.models.filter.adversaries)
        honest = belief.odds[:, :, conduct.HONEST]
        honest = honest / honest.sum(axis=(2, 3), keepdims=True)
        odds = np.einsum("pg,pgch->gch", weights[:, None] * (1 - suspicion).clip(1e-12), honest)
        by_conduct = normalised(odds.sum(axis=2))
        known = odds[:, : conduct.UNLIKE].sum(axis=1).reshape(len(others), *strangers.guesses.shape)

        estimate, unknown = self.prior(), np.zeros(len(self.seats))
        believed = known[:, : len(self.kinds)]
        estimate.adversary[others] = (weights @ suspicion).clip(0, 1)
        estimate.types[others] = normalised(believed.sum(axis=2))
        estimate.parameters[others] = normalised(believed) @ strangers.values
        unknown[others] = 1 - by_conduct[:, conduct.EXACT]
        if estimate.tasks is not None:
            tasks = [particle.task for particle in belief.particles]
            estimate.tasks[:] = np.bincount(tasks, weights, len(estimate.tasks)).clip(max=1)
        return estimate._replace(unknown=unknown)
