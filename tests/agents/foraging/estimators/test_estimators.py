import numpy as np
import pytest

import adhoclab
from adhoclab.agents.foraging.models import ForagingModels
from adhoclab.scenarios.foraging.world import Foraging

QUICK = {"adversary.policy": "random", "learner.policy": "greedy"}
SLIP = ForagingModels.slip
WATCHER = {"role": "learner"}


def mean(field, episodes, **overrides):
    settings = QUICK | {key.replace("__", "."): value for key, value in overrides.items()}
    return np.mean([adhoclab.run("foraging", seed, settings)[field] for seed in range(episodes)])


@pytest.mark.parametrize("estimator", Foraging.catalogue("estimator").entries)
def test_a_belief_survives_what_it_thought_impossible(estimator):
    strangers = {"teammates.types": ["l4", "f1"], "learner.types": ["l1", "l2"], "items": 10}
    weak = {"teammates.parameter_range": [0.1, 0.4], "learner.parameter_range": [0.9, 1]}
    overrides = QUICK | strangers | weak | {"learner.estimator": estimator, "teammates.noise": 0.3}
    model = adhoclab.model("foraging", 0, overrides | {"max_steps": 60})
    for frame in model.frames():
        belief = frame.minds[model.learners[0].seat]
        assert np.all((belief["adversary"] >= 0) & (belief["adversary"] <= 1))
        assert belief["types"].sum(axis=1) == pytest.approx(1)
        assert np.all((belief["parameters"] > 0) & (belief["parameters"] <= 1))


@pytest.mark.parametrize(
    ("estimator", "field", "at_most"),
    [
        ("oracle", "type_error", 0),
        ("oracle", "adversary_error", 0),
        ("oracle", "parameter_error", 0),
        ("oeata-a", "adversary_error", 0.15),
        ("oeata-a", "type_error", 0.1),
        ("pomcp", "adversary_error", 0.15),
        ("pomcp", "type_error", 0.3),
        ("aga", "adversary_error", 0.01),
        ("aga", "type_error", 0.2),
        ("aga", "parameter_error", 0.115),
        ("abu", "false_alarm", 0.01),
        ("abu", "type_error", 0.2),
        ("abu", "parameter_error", 0.1),
        ("bae-each", "adversary_error", 0.75),
        ("bayes", "adversary_error", 0.01),
        ("bayes", "type_error", 0.05),
        ("bayes", "parameter_error", 0.065),
    ],
)
def test_estimators_learn(estimator, field, at_most):
    assert mean(field, 6, items=40, learner__estimator=estimator) <= at_most


def test_the_prior_learns_nothing_and_oeata_suspects_nobody():
    assert mean("type_error", 1, learner__estimator="prior") == 0.5
    assert mean("adversary_error", 1, learner__estimator="prior") == pytest.approx(5 / 6)
    assert mean("adversary_error", 1, learner__estimator="oeata") == 1


@pytest.mark.parametrize("adversaries", [0, 2])
def test_bayes_does_not_assume_one_adversary(adversaries):
    settings = {"learner__estimator": "bayes", "adversary__count": adversaries}
    assert mean("false_alarm", 5, **settings) < 0.1
    assert not adversaries or mean("adversary_error", 5, **settings) < 0.05


def test_bayes_does_not_take_a_stranger_for_an_adversary():
    strangers = {"teammates__types": ["l3", "l4"], "learner__types": ["l1", "l2"]}
    assert mean("false_alarm", 5, learner__estimator="bayes", **strangers) < 0.2


def test_bayes_reads_a_level_from_a_lift_and_a_failure(drawn, play):
    cast = {"A": WATCHER, "B": {"level": 0.75, "facing": "west"}}
    overrides = {"learner.estimator": "bayes", "learner.policy": "random"}
    model = drawn("aBb\n...\nA..", {"a": 0.7, "b": 0.8}, overrides, **cast)
    belief = play(model, "SL", "SE", "SL", "SL").minds[0]
    assert belief["parameters"][1, 1, 0] == pytest.approx(0.75, abs=0.015)
    assert belief["types"][1, 1] > 0.95  # an l1 never heaves at what it cannot lift
    assert belief["adversary"][1] == 0  # an adversary never lifts


def test_bayes_unmasks_one_who_fails_to_lift_a_feather(drawn, play):
    cast = {"A": WATCHER, "B": {"role": "adversary", "facing": "west"}}
    overrides = {"learner.estimator": "bayes", "learner.policy": "random"}
    model = drawn("a..B\nA...", {"a": 0.1}, {**overrides, "adversary.policy": "mimic"}, **cast)
    assert play(model, "SW", "SW").minds[0]["adversary"][1] < 0.15
    assert play(model, "SL", "SL").minds[0]["adversary"][1] > 0.99


@pytest.mark.parametrize("estimator", ["aga", "abu"])
@pytest.mark.parametrize(("action", "if_honest"), [("W", 1 - 0.8 * SLIP), ("L", SLIP / 5)])
def test_the_adversary_type_follows_bayes_rule(drawn, play, estimator, action, if_honest):
    cast = {"A": WATCHER, "B": {"facing": "west"}, "C": {}}
    overrides = {"learner.estimator": estimator, "learner.policy": "random"}
    model = drawn("a..B.\n.....\nA...C", {"a": 0.1}, overrides, **cast)  # every type would go west
    suspicion = play(model, f"S{action}S").minds[0]["adversary"]
    assert suspicion[:2] == pytest.approx([0, 0.2 / (0.2 + if_honest)])


def test_empty_loads_counts_only_loads_that_face_no_item(drawn, play):
    cast = {"A": WATCHER, "B": {"level": 0.5, "facing": "west"}, "C": {}, "D": {}}
    overrides = {"learner.estimator": "empty-loads", "learner.policy": "random"}
    model = drawn("aB...\n.....\nA.C.D", {"a": 0.9}, overrides, **cast)
    assert play(model, "LLSS").minds[0]["adversary"] == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3])
    assert play(model, "LLLL", "SLSL").minds[0]["adversary"] == pytest.approx([0, 0, 1 / 3, 2 / 3])


def test_bayes_says_when_a_teammate_is_none_of_its_types():
    known = {"learner__estimator": "bayes", "learner__types": ["l1", "l2"], "items": 40}
    assert mean("type_error", 4, teammates__types=["l3"], **known) < 0.25
    assert mean("type_error", 1, teammates__types=["l3"], items=10, learner__types=["l1"]) == 1


@pytest.mark.parametrize("estimator", ["pomcp", "aga", "abu"])
def test_staying_out_of_sight_does_not_clear_an_agent(drawn, play, estimator):
    cast = {"A": WATCHER | {"facing": "east"}, "B": {"facing": "east"}, "C": {}}
    overrides = {"learner.estimator": estimator, "learner.policy": "random", "learner.angle": 0.3}
    model = drawn("C..A.B....a\n...........", {"a": 0.1}, overrides, **cast)
    # B heads for the only item, as a teammate would. C is behind the learner.
    assert play(model, "LEL", "LEL", "LEL").minds[0]["adversary"][2] > 0.49
