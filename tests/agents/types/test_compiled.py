"""Users' types in the compiled form: checked like plain Python, and never stale."""

import copy
import pickle
import sys

import numpy as np
import pytest

import adhoclab
from adhoclab.scenarios.catalogue import import_member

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
    with pytest.raises(ValueError, match="Counter played 6; actions are 0 to 4"):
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


@pytest.fixture
def written(tmp_path, monkeypatch):
    """Writes the class `Mine` with one method into a new module, and gives its name."""
    monkeypatch.syspath_prepend(tmp_path)

    def write(method, body, top=""):
        module = f"mine_{len(sys.modules)}"
        arguments = {
            "probabilities": "scene, seat, me, out",
            "choose": "board, state, seat, me, levels",
        }.get(method, "scene, seat, me")
        lines = ["import enum, typing, numba, numpy as np", top, "class Mine(typing.NamedTuple):"]
        lines += [f"    def {method}(self, {arguments}):", f"        {body}"]
        (tmp_path / f"{module}.py").write_text("\n".join(lines))
        import_member(f"{module}:Mine")
        return f"{module}:Mine"

    return write


def chase(name, place):
    """A pursuit in which the class is really played, or only weighed, or only searched with."""
    settings = {
        "played": {"teammates.types": [name], "learner.policy": "random"},
        "weighed": {"learner": {"types": [name], "policy": "random", "estimator": "bayes"}},
        "searched": {"learner": {"types": [name], "estimator": "prior", "iterations": 5}},
    }
    return adhoclab.model("pursuit", 0, settings[place])


SUM = r"Mine.probabilities\(\) should give 5 numbers from 0 that sum to 1, not "
BOUNDS = r"Mine.\w+\(\): index is out of bounds"
UNCHECKED_HELPER = "@numba.njit\ndef at(cells, index):\n    return cells[index]"


@pytest.mark.parametrize(
    ("method", "body", "error", "message"),
    [
        ("probabilities", "out[:] = 1", ValueError, SUM + r"\[1.0, 1.0"),
        ("probabilities", "out[:] = np.nan", ValueError, SUM + r"\[nan"),
        ("probabilities", "out[0], out[1] = 1.5, -0.5", ValueError, SUM + r"\[1.5, -0.5, 0.0"),
        ("probabilities", "for a in range(6): out[a] = 1 / 6", IndexError, BOUNDS),
        ("act", "return scene.cells[len(scene.cells)] % 5", IndexError, BOUNDS),
        ("act", "return at(scene.cells, -(2**40)) % 5", IndexError, BOUNDS),
        ("act", "return seat // me.memory", ZeroDivisionError, r"Mine.act\(\): .* by zero"),
        ("act", "return -2", ValueError, "Mine played -2; actions are 0 to 4"),
        ("act", "return seat / 2", adhoclab.BadInputError, "a whole number, not float64"),
        ("act", "return scene.sells[0]", adhoclab.BadInputError, r"no sells(?s:.*)line 7: return"),
        ("act", "return int(np.zeros(2)[0])", adhoclab.BadInputError, "it makes an array"),
    ],
)
def test_a_mistake_is_an_error_that_names_the_class(written, method, body, error, message):
    name = written(method, body, UNCHECKED_HELPER)
    for place in ("played", "weighed", "searched"):
        with pytest.raises(error, match=message):
            chase(name, place).step()


def test_a_forager_that_chooses_no_item_is_named(written, drawn):
    with pytest.raises(ValueError, match="Mine chose 2"):
        drawn("a.A.b", A={"type": written("choose", "return 2")}).step()


def test_chances_that_are_not_written_are_zero(written):
    name = written("probabilities", "out[me.memory % 5] = 1; me.memory += 1")
    model = chase(name, "played")
    assert [model.step() or model.actions[0] for _ in range(7)] == [0, 1, 2, 3, 4, 0, 1]


@pytest.mark.parametrize(
    ("top", "body", "change"),
    [
        ("WAY = 1", "return WAY", "WAY = 3"),
        ("WAYS = np.array([1])", "return WAYS[0]", "WAYS[0] = 3"),
        ("def way(): return WAY\nWAY = 1", "return way()", "WAY = 3"),
        ("def way(): return 1", "return way()", "def way(): return 3"),
        ("import helper; helper.WAY = 1", "return helper.WAY", "helper.WAY = 3"),
        ("WAY = 1", "return (lambda: WAY)()", "WAY = 3"),
        ("M = enum.IntEnum('M', {'A': 1})", "return M.A", "M = enum.IntEnum('M', {'A': 3})"),
        ("", "return 1", "Mine.act = lambda self, scene, seat, me: 3"),
    ],
)
def test_the_code_that_plays_is_the_code_that_is_loaded(written, top, body, change):
    name = written("act", body, top)
    settings = {"teammates.types": [name], "learner": {"policy": "random", "estimator": "bayes"}}
    for way, statement in ((1, ""), (3, change)):
        exec(statement, vars(sys.modules[name.partition(":")[0]]))
        model = adhoclab.model("pursuit", 0, settings)
        model.run_for(8)
        assert model.actions[:3].tolist() == [way] * 3
        assert model.metrics["type_error"] < 0.01


def test_classes_of_one_name_keep_their_own_code_also_in_copies(written):
    lineup = [written("act", f"return {way}") for way in (2, 0, 3)]
    model = adhoclab.model("pursuit", 0, {"teammates.lineup": lineup, "learner.policy": "random"})
    for twin in (copy.deepcopy(model), pickle.loads(pickle.dumps(model)), model):
        twin.step()
        assert twin.actions[:3].tolist() == [2, 0, 3]


def test_a_built_in_type_can_be_named_with_options_of_its_own(drawn):
    types = {"Nearest": {"class": "l1", "options": {"far": -1}}}
    cast = {"A": {"type": "NEAREST", "level": 1, "radius": 1, "angle": 1}}
    model = drawn("a.A....b", {"a": 0.1, "b": 0.1}, {"types": types}, **cast)
    model.run_for(2)
    assert np.array_equal(model.frame().state["present"], [False, True])
    assert model.result()["types"] == "nearest"
