"""The floor and the ceiling of every comparison."""

import numpy as np

from adhoclab.agents.foraging.briefing import Truth
from adhoclab.agents.foraging.estimators.base import Belief, Estimator, normalised
from adhoclab.agents.foraging.guesses import GATHERER, ROVER, Guesses, make_guesses
from adhoclab.agents.foraging.options import ForagerOptions
from adhoclab.agents.foraging.targets import KINDS
from adhoclab.sim.arrays import Floats
from adhoclab.sim.foraging.rules import NO_ITEM
from adhoclab.sim.frame import Role
from adhoclab.sim.policy import Briefing

_DRAWS_PER_TYPE = 128


class Prior(Estimator):
    """Never learns."""

    def __init__(self, briefing: Briefing[ForagerOptions], *, suspicious: bool = True) -> None:
        super().__init__(briefing)
        prior = self.prior()
        self._belief = prior._replace(adversary=prior.adversary * suspicious)
        kinds = self.kinds.repeat(_DRAWS_PER_TYPE)
        self._pool = make_guesses(kinds, self.draw_parameters(briefing.seats, len(kinds)))
        self._weights = np.ones(self._pool.shape)

    def belief(self) -> Belief:
        return self._belief

    def hypotheses(self) -> tuple[Guesses, Floats]:
        return self._pool, self._weights


class Oracle(Estimator):
    """Is told everyone's role, type, parameters and present target."""

    informed = True

    def __init__(self, briefing: Briefing[ForagerOptions], truth: Truth) -> None:
        super().__init__(briefing)
        seats, believed = truth.setup.seats, briefing.options.types
        self.policies = truth.policies
        self.items = range(len(truth.setup.items))
        honest = np.array([seat.role != Role.ADVERSARY for seat in seats])
        parameters = np.array([seat.parameters for seat in seats], float)
        # One that has no compiled type is imagined as the simplest of its side.
        kinds = [
            KINDS.get(seat.policy, GATHERER if lifts else ROVER)
            for seat, lifts in zip(seats, honest, strict=True)
        ]
        self.truth = make_guesses(kinds, parameters, lifts=honest)
        types = np.array([[seat.policy == name for name in believed] for seat in seats], float)
        by_type = parameters[:, None].repeat(len(believed), axis=1)
        self._belief = Belief(1.0 - honest, normalised(types), by_type)

    def belief(self) -> Belief:
        return self._belief

    def sample(self, count: int) -> Guesses:
        targets = (policy.mind().get("target") for policy in self.policies)
        self.truth["target"] = [target if target in self.items else NO_ITEM for target in targets]
        return self.truth[None].repeat(count, axis=0)
