"""A world from outside the package gets all that ours do."""

import json
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test

import adhoclab
from adhoclab.scenarios.catalogue import import_member
from adhoclab.scenarios.loading import load_scenario
from adhoclab.scenarios.registry import WORLDS
from adhoclab.scenarios.replay import check_recording
from adhoclab.scenarios.showing import as_toml

ROOT = Path(__file__).parents[2]
NAME, FILE = "examples.world:Rendezvous", str(ROOT / "examples/world.toml")


@pytest.fixture(autouse=True)
def beside_the_examples(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)


def apart(model):
    (x, y), (other_x, other_y) = model.state.positions
    return abs(x - other_x) + abs(y - other_y)


def command(folder, *arguments):
    line = [sys.executable, "-m", "adhoclab", *map(str, arguments)]
    return subprocess.run(line, cwd=folder, capture_output=True, text=True, check=True).stdout


def test_it_runs_and_its_recording_opens_and_checks_without_its_code(tmp_path):
    path = tmp_path / "a.rec"
    result = json.loads(command(ROOT, "run", "examples/world.toml", "--json", "--record", path))
    assert (result["finished"], result["settings"]["world"]) == (True, NAME)
    probe = "import sys; from adhoclab.scenarios.replay import *; print(check_recording('a.rec'))"
    probe += "; assert 'examples' not in sys.modules"
    said = subprocess.check_output([sys.executable, "-c", probe], cwd=tmp_path, text=True)
    assert f"unaltered up to step {result['steps']}" in said
    assert check_recording(path, NAME) == f"the rules agree up to step {result['steps']}"


def test_a_batch_plays_it_with_a_metric_of_ones_own(tmp_path, monkeypatch):
    (tmp_path / "measures.py").write_text("def height(model):\n    return model.size[1]\n")
    monkeypatch.syspath_prepend(tmp_path)
    settings = {"metrics.height": "measures:height", "learner.iterations": 5, "max_steps": 5}
    experiment = {"scenario": FILE, "episodes": 2, "set": settings, "vary": {"size": [[4, 5]]}}
    results = adhoclab.batch(experiment, tmp_path / "out", workers=1, quiet=True)
    assert results.episodes["height"].tolist() == [5, 5]


def test_a_metric_of_ones_own_is_collected_at_every_step(monkeypatch):
    monkeypatch.setattr(adhoclab, "apart", apart, raising=False)
    model = adhoclab.model(FILE, 0, {"metrics.apart": "adhoclab:apart"})
    first = apart(model)
    model.run_model()
    column = model.datacollector.get_model_vars_dataframe()["apart"].tolist()
    assert (column[0], column[-1], len(column)) == (first, 0, model.elapsed + 1)
    assert model.players[0].cell.coordinate == model.state.landmarks[model.setup.task]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_it_is_an_environment():
    env = adhoclab.gym_env(FILE)
    check_env(env, skip_render_check=True)
    fields = env.unpack(env.reset(seed=3)[0])
    assert fields["positions"].tolist() == list(map(list, env.model.state.positions))
    assert fields["true_task"] == -1
    parallel_api_test(adhoclab.parallel_env(FILE, {"teammates.count": 2}), 50)


def test_its_settings_are_checked_and_shown():
    with pytest.raises(adhoclab.BadInputError, match="did you mean 'size'"):
        load_scenario(FILE, {"sise": [3, 3]})
    with pytest.raises(adhoclab.BadInputError, match="no task 4, only 1 to 3"):
        load_scenario(FILE, {"task": 4})
    assert "# Width and height.\nsize = [11, 11]" in as_toml(load_scenario(FILE))


def test_a_built_in_world_is_named_the_same_way():
    by_class = adhoclab.run({"world": WORLDS.entries["matrix"].target})
    assert by_class["reward"] == adhoclab.run({"world": "matrix"})["reward"]


def test_an_entry_point_gives_it_a_name(tmp_path, monkeypatch):
    (folder := tmp_path / "plugin-1.0.dist-info").mkdir()
    (folder / "METADATA").write_text("Name: plugin\nVersion: 1.0\n")
    (folder / "entry_points.txt").write_text(f"[adhoclab.world]\nmeet = {NAME}\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert load_scenario({"world": "Meet"}).world == NAME


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"landmarks": [(0, 0)]}, "landmarks should be a number"),
        ({"landmarks": ((1,), (1, 2))}, "equally long"),
        ({"met": "no"}, "met should be"),
        ({"met": 2**70}, "met should be"),
        ({"positions": ((0, 0), (11, 0))}, "on the grid"),
    ],
)
def test_a_state_that_could_be_changed_or_not_be_drawn_is_refused(monkeypatch, change, message):
    world = import_member(NAME)
    start = world.start
    monkeypatch.setattr(world, "start", lambda *given: start(*given)._replace(**change))
    with pytest.raises(adhoclab.BadInputError, match=message):
        adhoclab.model(FILE)


@pytest.mark.parametrize("wrong", [lambda s: s, lambda s: (s, float("nan")), lambda s: (s, [1])])
def test_a_step_that_gives_no_state_and_reward_is_refused_at_once(monkeypatch, wrong):
    monkeypatch.setattr(import_member(NAME), "step", lambda _, state, *__: wrong(state))
    with pytest.raises(adhoclab.BadInputError, match="next state and a finite reward"):
        adhoclab.model(FILE)


def test_names_that_results_and_observations_use_are_refused(monkeypatch):
    world = import_member(NAME)

    class Seeded(world):
        seed: int = 1

    monkeypatch.setattr(adhoclab, "Seeded", Seeded, raising=False)
    with pytest.raises(adhoclab.BadInputError, match="seed: results have a field"):
        load_scenario({"world": "adhoclab:Seeded"})
    monkeypatch.setattr(world, "start", lambda *_: namedtuple("State", "last_actions")(0))
    with pytest.raises(adhoclab.BadInputError, match="'last_actions' is taken"):
        adhoclab.model(FILE)


@pytest.mark.parametrize("secret", [{"task": 2}, {"teammates.lineup": ["shy"]}])
def test_a_secret_that_has_not_shown_changes_nothing(secret):
    def thoughts(settings):
        model = adhoclab.model(FILE, 1, {"task": 1, "teammates.lineup": ["direct"], **settings})
        for action in (0, 2, 4):
            model.choose(1, action)
            model.step()
        rules = model.learners[0].policy.models.known.world
        return str(model.frame().minds[0]), rules.settings()

    assert thoughts({}) == thoughts(secret)


def test_a_constant_needs_no_annotation_but_a_misspelt_member_is_named(monkeypatch):
    class Windy(import_member(NAME)):
        wind = 0.3
        size = (4, 5)

    class Deaf(Windy):
        see_actions = False

    class Lawless(Windy):
        def legal_action(self, state, seat):
            return [0]

    for world in (Windy, Deaf, Lawless):
        monkeypatch.setattr(adhoclab, world.__name__, world, raising=False)
    windy = load_scenario({"world": "adhoclab:Windy"})
    assert (windy.wind, windy.size, "wind" in windy.settings()) == (0.3, (4, 5), False)
    with pytest.raises(adhoclab.BadInputError, match="did you mean sees_actions"):
        load_scenario({"world": "adhoclab:Deaf"})
    with pytest.raises(adhoclab.ConformanceError, match="Did you mean legal_actions"):
        adhoclab.conform("adhoclab:Lawless")
