"""Randomness: one seed, split into independent streams, and draws that compiled code can make."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from adhoclab.sim.arrays import Ints
from adhoclab.sim.compiled import inlined

Stream = NDArray[np.uint64]  # one word of SplitMix64 state


class Purpose(IntEnum):
    """Each has draws of its own, so that changing one agent leaves all else as it was."""

    BOARD = 0
    WORLD = 1
    POLICY = 2
    ESTIMATOR = 3
    ROSTER = 4


def generator(seed: int, purpose: Purpose, seat: int = 0) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(purpose, seat)))


def stream_from(rng: np.random.Generator) -> Stream:
    return rng.bit_generator.random_raw(1)


@inlined
def _word(stream: Stream) -> np.uint64:
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    word: np.uint64 = stream[0]
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@inlined
def below(stream: Stream, bound: int) -> int:
    """A uniform whole number from 0 to bound - 1."""
    return int(np.int64((_word(stream) >> np.uint64(32)) * np.uint64(bound) >> np.uint64(32)))


@inlined
def uniform(stream: Stream) -> float:
    """A uniform number in [0, 1)."""
    return float(_word(stream) >> np.uint64(11)) / 2.0**53


@inlined
def shuffle_range(stream: Stream, order: Ints) -> None:
    """Fill `order` with 0, 1, 2, ... in a uniformly random order."""
    order[0] = 0
    for number in range(1, len(order)):
        place = below(stream, number + 1)
        order[number] = order[place]
        order[place] = number
