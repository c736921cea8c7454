"""A user's estimator, with its belief checked before anything scores it or plans by it."""

from typing import Any

import numpy as np

from adhoclab.agents.estimators.base import Belief, Estimator
from adhoclab.agents.types.guesses import Guesses
from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.policy import Transition

_ROUNDING = 1e-6


class Checked(Estimator):
    """Hands on copies, so the estimator may update its own arrays in place."""

    def __init__(self, estimator: Any) -> None:
        super().__init__(estimator.briefing)
        self.estimator: Estimator = estimator

    def start(self, view: Any) -> None:
        self.estimator.start(view)

    def observe(self, transition: Transition[Any]) -> None:
        self.estimator.observe(transition)

    def meet(self, seat: int, view: Any) -> None:
        self.estimator.meet(seat, view)

    def belief(self) -> Belief:
        given = self.estimator.belief()
        self._require(isinstance(given, Belief), "belief() should return an adhoclab.Belief")
        prior = self.prior()
        shapes = [*map(np.shape, prior[:3]), (len(self.models.known.tasks),), (len(self.seats),)]
        belief = Belief(*(part if part is None else np.array(part, float) for part in given))  # type: ignore[arg-type]
        for name, part, shape in zip(Belief._fields, belief, shapes, strict=True):
            if part is not None or name not in Belief._field_defaults:
                rule = f"belief().{name} should have the shape {shape}, not {np.shape(part)}"  # type: ignore[arg-type]
                self._require(np.shape(part) == shape, rule)  # type: ignore[arg-type]
                self._require_within(part, f"belief().{name}", name == "parameters")
        totals = belief.types[self.others].sum(axis=1)
        self._require(_within(totals, 1, 1), "each row of belief().types should sum to 1")
        whole = belief.tasks is None or _within(belief.tasks.sum(), 1, 1)
        self._require(whole, "belief().tasks should sum to 1")
        return belief

    def hypotheses(self) -> tuple[Guesses, Floats]:
        self.belief()
        return self.estimator.hypotheses()

    def sample(self, count: int) -> Guesses:
        self.belief()
        guesses, shape = self.estimator.sample(count), (count, len(self.seats))
        self._require(
            self.models.format.fits(guesses) and guesses.shape == shape,
            f"sample({count}) should return make_guesses(...) of the shape {shape}",
        )
        parameters = self.models.format.parameters_of(guesses)
        self._require_within(parameters, "the parameters from sample()", True)
        return guesses.copy()

    def mind(self) -> Fields:
        return {**self.estimator.mind(), **super().mind()}

    def _require_within(self, values: Any, name: str, are_parameters: bool) -> None:
        low = np.min(self.low, initial=0) if are_parameters else 0
        high = np.max(self.high, initial=1) if are_parameters else 1
        self._require(_within(values, low, high), f"{name} should lie between {low:g} and {high:g}")

    def _require(self, holds: bool, rule: str) -> None:
        if not holds:
            raise ValueError(f"{type(self.estimator).__name__}: {rule}")


def _within(values: Any, low: float, high: float) -> bool:
    return bool(((values >= low - _ROUNDING) & (values <= high + _ROUNDING)).all())
