import numpy as np
import pytest

import adhoclab
from adhoclab.agents.foraging.estimators.loads import WRONG_LEVEL, Load

WATCHING = {"learner.policy": "greedy", "adversary.policy": "random", "learner.particles": 500}
HEAVING = {"learner.policy": "random", "learner.estimator": "bayes", "learner.level": 0.6}


def curves(seeds, name, **overrides):
    for seed in range(seeds):
        model = adhoclab.model("foraging-best", seed, WATCHING | overrides)
        yield [frame.metrics[name] for frame in model.frames()]


def test_a_load_is_weighed_by_what_the_others_left_to_lift():
    needed, strengths = np.array([0.2, 0.6]), np.array([0, 0.4, 0.8])
    assert Load(needed, True, True).likelihood(strengths).tolist() == [0, 0.5, 1]
    assert Load(needed, False, False).likelihood(strengths).tolist() == [1, 0.5, WRONG_LEVEL]
    outdone = Load(np.array([-0.1, 0.6]), True, False)
    assert outdone.likelihood(strengths).tolist() == [0.5, WRONG_LEVEL, WRONG_LEVEL]


def test_one_who_fails_beside_the_learner_at_what_any_teammate_would_lift_is_guilty(drawn, play):
    cast = {
        "A": {"role": "learner", "facing": "east"},
        "B": {"role": "adversary", "facing": "west"},
    }
    overrides = {**HEAVING, "adversary.policy": "random"}
    model = drawn("AaB\n.C.", {"a": 1.1}, overrides, **cast, C={"facing": "south"})
    assert play(model, "NLS", "ELS").minds[0]["adversary"][1] < 0.3
    assert play(model, "LLS").minds[0]["adversary"][1] > 0.9


def test_a_joint_lift_bounds_a_level_from_below(drawn, play):
    cast = {"A": {"role": "learner", "facing": "east"}, "B": {"level": 0.95, "facing": "west"}}
    model = drawn("AaB1", {"a": 1.5}, {**HEAVING, "learner.types": ["l5"]}, **cast)
    assert play(model, "LL").minds[0]["parameters"][1, 0, 0] == pytest.approx(0.95, abs=0.02)


def test_two_who_fail_together_share_the_blame_however_long_they_try(drawn, play):
    cast = {"A": {"facing": "east"}, "B": {"role": "adversary", "facing": "west"}}
    overrides = {**HEAVING, "adversary.policy": "random", "teammates.parameter_range": [0.6, 1]}
    model = drawn(
        "AaB\n...\nC..",
        {"a": 1.1},
        overrides | {"learner.types": ["l5"]},
        **cast,
        C={"role": "learner"},
    )
    suspicion = play(model, *["LLS"] * 20).minds[2]["adversary"]
    assert suspicion[:2] == pytest.approx([0.05 / (0.05 + 0.85 * 0.15)] * 2, abs=0.05)


def test_it_keeps_up_with_teammates_that_switch():
    runs = curves(4, "type_error", items=40, **{"teammates.switching": 0.01})
    assert np.mean([np.mean(errors[30:]) for errors in runs]) < 0.2


def test_detours_on_a_crowded_board_do_not_make_a_known_type_a_stranger():
    crowded = {"items": 100, "learner.particles": 3000}
    assert np.mean([errors[-1] for errors in curves(6, "type_error", **crowded)]) < 0.05


def test_it_learns_types_in_fog():
    fog = {"items": 50, "learner.radius": 0.5, "learner.angle": 0.5}
    assert np.mean([errors[-1] for errors in curves(4, "type_error", **fog)]) < 0.2


def test_with_no_prior_on_guilt_it_suspects_nobody():
    trusting = {"learner.bayes.erratic": 0, "learner.bayes.disguised": 0}
    assert set(next(curves(1, "adversary_error", **trusting))) == {1}
