"""A user's estimator, with its answers checked: compiled code does not check its indices."""

from typing import Any

import numpy as np

from adhoclab.agents.foraging.estimators.base import Belief, Estimator
from adhoclab.agents.foraging.guesses import GATHERER, GUESS, Guesses, parameters_of
from adhoclab.agents.foraging.targets import KINDS
from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.foraging.rules import NO_ITEM
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import Transition

_ROUNDING = 1e-6


class Checked(Estimator):
    """Hands on copies, so the estimator may update its own arrays in place."""

    def __init__(self, estimator: Estimator) -> None:
        super().__init__(estimator.briefing)
        self.estimator = estimator

    def start(self, view: ForagingView) -> None:
        self.items = len(view.weights)
        self.estimator.start(view)

    def observe(self, transition: Transition[ForagingView]) -> None:
        self.estimator.observe(transition)

    def belief(self) -> Belief:
        given = self.estimator.belief()
        self._require(isinstance(given, Belief), "belief() should return an adhoclab.Belief")
        belief = Belief(*(np.array(field, float) for field in given))
        for name, field, model in zip(Belief._fields, belief, self.prior(), strict=True):
            self._require(
                field.shape == model.shape,
                f"belief().{name} should have the shape {model.shape}, not {field.shape}",
            )
            self._require(_within(field, 0, 1), f"belief().{name} should lie between 0 and 1")
        totals = belief.types[self.others].sum(axis=1)
        self._require(_within(totals, 1, 1), "each row of belief().types should sum to 1")
        return belief

    def hypotheses(self) -> tuple[Guesses, Floats]:
        self.belief()
        guesses, weights = self.estimator.hypotheses()
        self._require(
            _are_guesses(guesses, (len(self.seats), max(np.size(weights) // len(self.seats), 1)))
            and np.shape(weights) == guesses.shape,
            f"hypotheses() should return guesses and weights, both shaped ({len(self.seats)}, n)",
        )
        return guesses, weights

    def sample(self, count: int) -> Guesses:
        self.hypotheses()  # from which compiled code draws the samples, unless they are its own
        guesses, shape = self.estimator.sample(count), (count, len(self.seats))
        self._require(
            _are_guesses(guesses, shape),
            f"sample({count}) should return make_guesses(...) of the shape {shape}",
        )
        for name, values, low, high in (
            ("kinds", guesses["kind"], GATHERER, max(KINDS.values())),
            ("targets", guesses["target"], NO_ITEM, self.items - 1),
            ("parameters", parameters_of(guesses), 0, 1),
        ):
            rule = f"the {name} from sample() should lie between {low} and {high}"
            self._require(_within(values, low, high), rule)
        return guesses.copy()

    def mind(self) -> Fields:
        belief = self.belief()
        return {**self.estimator.mind(), **belief._asdict()}

    def _require(self, holds: bool, rule: str) -> None:
        if not holds:
            raise ValueError(f"{type(self.estimator).__name__}: {rule}")


def _are_guesses(guesses: object, shape: tuple[int, int]) -> bool:
    return isinstance(guesses, np.ndarray) and (guesses.dtype, guesses.shape) == (GUESS, shape)


def _within(values: Any, low: float, high: float) -> bool:
    return bool(((values >= low - _ROUNDING) & (values <= high + _ROUNDING)).all())
