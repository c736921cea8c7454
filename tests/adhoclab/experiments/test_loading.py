import tomllib
from dataclasses import make_dataclass

import pytest

from adhoclab.experiments.loading import load_experiment
from adhoclab.experiments.sweep import load_sweep
from adhoclab.scenarios.files import EXPERIMENTS
from adhoclab.sim.errors import BadInputError

BASE = """
scenario = "board.toml"
episodes = 7
seed = 5
baseline = "b"
set = { obstacles = 3, learner.depth = 9 }
vary.items = [4, 5]
variants = { a = {}, b = { learner.policy = "greedy", max_steps = 8 } }
figures = [{ metric = "steps" }]
"""


@pytest.fixture
def extend(write):
    """Loads a file that extends one in another folder, whose scenario is beside it."""
    write("theirs/board.toml", 'world = "foraging"\nsize = [11, 11]')
    write("theirs/base.toml", BASE)

    def load(text=""):
        write("mine/sweep.toml", f'extends = "../theirs/base.toml"\n{text}')
        return load_sweep("mine/sweep.toml")

    return load


def test_an_experiment_that_adds_nothing_is_the_one_it_extends(extend):
    mine, theirs = extend(), load_sweep("theirs/base.toml")
    assert (mine.name, mine.seeds, mine.experiment.baseline) == ("sweep", range(5, 12), "b")
    assert mine.combinations == theirs.combinations
    assert mine.experiment.figures == theirs.experiment.figures


def test_tables_merge_and_the_rest_is_replaced(extend):
    sweep = extend(
        'episodes = 2\nfigures = []\nset."Learner.Depth" = 4\nvary.items = [6]\n'
        "variants = { c = {}, b.max_steps = 9 }"
    )
    assert [tuple(labels.values()) for labels in sweep.labels] == [(6, "a"), (6, "b"), (6, "c")]
    b = sweep.combinations[1].scenario
    assert (b.size, b.obstacles, b.max_steps) == ((11, 11), 3, 9)
    assert (b.learner.policy, b.learner.depth) == ("greedy", 4)
    assert (sweep.seeds, sweep.experiment.figures) == (range(5, 7), ())


def test_an_object_under_options_arrives_as_it_is():
    shape = make_dataclass("Shape", ["layers"])(2)
    sweep = load_sweep({"scenario": "ecommerce", "set": {"learner.options.shape": shape}})
    assert sweep.combinations[0].scenario.learner.options["shape"] is shape


def test_a_setting_moves_between_set_and_vary(extend):
    sweep = extend("set.items = 9\nvary.obstacles = [1, 2]")
    scenarios = [each.scenario for each in sweep.combinations[::2]]
    assert [(each.items, each.obstacles) for each in scenarios] == [(9, 1), (9, 2)]


@pytest.mark.parametrize(("keep", "baseline"), [("a", None), ("B", "b")])
def test_the_baseline_goes_with_its_variant(extend, keep, baseline):
    experiment = extend(f'keep = ["{keep}"]\nvariants.c = {{}}').experiment
    assert (list(experiment.variants), experiment.baseline) == ([keep.lower(), "c"], baseline)


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ('extends = "a.toml"', "", "a.toml: extends: a.toml: it extends itself"),
        ('extends = "b.toml"', 'extends = "./a.toml"', "b.toml: extends: ./a.toml: it extends its"),
        ('extends = "c.toml"', "", "a.toml: extends: c.toml: no such file"),
        ('extends = "leaderbord"', "", "did you mean 'leaderboard'"),
        ('extends = "b.toml"', "episodes = 0", "a.toml: extends: b.toml: episodes"),
        ('extends = "b.toml"', 'world = "lbf"', "b.toml: this is a scenario"),
        ('extends = "b.toml"', "seed = 1", "a.toml: scenario: is missing"),
        ('extends = "leaderboard"\nkeep = ["gredy"]', "", "keep: .*did you mean 'greedy'"),
        ('scenario = "lbf"\nkeep = []', "", "add extends"),
        ('extends = "strangers"\nconfidence = 95', "", "confidence: should be less than 1"),
        ('extends = "strangers"\nfigure_width = "wide"', "", '"column", "page" or a number'),
    ],
)
def test_a_mistake_is_named_with_its_file(write, first, second, message):
    write("a.toml", first)
    write("b.toml", second)
    with pytest.raises(BadInputError, match=message):
        load_sweep("a.toml")


def test_show_prints_a_bundled_experiment_and_writes_out_one_that_extends(extend, command, capsys):
    assert command("show", "leaderboard") == 0
    assert capsys.readouterr().out == (EXPERIMENTS / "leaderboard.toml").read_text("utf-8")
    for options, key in (((), "world"), (("--experiment",), "scenario")):
        assert command("show", "ecommerce", *options) == 0
        assert key in tomllib.loads(capsys.readouterr().out)
    sweep = extend("variants.c.learner.depth = 2")
    assert command("show", "mine/sweep.toml") == 0
    table = tomllib.loads(capsys.readouterr().out)
    assert "extends" not in table
    assert load_experiment(table).experiment == sweep.experiment
