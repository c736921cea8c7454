"""Folders of earlier formats, beside the tables that the code of their day read from them."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from adhoclab.experiments.results import Results

RELEASE = Path(__file__).parent / "release-0.1.0"
SECOND_RELEASE = Path(__file__).parent / "release-0.2.0"


@pytest.fixture
def folder(lab):
    """A copy, which must be left as it was."""
    shutil.copytree(RELEASE / "results", lab / "old")
    before = {path: path.read_bytes() for path in (lab / "old").rglob("*.*")}
    yield lab / "old"
    assert {path: path.read_bytes() for path in before} == before


def assert_tables_are_as_released(results, release, **further):
    tables = {
        "episodes": results.episodes,
        "steps": results.steps,
        "failures": results.failures,
        "at_step": results.at_step(2),
        "summary": results.summary(),
        "curves": results.curves(),
        "compare": results.compare(),
        **further,
    }
    for name, table in tables.items():
        expected = pd.read_csv(release / f"tables/{name}.csv")
        assert len(expected)
        pd.testing.assert_frame_equal(table[expected.columns], expected, check_dtype=False)


def test_it_opens_whole(folder):
    results = Results(folder)
    assert (results.name, results.version, results.seeds) == ("sweep", "0.1.0", range(3, 7))
    assert [settings["memory"] for settings in results.settings] == [1, 1, 2, 2]
    assert_tables_are_as_released(results, RELEASE)


def test_a_folder_of_release_0_2_0_opens_whole_and_takes_no_episodes(lab, write, command, capsys):
    shutil.copytree(SECOND_RELEASE / "results", lab / "old")
    results = Results("old")
    assert (results.version, results.confidence, results.baseline) == ("0.2.0", 0.9, "ol")
    assert_tables_are_as_released(
        results, SECOND_RELEASE, cross_play=results.cross_play(), scores=results.scores()
    )
    (lab / "old/episodes.csv").unlink()
    assert command("report", "old") == 0
    assert (lab / "old/figures/payoff.pdf").exists()
    made, released = (it / "episodes.csv" for it in (lab / "old", SECOND_RELEASE / "results"))
    assert made.read_text().splitlines() == released.read_text().splitlines()
    write("mine.py", agent="return 0")
    assert command("batch", str(SECOND_RELEASE / "sweep.toml"), "--out", "old") == 2
    assert "played by adhoclab 0.2.0" in capsys.readouterr().err


def test_format_2_opens_whole_and_takes_no_episodes(lab, command, capsys):
    stored = Path(__file__).parent / "format-2"
    shutil.copytree(stored, lab / "old")
    expected = pd.read_csv(stored / "episodes.csv").drop(columns="version")
    episodes = Results("old").episodes[expected.columns].fillna(np.nan)
    pd.testing.assert_frame_equal(episodes, expected, check_dtype=False)
    assert command("report", "old") == 0
    assert command("batch", str(stored / "sweep.toml"), "--out", "old") == 2
    assert "played by" in capsys.readouterr().err


def test_its_report_is_made_again_beside_the_old_one(folder, write, command, capsys):
    write("mine.py", "raise SystemExit('a report ran this')")
    for _ in range(2):
        assert command("report", str(folder), "--confidence", "0.9") == 0
        assert capsys.readouterr().out == f"{folder / 'report_2.html'}\n"
    first = pd.read_csv(RELEASE / "tables/summary.csv").query("metric == 'reward'").iloc[0]
    half = stats.t.ppf(0.95, first["episodes"] - 1) * first["sd"] / np.sqrt(first["episodes"])
    page = (folder / "report_2.html").read_text(encoding="utf-8")
    assert f"{first['mean']:.0f} ± {half:.0f}<" in page
    assert "90% intervals" in page
    assert "99%" not in page


def test_an_experiment_file_gives_it_its_figures(folder, lab, command):
    options = ("--experiment", str(RELEASE / "sweep.toml"), "--out", "new")
    assert command("report", str(folder), *options) == 0
    assert {path.stem for path in (lab / "new/figures").iterdir()} == {"reward-by-memory"}


def test_it_takes_no_episodes_of_this_version(folder, write, command, capsys):
    write("mine.py", agent="return 0")
    assert command("batch", str(RELEASE / "sweep.toml"), "--out", str(folder)) == 2
    assert "played by adhoclab 0.1.0" in capsys.readouterr().err
