"""Prediction with expert advice: the exponentially weighted average forecaster."""

from math import log, sqrt

import numpy as np

from adhoclab.sim.arrays import Floats


class Forecaster:
    """Trusts each expert by its losses so far. What the experts are is up to the caller.

    Round t weighs an expert by exp(−γₜ × its total loss), with γₜ = √(4 ln |E| / t). For losses
    in [0, 1], the expected loss of n rounds is then within √(n ln |E|) of the best expert's.
    """

    def __init__(self, experts: int) -> None:
        self.rounds = 0
        self.losses = np.zeros(experts)  # [expert]: totals
        self.weights = np.full(experts, 1 / experts)  # [expert]: replaced, never changed
        self.expected_loss = 0.0  # the total of following the weights

    def update(self, losses: Floats) -> None:
        """End a round, in which each expert lost `losses[expert]`."""
        self.rounds += 1
        self.expected_loss += float(self.weights.dot(losses))
        self.losses = self.losses + losses
        rate = sqrt(4 * log(len(losses)) / (self.rounds + 1))
        weights = np.exp(rate * (self.losses.min() - self.losses))
        self.weights = weights / weights.sum()

    @property
    def regret(self) -> float:
        return self.expected_loss - float(self.losses.min())
