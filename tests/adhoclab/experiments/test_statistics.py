import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from adhoclab.experiments.statistics import (
    MeanCurve,
    bootstrap,
    holm,
    interquartile_mean,
    margin,
    overall_mean,
    paired_test,
)


def test_a_margin_matches_the_printed_t_table():
    assert margin(np.sqrt(10), 10) == pytest.approx(3.250, abs=1e-3)
    assert np.isnan(margin(0.0, 1))


def test_a_paired_test_matches_scipy():
    ours, theirs = np.random.default_rng(0).normal([[0.4], [0]], 1, (2, 30))
    test, reference = paired_test(ours - theirs), stats.ttest_rel(ours, theirs)
    assert test.p == pytest.approx(reference.pvalue)
    assert (test.low, test.high) == pytest.approx(reference.confidence_interval(0.99))
    assert test.effect == pytest.approx(reference.statistic / np.sqrt(30))


def test_differences_with_no_spread():
    assert paired_test(np.zeros(5)).p == 1
    assert paired_test(np.ones(5)).p == 0
    assert np.isnan(paired_test(np.ones(1)).p)


def test_the_interquartile_mean_drops_a_quarter_at_each_end():
    values = np.array([[100, 2], [3, 4], [-50, 1], [7, 8]], float)
    assert bootstrap(interquartile_mean, values, 0.9).score == (2 + 3 + 4 + 7) / 4


def test_a_bootstrap_of_coin_tosses_has_the_binomials_quantiles_however_many_teammates_agree():
    tosses = np.arange(100.0) % 2
    for teammates in (1, 5):
        _, low, high = bootstrap(overall_mean, np.tile(tosses[:, None], teammates), 0.9)
        assert (low, high) == pytest.approx(np.divide(stats.binom.interval(0.9, 100, 0.5), 100))


def test_holm_by_hand():
    corrected = holm(np.array([0.04, np.nan, 0.01, 0.03, 0.9]))
    np.testing.assert_allclose(corrected, [0.09, np.nan, 0.04, 0.09, 0.9])


@given(st.lists(st.lists(st.integers(-9, 9), min_size=1, max_size=12), min_size=2, max_size=8))
def test_a_mean_curve_is_that_of_curves_padded_with_their_last_value(lists):
    curves, running = [1e9 + np.array(values, float) for values in lists], MeanCurve()
    for curve in curves:
        running.add(curve)
    length = max(map(len, curves))
    padded = np.array([np.pad(curve, (0, length - len(curve)), "edge") for curve in curves]) - 1e9
    mean, half = running.estimate()
    np.testing.assert_allclose(mean - 1e9, padded.mean(axis=0), atol=1e-6)
    expected = stats.t.ppf(0.995, len(curves) - 1) * stats.sem(padded)
    np.testing.assert_allclose(half, expected, atol=1e-5)
