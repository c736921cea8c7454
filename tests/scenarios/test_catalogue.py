import json
import subprocess
import sys
import textwrap

import pytest

import adhoclab
from adhoclab.scenarios.catalogue import import_member
from adhoclab.scenarios.foraging.world import Foraging
from adhoclab.scenarios.loading import load_scenario
from adhoclab.sim.errors import BadInputError

QUICK = {"adversary.policy": "random", "learner.estimator": "prior", "max_steps": 4}
MINE = """
import adhoclab

class Mine(adhoclab.Policy):
    def act(self, view):
        return self.briefing.options.options.get("always", 2)

class Unfinished(adhoclab.Policy):
    pass

class Stranger:
    pass
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes `own.py` in a new current folder, which is not on the path."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield lambda text: (tmp_path / "own.py").write_text(textwrap.dedent(text), encoding="utf-8")
    sys.modules.pop("own", None)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    folder = tmp_path / "site" / "plugin-1.0.dist-info"
    folder.mkdir(parents=True)
    (folder / "METADATA").write_text("Name: plugin\nVersion: 1.0\n")
    points = "[adhoclab.foraging.learner]\nEastward = own:Mine\ngreedy = own:Mine\n"
    (folder / "entry_points.txt").write_text(points)
    monkeypatch.syspath_prepend(folder.parent)


def learner_action(name, **more):
    model = adhoclab.model("foraging", 0, {**QUICK, "learner.policy": name, **more})
    model.step()
    return model.actions[model.learners[0].seat]


@pytest.mark.parametrize("name", ["own:Mine", " own : Mine ", "own.py:Mine", "./own.py:Mine"])
def test_a_class_in_the_current_folder_plays(write, name):
    write(MINE)
    assert learner_action(name) == 2


def test_a_class_stands_for_its_name(write):
    write(MINE)
    assert learner_action(import_member("own:Mine")) == 2


def test_an_estimator_of_ones_own_is_checked(write):
    write("""
    import adhoclab

    class Vague(adhoclab.Estimator):
        def belief(self):
            return self.prior()._replace(adversary=[1])
    """)
    with pytest.raises(ValueError, match=r"Vague: belief\(\).adversary should have the shape"):
        learner_action("random", **{"learner.estimator": "own:Vague"})


def test_free_options_reach_the_class(write):
    write(MINE)
    assert learner_action("own:Mine", **{"learner.options.always": 3}) == 3


def test_a_file_saved_on_windows_loads(write, tmp_path):
    (tmp_path / "own.py").write_bytes(MINE.replace("\n", "\r\n").encode("utf-8-sig"))
    assert learner_action("own:Mine") == 2


def test_an_entry_point_plays_and_is_stored_as_its_class(write, installed):
    write(MINE)
    assert learner_action("EASTWARD") == 2
    assert Foraging.catalogue("learner").canonical("eastward") == "own:Mine"


def test_an_entry_point_cannot_replace_one_of_ours(installed):
    assert (
        Foraging.catalogue("learner").choices()["greedy"]
        == Foraging.catalogue("learner").entries["greedy"]
    )


def test_validating_and_listing_import_nothing(write, installed):
    write("raise SystemExit('imported')")
    assert load_scenario("foraging", {"learner.policy": "own:Mine"}).learner.policy == "own:Mine"
    assert "eastward" in Foraging.catalogue("learner").choices()
    assert "own" not in sys.modules


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent:Mine", "there is no absent.py in"),
        ("absent.inner:Mine", "no installed module called absent.inner"),
        ("own:mine", r"own\.py, unknown class 'mine'; did you mean 'Mine'"),
        ("own:adhoclab", "unknown class 'adhoclab'"),
        ("own:Stranger", "should extend adhoclab.Policy"),
        ("own:Unfinished", "does not define act"),
        ("own:", "should be module:Class"),
        (":Mine", "should be module:Class"),
        ("my-file:Mine", "should be module:Class"),
        ("own.Mine", "is written module:Class"),
    ],
)
def test_a_wrong_name_is_bad_input(write, name, message):
    write(MINE)
    with pytest.raises(BadInputError, match=message):
        learner_action(name)


def test_a_failed_import_inside_the_module_is_its_own_error(write):
    write("import own_dependency")
    with pytest.raises(ModuleNotFoundError, match="own_dependency"):
        learner_action("own:Mine")


def command(folder, *arguments):
    # -P keeps the folder off the path, as the installed command does.
    line = [sys.executable, "-P", "-m", "adhoclab", *arguments]
    return subprocess.run(line, cwd=folder, capture_output=True, text=True, check=False)


def test_a_file_called_agents_runs_and_its_recording_checks_without_it(tmp_path):
    (tmp_path / "agents.py").write_text(MINE)
    settings = [f"--set={key}={value}" for key, value in QUICK.items()]
    run = ["run", "foraging", "--set=learner.policy=agents:Mine", *settings]
    played = command(tmp_path, *run, "--json", "--record", "mine.rec")
    assert json.loads(played.stdout)["settings"]["learner"]["policy"] == "agents:Mine"

    (tmp_path / "agents.py").write_text("1 / 0")
    assert command(tmp_path, "check", "mine.rec").returncode == 0
    broken = command(tmp_path, *run)
    assert broken.returncode == 1
    assert 'agents.py", line 1' in broken.stderr
    assert "ZeroDivisionError" in broken.stderr
