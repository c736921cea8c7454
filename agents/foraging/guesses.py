"""A guess: all that is hidden about one agent, as a record that compiled code can read."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from adhoclab.sim.arrays import Floats
from adhoclab.sim.foraging.rules import NO_ITEM, cone_of

# Kinds from 0 are the teammate types. These are the other things that an agent may be taken for.
ROVER = -1  # acts at random
STATUE = -2  # never moves
GATHERER = -3  # heads for the nearest item
AMBUSHER = -4  # gets in the others' way; only a planner imagines itself so

GUESS = np.dtype(
    [
        ("kind", np.int32),
        ("target", np.int32),  # the item that it is heading for, or NO_ITEM if it has yet to choose
        ("level", np.float64),
        ("radius", np.float64),
        ("angle", np.float64),
        ("cone", np.float64),  # `cone_of(angle)`, worked out once
        ("lifts", np.bool_),  # false for an adversary
    ],
    align=True,
)
Guess = Any  # one record, whose fields compiled code reads as attributes
Guesses = NDArray[Any]


def make_guesses(
    kinds: ArrayLike, parameters: Floats, targets: ArrayLike = NO_ITEM, lifts: ArrayLike = True
) -> Guesses:
    """A guess for each (level, radius, angle) along the last axis of `parameters`."""
    guesses = np.empty(parameters.shape[:-1], GUESS)
    guesses["kind"], guesses["target"], guesses["lifts"] = kinds, targets, lifts
    guesses["level"] = parameters[..., 0]
    guesses["radius"] = parameters[..., 1]
    guesses["angle"] = parameters[..., 2]
    guesses["cone"] = cone_of(parameters[..., 2])  # type: ignore[arg-type]
    return guesses


def parameters_of(guesses: Guesses) -> Floats:
    return np.stack([guesses["level"], guesses["radius"], guesses["angle"]], axis=-1)
