"""AGA and ABU, from Albrecht and Stone, "Reasoning about Hypothetical Agent Behaviours and their
Parameters". Both fit a polynomial in each parameter to the likelihood of each action.

An adversary is one more type, which acts uniformly, as in do Carmo Alves and others' comparison.
"""

from abc import abstractmethod
from typing import ClassVar

import numpy as np
from numpy.polynomial.polynomial import polyvander

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.estimators.base import Belief, Updating, normalised
from adhoclab.agents.types.guesses import NO_TARGET, Guesses
from adhoclab.sim.arrays import Floats
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import NO_ACTION, Transition

_AXIS = np.linspace(0.1, 0.9, 5)  # a parameter's samples, with its range scaled to [0, 1]
_PLACES = np.indices((len(_AXIS),) * 3).reshape(3, -1).T  # [sample, 3]: each one's place on _AXIS
_SAMPLES = _AXIS[_PLACES]
_FLOOR = 1e-4  # no type or value is ever ruled out


class Polynomial(Updating):
    """Scores a lattice of parameter samples, each of which keeps a target of its own."""

    only_in = "foraging"
    degree: ClassVar[int]

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.shape = (briefing.seats, len(self.kinds), len(_SAMPLES))
        lattice = np.broadcast_to(self._unscaled(_SAMPLES), (*self.shape, 3))
        self.samples = self.make_guesses(self.kinds[:, None], lattice).reshape(briefing.seats, -1)
        self.fit = np.linalg.pinv(polyvander(_SAMPLES.T, self.degree))  # [3, power, sample]
        self.estimates = np.full((*self.shape[:2], 3), 0.5)

    @abstractmethod
    def credence(self) -> Floats:
        """The weight of each value on _AXIS, as [seat, type, 3, value]."""

    @abstractmethod
    def update(self, coefficients: Floats) -> None:
        """Move `estimates`, given the fitted polynomials as [seat, type, 3, power]."""

    def observe(self, transition: Transition[ForagingView]) -> None:
        likelihood = self.likelihood(transition, self.samples).reshape(self.shape)
        joint = self.current.types * (likelihood * self._sample_weights()).sum(axis=2)
        types = normalised(
            normalised(joint) + _FLOOR + self.models.known.switching / len(self.kinds)
        )
        uniform = np.where(transition.actions == NO_ACTION, 1.0, 1 / self.briefing.actions)
        suspicion = self.current.adversary.clip(_FLOOR, 1 - _FLOOR)
        guilty, honest = suspicion * uniform, (1 - suspicion) * joint.sum(axis=1)
        suspicion = guilty / (guilty + honest) * (self.seats != self.seat)
        self.update(np.einsum("pcn,stn->stpc", self.fit, likelihood))
        self.current = Belief(suspicion, types, self._unscaled(self.estimates))

    def meet(self, seat: int, view: ForagingView) -> None:
        super().meet(seat, view)
        self.estimates[seat], self.samples["target"][seat] = 0.5, NO_TARGET

    def hypotheses(self) -> tuple[Guesses, Floats]:
        weights = self._sample_weights() * self.current.types[..., None]
        return self.samples, weights.reshape(self.samples.shape)

    def _sample_weights(self) -> Floats:
        return normalised(self.credence()[:, :, [0, 1, 2], _PLACES].prod(axis=3))

    def _unscaled(self, values: Floats) -> Floats:
        return self.low + (self.high - self.low) * values


class Aga(Polynomial):
    """Approximate gradient ascent."""

    degree = 2
    rate = 0.02
    spread = 0.25  # how near to the estimate a sample must be to speak for its type

    def credence(self) -> Floats:
        gaps: Floats = (_AXIS - self.estimates[..., None]) / self.spread
        return np.exp(-0.5 * gaps**2)

    def update(self, coefficients: Floats) -> None:
        slope = coefficients[..., 1] + 2 * coefficients[..., 2] * self.estimates
        self.estimates = (self.estimates + self.rate * slope).clip(0, 1)


class Abu(Polynomial):
    """Approximate Bayesian updating."""

    degree = 4
    temper = 0.5  # the steps of one walk repeat each other, so each counts for less

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.density = np.full((*self.estimates.shape, len(_AXIS)), 1 / len(_AXIS))

    def meet(self, seat: int, view: ForagingView) -> None:
        super().meet(seat, view)
        self.density[seat] = 1 / len(_AXIS)

    def credence(self) -> Floats:
        return self.density

    def update(self, coefficients: Floats) -> None:
        fitted = (coefficients @ polyvander(_AXIS, self.degree).T).clip(min=_FLOOR)
        self.density = normalised(normalised(self.density * fitted**self.temper) + _FLOOR)
        self.estimates = self.density @ _AXIS
