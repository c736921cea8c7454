import numpy as np
import pytest
from scipy import stats

import adhoclab
from adhoclab.experiments import results as results_module
from adhoclab.experiments.reports.figures import Plotter
from adhoclab.experiments.results import Results
from adhoclab.experiments.schema import Figure

CHASE = {"size": [5, 5], "max_steps": 12, "learner.count": 0, "teammates.count": 4}
TYPES = {"plain": "greedy", "wobbly": "greedy-probabilistic"}
SEEDS = range(5, 17)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Episodes of uneven length, some of them cut short."""
    experiment = {
        "scenario": "pursuit",
        "seed": SEEDS.start,
        "episodes": len(SEEDS),
        "set": {key: value for key, value in CHASE.items() if key != "max_steps"},
        "vary": {"max_steps": [8, 12]},
        "variants": {label: {"teammates.types": [name]} for label, name in TYPES.items()},
        "figures": [{"metric": "steps"}],
    }
    return adhoclab.batch(experiment, tmp_path_factory.mktemp("chase"), workers=2, quiet=True)


@pytest.fixture(scope="module")
def steps():
    """[variant][seed], played one at a time with no batch."""

    def play(name, seed):
        return adhoclab.run("pursuit", seed, {**CHASE, "teammates.types": [name]})

    played = {label: [play(name, seed) for seed in SEEDS] for label, name in TYPES.items()}
    return {
        label: np.array([each["steps"] if each["finished"] else np.inf for each in episodes])
        for label, episodes in played.items()
    }


def wobbly(table):
    return table.query("max_steps == 12 and variant == 'wobbly'")


def test_episodes_are_those_that_run_plays(results, steps, monkeypatch):
    monkeypatch.setattr(results_module, "PAGE", 5)
    rows = wobbly(Results(results.folder).episodes)
    assert list(rows["seed"]) == list(SEEDS)
    assert list(rows["steps"]) == list(steps["wobbly"].clip(max=12))
    assert list(rows["finished"]) == list(steps["wobbly"] <= 12)


def test_an_episode_that_has_ended_keeps_its_last_value(results, steps):
    assert 0 < np.mean(steps["wobbly"] < 9) < 1
    assert list(wobbly(results.at_step(9))["reward"]) == list(steps["wobbly"] <= 9)
    caught = [np.mean(steps["wobbly"] <= step) for step in range(13)]
    assert list(wobbly(results.curves()).query("metric == 'reward'")["mean"]) == pytest.approx(
        caught
    )


def test_steps_run_from_the_opening_to_the_end(results, steps):
    rows = wobbly(results.steps).groupby("seed")["step"]
    assert set(rows.min()) == {0}
    assert list(rows.max()) == list(steps["wobbly"].clip(max=12))


def test_summary_and_comparison_match_scipy(results, steps):
    ours, theirs = steps["wobbly"].clip(max=12), steps["plain"].clip(max=12)
    mean = wobbly(results.summary()).set_index("metric").loc["steps"]
    assert (mean.low, mean.high) == pytest.approx(
        stats.ttest_1samp(ours, 0).confidence_interval(0.99)
    )
    test = wobbly(results.compare()).set_index("metric").loc["steps"]
    assert test.difference == pytest.approx(np.mean(ours - theirs))
    assert test.p == pytest.approx(stats.ttest_rel(ours, theirs).pvalue)
    assert test.p <= test.p_holm <= 2 * test.p
    assert set(results.compare("WOBBLY")["variant"]) == {"plain"}


def test_a_figure_draws_the_numbers_that_it_names(results, steps):
    figure = Figure(metric="reward", at_step=9, only={"variant": ["wobbly"]}, x="max_steps")
    (series,) = Plotter(results).chart(figure).panels[0].series
    assert series.x == [8, 12]
    assert list(series.mean) == pytest.approx([np.mean(steps["wobbly"] <= n) for n in (8, 9)])


def test_curves_get_a_panel_for_each_value_and_a_line_for_each_variant(results, steps):
    chart = Plotter(results).chart(Figure(metric="reward", x="step", panels="max_steps", until=10))
    assert [panel.title for panel in chart.panels] == ["max_steps = 8", "max_steps = 12"]
    plain, _ = chart.panels[1].series
    assert (plain.label, plain.x[-1]) == ("plain", 10)
    assert plain.mean[-1] == pytest.approx(np.mean(steps["plain"] <= 10))


def test_the_report_counts_the_episodes_cut_short(results, steps):
    cut = sum(np.sum(each > limit) for each in steps.values() for limit in (8, 12))
    assert f"{cut} were cut short" in (results.folder / "report.html").read_text(encoding="utf-8")
    assert (results.folder / "figures/steps-by-max-steps.pdf").read_bytes().startswith(b"%PDF")


def test_an_index_names_one_row(results):
    row = results.episodes.loc[results.episodes["steps"].idxmax()]
    assert row["steps"] == 12
    assert results.labels[row["combination"]] == dict(row[["max_steps", "variant"]])
    tables = results.steps, results.at_step(3), results.summary(), results.curves()
    assert all(table.index.is_unique for table in (*tables, results.compare()))
