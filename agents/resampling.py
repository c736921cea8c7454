"""Systematic resampling, for every particle filter."""

import numpy as np
from numpy.typing import NDArray

from adhoclab.sim.arrays import Floats


def systematic(weights: Floats, count: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """Indices in order, each of which comes up as nearly in proportion to its weight as it can."""
    ends = weights.cumsum()
    shares = (np.arange(count) + rng.random()) / count
    drawn: NDArray[np.intp] = ends[:-1].searchsorted(shares * ends[-1], side="right")
    return drawn
