"""A results folder or a recording may come from anyone, so opening one imports nothing."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

import adhoclab
from adhoclab.cli.viewing import opened, request_from
from adhoclab.experiments.results import Results
from adhoclab.scenarios.loading import load_scenario
from adhoclab.scenarios.replay import check_recording, open_recording
from adhoclab.sim.recording import write_recording
from adhoclab.viz.report import page

EXTRA = "open('ran', 'w').close()\ndef m(model): return 1"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    experiment = {
        "scenario": "pursuit",
        "episodes": 1,
        "set": {"max_steps": 1, "learner.policy": "random", "teammates.types": ["random"]},
        "vary": {"size": [5, 6]},
        "figures": [{"metric": "reward"}],
    }
    return adhoclab.batch(experiment, tmp_path_factory.mktemp("played"), workers=1).folder


@pytest.fixture
def theirs(played, tmp_path, monkeypatch):
    """Copies a folder in, with a module beside its store, and changes its settings."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    monkeypatch.setattr(page, "draw", lambda chart: {"png": b"", "pdf": b""})
    shutil.copytree(played, "theirs")
    Path("theirs/extra.py").write_text(EXTRA)

    def change(changes):
        settings = Results("theirs").settings[0] | changes
        with closing(sqlite3.connect("theirs/results.sqlite")) as database, database:
            database.execute("UPDATE combinations SET settings = ?", (json.dumps(settings),))

    yield change
    for name in ("theirs", "theirs.extra"):
        sys.modules.pop(name, None)


def request_for(where="size=5", trust=False):
    return request_from("theirs", 0, None, None, [where], trust)


NAMINGS = pytest.mark.parametrize(
    "changes",
    [
        {"metrics": {"m": "theirs.extra:m"}},
        {"metrics": {"m": "theirs/extra.py:m"}},
        {"metrics": {"options": " ./theirs/extra.py : m "}},
        {"learner": {"Policy": "theirs/extra.py:M"}},
        {"learner": {"estimator": "theirs.extra:M"}},
        {"teammates": {"types": ["a"]}, "types": {"a": {"class": "theirs/extra:M"}}},
        {"world": "theirs/extra.py:M"},
    ],
)


@NAMINGS
def test_a_folder_that_names_code_is_read_but_not_played_without_trust(theirs, changes):
    theirs(changes)
    with pytest.raises(adhoclab.BadInputError, match=r"would import 'theirs.extra.*add --trust"):
        opened(request_for())
    assert len(Results("theirs").episodes) == 2
    assert adhoclab.report("theirs").exists()
    assert not Path("ran").exists()


def test_with_trust_it_plays_and_so_does_the_windows_command(theirs):
    theirs({"metrics": {"m": "theirs.extra:m"}})
    request = request_for(trust=True)
    assert next(opened(request)[0].frames).metrics["m"] == 1
    assert request.command().endswith("--where size=5 --trust")


@pytest.mark.parametrize("where", ["size=6", "size=[6, 6]"])
def test_where_takes_a_value_as_it_was_written_or_as_tables_show_it(theirs, where):
    assert request_for(where).scenarios()[0].size == (6, 6)


@NAMINGS
def test_a_recording_opens_and_checks_without_the_code_that_it_names(theirs, changes):
    scenario = load_scenario(Results("theirs").settings[0])
    model = scenario.build(0)
    write_recording("a.rec", scenario.settings() | changes, 0, model.setup, model.frames())
    assert open_recording("a.rec").complete
    assert len(list(opened(Path("a.rec"))[0].frames)) == 2
    assert check_recording("a.rec") == "the rules agree up to step 1"
    assert not Path("ran").exists()
