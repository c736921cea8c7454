"""Users' types in the compiled form. Each class here costs a compilation, so there are few."""

import os
import subprocess
import sys

import numpy as np
import pytest

import adhoclab
from adhoclab.scenarios.catalogue import import_member
from adhoclab.sim.cache import version_of

MODULE = """
from typing import NamedTuple

import helper


class Counter(NamedTuple):
    stride: int = 1
    cheats: bool = False

    def act(self, scene, seat, me):
        me.memory += self.stride
        return -1 if self.cheats else helper.wrapped(me.memory)

    def sample(self, scene, seat, me):
        return 0
"""
HELPER = "import adhoclab\nLIMIT = {}\n@adhoclab.inlined\ndef wrapped(n):\n    return n % LIMIT\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compiled")
    (folder / "counter.py").write_text(MODULE)
    (folder / "helper.py").write_text(HELPER.format(7))
    return folder


@pytest.fixture(autouse=True)
def inside(folder, monkeypatch):
    monkeypatch.syspath_prepend(folder)


def hunt(**options):
    types = {"mine": {"class": "counter:Counter", "options": options}}
    team = {"lineup": ["mine", "counter:Counter", "greedy"]}
    return adhoclab.model(
        "pursuit", 0, {"types": types, "teammates": team, "learner.policy": "random"}
    )


def test_it_plays_with_its_options_and_its_memory_and_a_wrong_action_is_an_error():
    model = hunt(stride=2)
    played = []
    for _ in range(2):
        model.step()
        played.append(model.actions[:2].tolist())
    assert played == [[2, 1], [4, 2]]
    with pytest.raises(ValueError, match="an action that the world does not have"):
        model.step()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"strid": 2}, "did you mean 'stride'"), ({"stride": "far"}, "stride as a number")],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(adhoclab.BadInputError, match=message):
        hunt(**options)


def test_conform_holds_its_sampler_to_its_probabilities():
    settings = {"teammates.options.cheats": True, "learner.policy": "random"}
    with pytest.raises(adhoclab.ConformanceError, match=r"0.2, 0.2\], but it draws \[1.0, 0.0"):
        adhoclab.conform("counter:Counter", "pursuit", settings, role="teammate")


def test_its_cache_follows_a_constant_in_another_file(folder, tmp_path):
    (tmp_path / "counter.py").write_text(MODULE)
    probe = "from counter import *; from adhoclab.sim.cache import *; print(version_of((Counter,)))"

    def version(limit):
        (tmp_path / "helper.py").write_text(HELPER.format(limit))
        line = [sys.executable, "-B", "-c", probe]
        return subprocess.check_output(line, cwd=tmp_path, text=True, env=os.environ).strip()

    assert version(7) == version_of((import_member("counter:Counter"),)) != version(5)


def test_a_built_in_type_can_be_named_with_options_of_its_own(drawn):
    types = {"Nearest": {"class": "l1", "options": {"far": -1}}}
    cast = {"A": {"type": "NEAREST", "level": 1, "radius": 1, "angle": 1}}
    model = drawn("a.A....b", {"a": 0.1, "b": 0.1}, {"types": types}, **cast)
    model.run_for(2)
    assert np.array_equal(model.frame().state["present"], [False, True])
    assert model.result()["types"] == "nearest"
