import numpy as np
import pytest

from adhoclab.agents.q_learning import QOptions, QTable


def table(**options):
    return QTable(3, QOptions(**options), np.random.default_rng(0))


def test_a_value_moves_towards_the_reward_and_the_best_that_follows():
    values = table(rate=0.5, discount=0.9)
    values.learn("goal", 2, 10, None)
    values.learn("start", 0, 1, "goal")
    assert values.values("goal") == [0, 0, 5]
    assert values.values("start") == pytest.approx([0.5 * (1 + 0.9 * 5), 0, 0])


@pytest.mark.parametrize(("exploration", "shares"), [(0, [0, 0.5, 0.5]), (0.3, [0.1, 0.45, 0.45])])
def test_it_draws_among_the_best_unless_it_explores(exploration, shares):
    values = table(exploration=exploration)
    values.learn("state", 0, -1, None)
    counts = np.bincount([values.choose("state") for _ in range(4000)], minlength=3)
    assert counts / 4000 == pytest.approx(shares, abs=0.025)
