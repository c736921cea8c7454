"""OEATA-A's steps on a case small enough to work by hand.

B stands between a light item and a heavy one. As l2 with level 0.9 it takes b (0.8) first, and
with level 0.6 it takes c (0.3). As l1 it takes the furthest that it can lift, which is a.
"""

import numpy as np
import pytest

import adhoclab
from adhoclab.agents.foraging.scene import make_guesses
from adhoclab.sim.foraging.rules import NO_ITEM

PICTURE = "a...bBc\nA.....C"
WEIGHTS = {"a": 0.1, "b": 0.8, "c": 0.3}
A, B, C = 0, 1, 2
LEVELS = [0.9, 0.9, 0.6, 0.6]


@pytest.fixture
def case(drawn):
    def build(**oeata):
        options = {"policy": "random", "oeata": {"estimators": 4, **oeata}}
        cast = {"A": {"role": "learner"}, "B": {"level": 1, "facing": "west"}}
        model = drawn(PICTURE, WEIGHTS, {"learner": options}, **cast)
        oeata = model.players[A].policy.estimator
        parameters = np.array([[level, 1.0, 1.0] for level in LEVELS])
        oeata.sets[:] = make_guesses(np.array([[0], [1]]), np.stack([parameters] * 2))
        oeata.start(model.views[A])
        return model, oeata

    return build


def test_initialisation_fills_the_sets_from_the_range(drawn):
    model = drawn(PICTURE, WEIGHTS, A={"role": "learner"})
    oeata = model.players[A].policy.estimator
    assert oeata.sets.shape == (3, 2, 100)
    assert 0.5 <= oeata.sets["level"].min() < 0.52 < 0.98 < oeata.sets["level"].max() <= 1
    assert not oeata.scores.any()
    assert oeata.belief().adversary.tolist() == [0, 0.5, 0.5]
    assert oeata.belief().types[B].tolist() == [0.5, 0.5]


def test_evaluation_estimation_and_revision(case, play):
    model, oeata = case()
    assert oeata.sets["target"][B].tolist() == [[0, 0, 0, 0], [1, 1, 2, 2]]
    assert oeata.sets["target"][C, 1].tolist() == [1, 1, 2, 2]

    play(model, "SLS")  # B lifts b
    assert oeata.scores[B].tolist() == [[-1, -1, -1, -1], [1, 1, -1, -1]]
    assert oeata.misses[B].tolist() == [[1, 1, 1, 1], [0, 0, 1, 1]]
    assert [bag.tolist() for bag in oeata.bags[B]] == [[], [[0.9, 1, 1]] * 2]
    assert [task for _, task in oeata.history[B]] == [1]
    assert oeata.sets["target"][C, 1].tolist() == [2, 2, 2, 2]
    assert not oeata.scores[C].any()
    assert oeata.belief().types[B].tolist() == [0, 1]
    assert oeata.belief().parameters[B, 1] == pytest.approx([0.75, 1, 1])
    assert oeata.belief().adversary.tolist() == [0, 0, 1]

    play(model, "SES", "SLS")  # B lifts c
    assert oeata.scores[B].tolist() == [[-2, -2, -2, -2], [2, 2, 0, 0]]
    assert oeata.misses[B].tolist() == [[2, 2, 2, 2], [0, 0, 0, 0]]
    assert oeata.doubt[[B, C]].tolist() == [0, 2]


def test_generation_breeds_from_the_bags_and_checks_the_history(case, play):
    model, oeata = case(tolerance=0, mutation=0)
    play(model, "SLS")
    assert oeata.sets["level"][B, 1].tolist() == [0.9] * 4
    assert oeata.scores[B, 1].tolist() == [1, 1, 1, 1]
    assert not oeata.misses.any()


def test_an_estimator_stays_until_its_misses_exceed_the_tolerance(case, play):
    model, oeata = case(tolerance=1)
    play(model, "SLS")
    assert oeata.sets["level"][B, 0].tolist() == LEVELS
    play(model, "SES", "SLS")
    assert not set(oeata.sets["level"][B, 0]) & set(LEVELS)


def test_generation_ends_though_no_parameters_explain_the_history(case, play):
    model, oeata = case(tolerance=0)
    play(model, "SES", "SLS")  # c first: an l1 that faces west always sees something further
    assert oeata.scores[B, 0].tolist() == [-1, -1, -1, -1]


def test_a_newcomer_scores_its_hits_less_its_misses(case, play):
    model, oeata = case(tolerance=0)
    play(model, "SLS", "SES", "SLS")  # b and then c; an l1 would have gone for a the first time
    oeata.misses[B] = 1
    oeata.generate(B)
    # An l2 foresees c in any case, and b as well if it can lift it and see it.
    assert oeata.scores[B, 1].tolist() == np.where(oeata.sets["level"][B, 1] > 0.8, 2, 0).tolist()
    assert oeata.scores[B, 0].max() <= 0


def test_an_imagined_l1_can_lift_its_target():
    model = adhoclab.model(
        "foraging", 0, {"adversary.policy": "random", "learner.policy": "greedy"}
    )
    oeata, weights = model.learners[0].policy.estimator, model.board.weights
    heading = 0
    for frame in model.frames():
        guesses = oeata.sample_honest(20)[:, oeata.others]
        guesses = guesses[(guesses["kind"] == 0) & (guesses["target"] != NO_ITEM)]
        assert np.all(weights[guesses["target"]] < guesses["level"])
        assert frame.state["present"][guesses["target"]].all()
        heading += len(guesses)
    assert heading > 1000


@pytest.mark.parametrize(("rule", "suspicion"), [("forgiving", [0, 0, 1]), ("printed", [0, 1, 1])])
def test_only_the_printed_rule_never_forgives(case, play, rule, suspicion):
    model, oeata = case(suspicion=rule)
    play(model, "NNS", "LNS", "SWS", "SLS")  # the learner lifts a, and then B lifts b
    assert oeata.belief().adversary.tolist() == suspicion


@pytest.mark.parametrize(("rule", "level"), [("mean", 0.7), ("median", 0.65), ("mode", 0.6)])
def test_aggregation(case, rule, level):
    _, oeata = case(aggregate=rule)
    oeata.sets["level"][B] = [0.6, 0.6, 0.7, 0.9]
    oeata.estimate([B])
    assert oeata.belief().parameters[B, 0, 0] == pytest.approx(level)
