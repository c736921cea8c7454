"""Intervals and paired tests. Arrays hold one estimate in each place."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy
from scipy.special import stdtr, stdtrit

from adhoclab.experiments.schema import CONFIDENCE
from adhoclab.sim.arrays import Floats

RESAMPLES = 5000
MAX_RESAMPLED_VALUES = 2_000_000  # held at a time


def margin(deviation: Any, count: Any, confidence: float = CONFIDENCE) -> Any:
    """Half the width of Student's interval for a mean. It takes two values to have one."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return stdtrit(count - 1, (1 + confidence) / 2) * deviation / np.sqrt(count)


class PairedTest(NamedTuple):
    pairs: int
    difference: float
    low: float
    high: float
    effect: float  # Cohen's d_z: the mean difference in standard deviations of the differences
    p: float  # two-sided, by Student's t


def paired_test(differences: Floats, confidence: float = CONFIDENCE) -> PairedTest:
    count, mean = len(differences), float(differences.mean())
    if count < 2:
        return PairedTest(count, mean, np.nan, np.nan, np.nan, np.nan)
    if np.abs(differences).max() < 1e-12:  # rounding is no evidence
        return PairedTest(count, 0.0, 0.0, 0.0, 0.0, 1.0)
    deviation = differences.std(ddof=1)
    with np.errstate(divide="ignore"):
        effect = float(mean / deviation)
    half = float(margin(deviation, count, confidence))
    p = float(2 * stdtr(count - 1, -abs(effect) * np.sqrt(count)))
    return PairedTest(count, mean, mean - half, mean + half, effect, p)


def holm(p: Floats) -> Floats:
    """Holm's correction: p-values that allow for there being several tests."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    corrected = np.full(len(p), np.nan)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return corrected


class Estimate(NamedTuple):
    score: float
    low: float
    high: float


def overall_mean(values: Floats) -> Any:
    return values.mean(axis=-1)


def interquartile_mean(values: Floats) -> Any:
    """The mean of the middle half."""
    return scipy.stats.trim_mean(values, 0.25, axis=-1)


def bootstrap(statistic: Callable[[Floats], Any], values: Floats, confidence: float) -> Estimate:
    """A statistic of all of `values` [seed, teammate], with its percentile interval.

    Whole seeds are resampled, since the episodes of one seed share a board.
    """
    if len(values) < 2:
        return Estimate(statistic(values.ravel()) if values.size else np.nan, np.nan, np.nan)
    options: Any = {"random_state": 0}  # as SciPy 1.13 calls it
    interval = scipy.stats.bootstrap(
        (np.arange(len(values)),),
        lambda seeds, axis: statistic(values[seeds.astype(int)].reshape(*seeds.shape[:-1], -1)),
        n_resamples=RESAMPLES,
        batch=max(MAX_RESAMPLED_VALUES // values.size, 1),
        confidence_level=confidence,
        method="percentile",
        **options,
    ).confidence_interval
    return Estimate(float(statistic(values.ravel())), float(interval.low), float(interval.high))


class MeanCurve:
    """The mean and spread, step by step, of curves that keep their last value once they end.

    Adding a curve costs its own length: an ended one is noted once, at the step where it ends.
    """

    def __init__(self) -> None:
        self.count = 0
        self.length = 0
        self.origin = 0.0  # sums are taken from a typical value, so that they keep their digits
        self.running = np.zeros((2, 0))  # [power, step]: Σx and Σx² of curves that reach the step
        self.ended = np.zeros((2, 0))  # [power, step]: those of curves that ended the step before

    def add(self, curve: Floats) -> None:
        if not self.count:
            self.origin = float(curve[-1])
        length = len(curve)
        if length >= self.running.shape[1]:
            room = ((0, 0), (0, 2 * length - self.running.shape[1]))
            self.running, self.ended = np.pad(self.running, room), np.pad(self.ended, room)
        powers = np.empty((2, length))
        np.square(np.subtract(curve, self.origin, out=powers[0]), out=powers[1])
        self.running[:, :length] += powers
        self.ended[:, length] += powers[:, -1]
        self.count += 1
        self.length = max(self.length, length)

    def estimate(self, confidence: float = CONFIDENCE) -> tuple[Floats, Floats]:
        """The mean at each step, and its margin."""
        sums, squares = (self.running + self.ended.cumsum(axis=1))[:, : self.length]
        variance = (squares - sums**2 / self.count).clip(min=0) / max(self.count - 1, 1)
        return self.origin + sums / self.count, margin(np.sqrt(variance), self.count, confidence)
