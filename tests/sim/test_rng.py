from collections import Counter

import numba
import numpy as np
from scipy.stats import chisquare, kstest

from adhoclab.sim.rng import Purpose, below, generator, shuffle, stream_from, uniform


@numba.njit
def draws(stream, count):
    orders = np.empty((count, 4), np.int32)
    dice, shares = np.empty(count, np.int64), np.empty(count)
    for row in range(count):
        orders[row] = np.arange(4)
        shuffle(stream, orders[row])
        dice[row], shares[row] = below(stream, 6), uniform(stream)
    return orders, dice, shares


def test_compiled_draws_are_uniform():
    orders, dice, shares = draws(stream_from(np.random.default_rng(0)), 24_000)
    permutations = Counter(map(tuple, orders))
    assert len(permutations) == 24
    assert chisquare(list(permutations.values())).pvalue > 0.001
    assert set(dice) == set(range(6))
    assert chisquare(np.bincount(dice)).pvalue > 0.001
    assert kstest(shares, "uniform").pvalue > 0.001


def test_each_seed_purpose_and_seat_has_its_own_stream():
    keys = [(seed, purpose, seat) for seed in (0, 1) for purpose in Purpose for seat in (0, 1)]
    assert len({generator(*key).random() for key in keys}) == len(keys)
