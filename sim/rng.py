"""Randomness: one seed, split into independent streams, and draws that compiled code can make."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from adhoclab.sim.arrays import Floats, Ints
from adhoclab.sim.compiled import compiled, inlined, natural

Stream = NDArray[np.uint64]  # the one word of SplitMix64, of whose output the high bits are used
_GAMMA = np.uint64(0x9E3779B97F4A7C15)


class Purpose(IntEnum):
    """Each has draws of its own, so that changing one agent leaves all else as it was."""

    BOARD = 0
    WORLD = 1
    POLICY = 2
    ESTIMATOR = 3
    ROSTER = 4
    TURNOVER = 5


def generator(seed: int, purpose: Purpose, seat: int = 0) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(purpose, seat)))


def stream_from(rng: np.random.Generator) -> Stream:
    return rng.bit_generator.random_raw(1)


@inlined
def _advance(stream: Stream, draws: int) -> np.uint64:
    """Set aside some draws, and return the counter that they follow."""
    counter: np.uint64 = stream[0]
    stream[0] = counter + np.uint64(draws) * _GAMMA
    return counter


@inlined
def _word(counter: np.uint64, draw: int) -> np.uint64:
    word = counter + np.uint64(draw) * _GAMMA
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    return (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)


@inlined
def _scaled(word: np.uint64, bound: int) -> int:
    return natural(int(np.int64((word >> np.uint64(32)) * np.uint64(bound) >> np.uint64(32))))


@inlined
def below(stream: Stream, bound: int) -> int:
    """A uniform whole number from 0 to bound - 1."""
    return _scaled(_word(_advance(stream, 1), 1), bound)


@inlined
def uniform(stream: Stream) -> float:
    """A uniform number in [0, 1)."""
    return float(_word(_advance(stream, 1), 1) >> np.uint64(11)) / 2.0**53


@inlined
def pick(stream: Stream, probabilities: Floats) -> int:
    """An index, drawn with these probabilities."""
    left, index = uniform(stream), 0
    for earlier in range(len(probabilities) - 1):
        left -= probabilities[earlier]
        index += left >= 0
    return index


@compiled
def slip(stream: Stream, noise: float, action: int, actions: int) -> int:
    """The action, or with the chance `noise` a uniform one in its place."""
    return below(stream, actions) if uniform(stream) < noise else action


@inlined
def shuffle(stream: Stream, values: Ints) -> None:
    """Put values in a uniformly random order."""
    counter = _advance(stream, len(values))
    for index in range(1, len(values)):
        place = _scaled(_word(counter, index), index + 1)
        values[index], values[place] = values[place], values[index]
