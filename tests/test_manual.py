"""Follows pages of the manual as a reader would, in an empty folder."""

import csv
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import adhoclab
from adhoclab.cli.app import app

DOCS = Path(__file__).parent.parent / "docs"
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """Saves a page's titled blocks, and runs its commands and its Python."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def follow(page):
        names = {}
        for language, title, text in BLOCK.findall((DOCS / page).read_text(encoding="utf-8")):
            if title:
                with open(title, "a", encoding="utf-8") as file:
                    file.write(text)
            elif language == "python":
                exec(text, names)
            elif language == "sh":
                for program, *arguments in map(shlex.split, text.splitlines()):
                    assert program == "adhoclab"
                    fewer = ["--episodes=2", "--workers=2"] if arguments[0] == "batch" else []
                    assert not app([*arguments, *fewer], standalone_mode=False), arguments
        return names

    yield follow
    for name in ("agents", "mine", "tiger"):
        sys.modules.pop(name, None)


def test_the_tutorial_ends_in_a_figure_of_the_readers_type_being_inferred(follow, capsys):
    follow("tutorial.md")
    assert re.search(r"Westerner (9\d|100)% +Westerner", capsys.readouterr().out)
    with open("results/episodes.csv", encoding="utf-8") as file:
        errors = {
            row["learner.estimator"]: float(row["type_error"]) for row in csv.DictReader(file)
        }
    assert errors["bayes"] < 0.2 < errors["prior"] == pytest.approx(2 / 3)
    assert "Telling a Westerner" in Path("results/report.html").read_text(encoding="utf-8")
    assert list(Path("results/figures").iterdir())
    assert Path("first.png").read_bytes().startswith(b"\x89PNG")


def test_your_own_agent(follow, capsys):
    follow("your-own-agent.md")
    assert "agents:Wanderer conforms" in capsys.readouterr().out


def test_a_newcomer_adds_a_type_an_estimator_and_a_world_from_the_architecture_page(follow):
    follow("architecture.md")
    results = [adhoclab.run("cart.toml", seed) for seed in range(8)]
    assert {result["types"] for result in results} == {"eager", "idle"}
    assert all(result["finished"] and result["type_error"] < 0.01 for result in results)


def test_your_own_world(follow, capsys):
    follow("your-own-world.md")
    assert "tiger:Tiger conforms" in capsys.readouterr().out
    results = [adhoclab.run("tiger.toml", seed) for seed in range(10)]
    # Opening a door unheard earns -45 on average, and never opening one earns -100.
    assert sum(result["reward"] for result in results) / 10 > -10


def test_your_own_types(monkeypatch):
    monkeypatch.syspath_prepend(DOCS.parent)
    (_, _, text), *_ = BLOCK.findall((DOCS / "your-own-types.md").read_text(encoding="utf-8"))
    model = adhoclab.model(tomllib.loads(text), 0, {"learner.estimator": "prior"})
    assert model.setup.believed_types == ("l1", "westerly", "nearest")


def test_environments(follow):
    names = follow("environments.md")
    assert names["envs"].num_envs == 4
    assert all(names["truncations"].values())
    assert names["outside"].finished


def test_training_on_lbf_and_pursuit(follow):
    names = follow("training.md")
    assert names["observations"].shape == (256, 1, 24)
    assert names["result"]["simulated_steps"] > 0


def test_mesa(follow):
    names = follow("mesa.md")
    assert names["tracks"].index.get_level_values("Step").max() == 10
    assert [row["reward"] for row in names["rows"]] == [1, 1, 1]
    assert len({row["Step"] for row in names["rows"]}) == 3


def test_the_shell_completes_a_command():
    asking = {
        "_ADHOCLAB_COMPLETE": "complete_bash",
        "COMP_WORDS": "adhoclab con",
        "COMP_CWORD": "1",
    }
    line = [sys.executable, "-m", "adhoclab"]
    assert subprocess.check_output(line, env=os.environ | asking, text=True).split() == ["conform"]
