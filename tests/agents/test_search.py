import itertools
from typing import NamedTuple

import numba
import numpy as np
import pytest

from adhoclab.agents import search as module
from adhoclab.agents.options import SearchOptions
from adhoclab.agents.search import SLICE, Search
from adhoclab.sim.rng import below, stream_from

ACTIONS, STEPS = 2, 3


class Casino(NamedTuple):
    """Each step pays by the state and the action. The state is the actions and coins so far."""

    payouts: np.ndarray  # [state, action]
    sides: int  # of the coin
    now: np.ndarray  # state, steps
    stream: np.ndarray

    def begin(self, draw):
        self.now[0], self.now[1] = 0, 0

    def advance(self, action):
        payout = self.payouts[self.now[0], action]
        self.now[0] = 4 * self.now[0] + 1 + 2 * action + below(self.stream, self.sides)
        self.now[1] += 1
        return payout

    def is_over(self):
        return self.now[1] == STEPS

    def rollout_action(self):
        return below(self.stream, ACTIONS)

    def fingerprint(self):
        return self.now[0]


@numba.njit
def search_casino(casino, tree, budget):
    return module.grow(casino, tree, budget)


def solve(payouts, sides, by_state=False, paired=False, entry=search_casino, **options):
    rng = np.random.default_rng(0)
    options = SearchOptions(**{"iterations": 50_000, "discount": 0.9, **options})
    searcher = Search(options, ACTIONS, rng, by_state=by_state, paired=paired)
    casino = Casino(payouts, sides, np.zeros(2, np.int64), stream_from(rng))
    return *searcher.run(casino, entry), searcher.statistics()


def exact(payouts, sides, state=0, steps=STEPS):
    """Each action's optimal value, by expectimax."""
    if not steps:
        return [0]
    futures = [
        [
            max(exact(payouts, sides, 4 * state + 1 + 2 * a + coin, steps - 1))
            for coin in range(sides)
        ]
        for a in range(ACTIONS)
    ]
    return payouts[state] + 0.9 * np.mean(futures, axis=1)


@pytest.mark.parametrize(
    ("seed", "rules"), list(itertools.product(range(5), [(1, False), (1, True), (2, True)]))
)
def test_the_search_finds_the_exact_optimum(seed, rules):
    sides, by_state = rules
    payouts = np.random.default_rng(seed).random((21, ACTIONS))
    action, steps, root = solve(payouts, sides, by_state)
    values = exact(payouts, sides)
    assert action == values.argmax()
    assert root["values"][action] == pytest.approx(values.max(), abs=0.02)
    assert (steps, root["visits"].sum()) == (50_000 * STEPS, 50_000)


def test_uct_h_plans_over_action_histories_and_uct_over_states():
    payouts = np.zeros((21, ACTIONS))
    payouts[0, 1] = 0.6  # for sure
    payouts[1, 0] = payouts[2, 1] = 1  # for calling a coin that has been seen
    assert solve(payouts, 2, by_state=True)[0] == 0
    assert solve(payouts, 2, by_state=False)[0] == 1


def test_untried_actions_go_first_and_then_the_upper_bound_rules():
    payouts = np.zeros((21, ACTIONS))
    payouts[0] = 0.2, 0.0
    visits = np.ones(2)
    for total in range(2, 100):
        visits[np.argmax(payouts[0] + 0.5 * np.sqrt(np.log(total) / visits))] += 1
    _, steps, root = solve(payouts, 1, iterations=100, depth=1)
    assert (root["visits"].tolist(), steps) == (visits.tolist(), 100)


@pytest.mark.parametrize("paired", [False, True])
def test_a_search_in_slices_or_uncompiled_is_the_same_search(paired, monkeypatch):
    payouts = np.random.default_rng(0).random((21, ACTIONS)).round()  # so that there are ties
    whole = solve(payouts, 2, paired=paired, iterations=301)
    monkeypatch.setattr(module, "SLICE", 7)  # which only uncompiled code sees
    in_python = np.errstate(over="ignore")(module.grow.py_func)
    sliced = solve(payouts, 2, paired=paired, iterations=301, entry=in_python)
    np.testing.assert_equal(whole, sliced)


def test_a_huge_search_comes_up_for_ctrl_c_and_then_starts_afresh():
    rng, slices = np.random.default_rng(0), []

    def interrupted(casino, tree, budget):
        slices.append(search_casino(casino, tree, budget)[1])
        raise KeyboardInterrupt

    searcher = Search(SearchOptions(iterations=100_000, depth=STEPS), ACTIONS, rng)
    casino = Casino(np.ones((21, ACTIONS)), 1, np.zeros(2, np.int64), stream_from(rng))
    with pytest.raises(KeyboardInterrupt):
        searcher.run(casino, interrupted)
    assert 0 < slices[0] < SLICE + STEPS
    assert searcher.run(casino, search_casino)[1] == 100_000 * STEPS


def test_paired_actions_take_turns():
    payouts = np.random.default_rng(0).random((21, ACTIONS))
    assert solve(payouts, 1, paired=True, iterations=100)[2]["visits"].tolist() == [50, 50]
