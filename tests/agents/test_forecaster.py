from math import exp, log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from adhoclab.agents.forecaster import Forecaster


def test_weights_follow_total_losses_at_the_present_rate():
    forecaster = Forecaster(2)
    for losses in ([1, 0], [1, 0.5]):
        forecaster.update(np.array(losses, float))
    second, third = (1 / (1 + exp(gap * sqrt(4 * log(2) / t))) for gap, t in ((1, 2), (1.5, 3)))
    assert forecaster.weights == pytest.approx([third, 1 - third])
    assert forecaster.regret == pytest.approx(0.5 + second + (1 - second) / 2 - 0.5)


@given(arrays(float, st.tuples(st.integers(1, 80), st.integers(1, 6)), elements=st.floats(0, 1)))
def test_regret_is_within_its_bound_for_any_losses(rounds):
    experts = rounds.shape[1]
    forecaster = Forecaster(experts)
    for played, losses in enumerate(rounds, 1):
        forecaster.update(losses)
        assert forecaster.regret <= sqrt(played * log(experts)) + 1e-9


@pytest.mark.parametrize("experts", [2, 3, 20])
def test_regret_is_within_its_bound_when_the_favourite_always_loses(experts):
    forecaster = Forecaster(experts)
    for played in range(1, 1001):
        forecaster.update(np.eye(experts)[forecaster.weights.argmax()])
        assert forecaster.regret <= sqrt(played * log(experts))


def test_weights_survive_a_long_run_in_which_everyone_is_wrong():
    forecaster = Forecaster(3)
    forecaster.update(np.array([1e6, 1e6, 1e6 + 100]))
    assert forecaster.weights == pytest.approx([0.5, 0.5, 0])
