import random
import sys

import pytest
from typer.testing import CliRunner

import adhoclab
from adhoclab.cli.app import app

QUICK = {"adversary.policy": "random", "learner.estimator": "prior", "max_steps": 12}
FLAWED = """
import itertools, random
import numpy as np
import adhoclab

class Sound(adhoclab.Policy):
    def act(self, view):
        return self.rng.integers(5)

class Oracle(Sound):
    informed = True
    def __init__(self, briefing, truth):
        super().__init__(briefing)

class Unseeded(Sound):
    def act(self, view):
        return random.randrange(5)

class Scribbler(Sound):
    def observe(self, transition):
        transition.after.state.facing[:] = 0

class EarlyScribbler(Sound):
    def start(self, view):
        view.weights.sort()

class Forgetful(Sound):
    def start(self, view):
        self.counts = np.zeros(5)
    def observe(self, transition):
        self.counts[transition.actions[self.seat]] += 1
    def mind(self):
        return {"counts": self.counts}

class Closed(Sound):
    def start(self, view):
        rng = self.rng
        self.draw = lambda: rng.integers(5)
    def act(self, view):
        return self.draw()

class Generating(Sound):
    def start(self, view):
        self.plan = (step for step in range(9))

class Wild(Sound):
    def act(self, view):
        return 5
"""


@pytest.fixture(autouse=True)
def flawed(tmp_path, monkeypatch):
    (tmp_path / "flawed.py").write_text(FLAWED)
    monkeypatch.syspath_prepend(tmp_path)
    random.seed(0)
    yield
    sys.modules.pop("flawed", None)


@pytest.mark.parametrize("role", ["learner", "teammate", "adversary"])
def test_a_sound_class_conforms(role):
    from flawed import Sound

    assert f"plays as the {role}" in adhoclab.conform(Sound, overrides=QUICK, role=role)[0]


@pytest.mark.parametrize("scenario", ["pursuit", "task-pursuit", "ecommerce"])
@pytest.mark.parametrize("role", ["learner", "teammate"])
def test_other_worlds_take_a_class_too(scenario, role):
    name = "adhoclab.agents.basic:Random"
    assert f"plays as the {role}" in adhoclab.conform(name, scenario, role=role, steps=5)[0]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Unseeded", "two runs differ in actions"),
        ("Forgetful", "minds.counts of step 0 changed afterwards"),
        ("Closed", "a copy of the model and its original differ"),
        ("Generating", "cannot be copied"),
    ],
)
def test_each_flaw_is_named(name, message):
    with pytest.raises(adhoclab.ConformanceError, match=message):
        adhoclab.conform(f"flawed:{name}", overrides=QUICK)


@pytest.mark.parametrize("name", ["Scribbler", "EarlyScribbler"])
def test_writing_to_a_view_is_an_error(name):
    with pytest.raises(ValueError, match="read-only"):
        adhoclab.conform(f"flawed:{name}", overrides=QUICK)


def test_a_wrong_action_is_an_error():
    with pytest.raises(ValueError, match="played 5; actions are 0 to 4"):
        adhoclab.conform("flawed:Wild", overrides=QUICK)


def test_an_informed_learner_is_called_an_oracle():
    assert "oracle" in adhoclab.conform("flawed:Oracle", overrides=QUICK)[-1]


def test_a_class_that_would_not_play_does_not_pass():
    with pytest.raises(adhoclab.BadInputError, match="would not play"):
        adhoclab.conform("flawed:Wild", overrides={**QUICK, "learner.count": 0})


@pytest.mark.parametrize(
    ("name", "status", "words"), [("Sound", 0, "conforms"), ("Unseeded", 1, "self.rng")]
)
def test_the_command_reports_by_its_status(name, status, words):
    settings = [f"--set={key}={value}" for key, value in QUICK.items()]
    result = CliRunner().invoke(app, ["conform", f"flawed:{name}", *settings])
    assert result.exit_code == status
    assert words in result.output
