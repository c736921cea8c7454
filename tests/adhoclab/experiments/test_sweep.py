import shlex
import tomllib
from contextlib import suppress

import numpy as np
import oslex
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from adhoclab.experiments.schema import Experiment, Figure, Population
from adhoclab.experiments.sweep import load_sweep
from adhoclab.scenarios.files import EXPERIMENTS, bundled
from adhoclab.scenarios.loading import load_scenario, parse_assignment
from adhoclab.sim.errors import BadInputError

PLAIN = """
scenario = "foraging"
[set]
"learner.rollout" = "random"
[vary]
items = [20, 40]
"learner.estimator" = ["prior", "oracle"]
"""


def sweep_of(text):
    return load_sweep(tomllib.loads('scenario = "foraging"\n' + text))


def test_variants_cross_the_varied_keys_and_override_the_set_ones():
    sweep = sweep_of(
        "set.obstacles = 3\nvary.items = [5, 6]\nvariants = { a = {}, b = { obstacles = 4 } }"
    )
    assert [(*each.labels.values(), each.scenario.obstacles) for each in sweep.combinations] == [
        (5, "a", 3),
        (5, "b", 4),
        (6, "a", 3),
        (6, "b", 4),
    ]
    assert [each.scenario.items for each in sweep.combinations] == [5, 5, 6, 6]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + PLAIN,
        PLAIN.replace("\n", "\r\n"),
        PLAIN.upper(),
        PLAIN.replace('"learner.estimator"', "learner.estimator"),
        PLAIN.replace("[20, 40]", "[20.0, 40.0,]").replace('"prior"', '" Prior "'),
    ],
)
def test_spelling_changes_nothing(tmp_path, text):
    (tmp_path / "saved.toml").write_bytes(text.encode())
    saved, plain = load_sweep(tmp_path / "saved.toml"), load_sweep(tomllib.loads(PLAIN))
    assert repr(saved.labels) == repr(plain.labels)
    assert [c.scenario for c in saved.combinations] == [c.scenario for c in plain.combinations]


def test_python_may_vary_ranges_and_arrays():
    vary = {"items": range(4, 6), "teammates.noise": np.array([0.5])}
    assert load_sweep({"scenario": "foraging", "vary": vary}).labels == [
        {"items": 4, "teammates.noise": 0.5},
        {"items": 5, "teammates.noise": 0.5},
    ]


def test_a_value_that_no_axis_can_show_is_labelled_in_words():
    vary = {"learner.options.x": [1, float("inf"), float("nan"), "\udc80"]}
    labels = load_sweep({"scenario": "foraging", "vary": vary}).labels
    assert [each["learner.options.x"] for each in labels] == [1, "inf", "nan", "\\udc80"]


def test_a_scenario_file_is_found_beside_the_experiment(tmp_path):
    (tmp_path / "board.toml").write_text('world = "foraging"\nitems = 7')
    (tmp_path / "sweep.toml").write_text('scenario = "board.toml"')
    assert load_sweep(tmp_path / "sweep.toml").combinations[0].scenario.items == 7


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("episode = 3", "did you mean 'episodes'"),
        ("episodes = 0", "episodes"),
        ("vary.items = 20", "items should be a list"),
        ("vary.items = []", "one or more"),
        ("vary.itms = [1]", "did you mean 'items'"),
        ("vary.items = [20, -1]", "items.*-1"),
        ('vary.learner.policy = ["uct", "UCT"]', "comes twice"),
        ("vary.learner.options.x = [0, false]", "x = 0 and .*x = False are equal"),
        ("vary.learner.options.x = [1, 2, 1.0]", "x = 1 and .*x = 1.0 are equal"),
        ("vary.learner.options.x = [0.0, -0.0]", "are equal"),
        ('vary.learner.options.x = [1, "1"]', "comes twice"),
        ("timeout = 0", "timeout.*greater than 0"),
        ('set = { "learner.depth" = 1, learner.depth = 2 }', "given twice"),
        ("set.items = 3\nvary.items = [4]", r"both in \[vary\] and in \[set\]"),
        ("variants.a.items = 3\nvary.items = [4]", "in variant 'a'"),
        ("variants.a.items = 0", "variant 'a'.*items"),
        ('variants.good = {}\nbaseline = "god"', "baseline.*did you mean 'good'"),
        ("baseline = 1", "nothing to compare"),
        ('figures = [{ metric = "steps", x = "itms" }]\nvary.items = [4]', "did you mean 'items'"),
        ('figures = [{ metric = "steps", only.items = 5 }]\nvary.items = [4]', r"figures\[1\]"),
        ('figures = [{ metric = "reward", until = 5 }]', "until needs"),
        (f"vary.items = {[*range(1, 51)]}\nvary.obstacles = {[*range(41)]}", "2,000 combinations"),
        ("vary.items = [1, 2]\nepisodes = 5_000_001", "10,000,000 episodes"),
        ('world = "foraging"', "this is a scenario"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(BadInputError, match=message):
        sweep_of(text)


@pytest.mark.parametrize(
    ("join", "split"), [(oslex.join_sh, shlex.split), (oslex.join_ms, oslex.split_ms)]
)
def test_the_command_for_an_episode_loads_the_same_scenario(monkeypatch, join, split):
    awkward = {
        "description": 'it\'s "$(x)"\n😀 & %PATH%',
        "teammates.types": ["l1", "mine:Mine"],
        "learner.options.digits": "12",
        "size": [9, 8],
        "learner.options.a": [{"b": True}],
    }
    sweep = load_sweep({"scenario": "foraging", "set": awkward, "vary": {"items": [3]}})
    monkeypatch.setattr(oslex, "join", join)  # as on Linux, and as on Windows
    words = split(sweep.command(0, 12))
    assert words[:5] == ["adhoclab", "run", "foraging", "--seed", "12"]
    again = load_scenario(words[2], dict(map(parse_assignment, words[6::2])))
    assert again == sweep.combinations[0].scenario


@pytest.mark.parametrize("name", bundled(EXPERIMENTS))
def test_bundled_experiments_load(name):
    assert load_sweep(name).experiment.description


WORDS = st.sampled_from(
    [*Experiment.model_fields, *Figure.model_fields, "items", "learner.depth", "step", "", "a.b"]
)
VALUES = st.recursive(
    WORDS | st.text(max_size=3) | st.integers() | st.floats() | st.booleans() | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)
PLACES = [
    *((key,) for key in Experiment.model_fields),
    *(("figures", 0, key) for key in Figure.model_fields),
    *(("population", key) for key in Population.model_fields),
    ("figures", 0, "only", "items"),
    ("set", "learner"),
    ("vary", "items"),
    ("vary", "learner.options.x"),
    ("variants", "a"),
]


@settings(max_examples=300)
@given(st.sampled_from(PLACES), VALUES)
def test_any_value_anywhere_loads_or_is_refused(place, value):
    table = inner = {
        "scenario": "foraging",
        "set": {},
        "vary": {"items": [4, 5]},
        "variants": {"a": {}},
        "figures": [{"metric": "steps", "only": {}}],
    }
    if place[0] == "population":
        table["population"] = {"modelled": ["l1"]}
    for step in place[:-1]:
        inner = inner[step]
    inner[place[-1]] = value
    with suppress(BadInputError):
        sweep = load_sweep(table)
        assert len({repr(labels) for labels in sweep.labels}) == len(sweep.combinations) > 0


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(start=st.integers(0, len(PLAIN)), length=st.integers(0, 9), patch=st.binary(max_size=3))
def test_a_damaged_file_loads_or_is_refused_by_name(tmp_path, start, length, patch):
    path, text = tmp_path / "damaged.toml", PLAIN.encode()
    path.write_bytes(text[:start] + patch + text[start + length :])
    try:
        verdict = load_sweep(path).origin
    except BadInputError as error:
        verdict = str(error)
    assert verdict.startswith(str(path))
