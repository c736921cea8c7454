"""A folder that release 0.1.0 wrote, beside the tables that it read from it."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from adhoclab.experiments.results import Results

RELEASE = Path(__file__).parent / "release-0.1.0"


@pytest.fixture
def folder(lab):
    """A copy, which must be left as it was."""
    shutil.copytree(RELEASE / "results", lab / "old")
    before = {path: path.read_bytes() for path in (lab / "old").rglob("*.*")}
    yield lab / "old"
    assert {path: path.read_bytes() for path in before} == before


def test_it_opens_whole(folder):
    results = Results(folder)
    assert (results.name, results.version, results.seeds) == ("sweep", "0.1.0", range(3, 7))
    assert [settings["memory"] for settings in results.settings] == [1, 1, 2, 2]
    tables = {
        "episodes": results.episodes,
        "steps": results.steps,
        "failures": results.failures,
        "at_step": results.at_step(2),
        "summary": results.summary(),
        "curves": results.curves(),
        "compare": results.compare(),
    }
    for name, table in tables.items():
        expected = pd.read_csv(RELEASE / f"tables/{name}.csv")
        assert len(expected)
        pd.testing.assert_frame_equal(table[expected.columns], expected, check_dtype=False)


def test_it_takes_no_episodes_of_this_version(folder, write, command, capsys):
    write("mine.py", agent="return 0")
    assert command("batch", str(RELEASE / "sweep.toml"), "--out", str(folder)) == 2
    assert "played by adhoclab 0.1.0" in capsys.readouterr().err
