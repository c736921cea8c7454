import numpy as np
import pytest

import adhoclab

SETTINGS = {"learner.policy": "task-uct", "learner.estimator": "failed-loads", "learner.level": 0.6}


def test_samples_agree_with_a_failed_load_until_the_loader_moves_on(drawn, play):
    cast = {"A": {"role": "learner", "facing": "east"}, "B": {"level": 0.5, "facing": "west"}}
    cast["C"] = {"level": 0.5, "facing": "west"}
    overrides = SETTINGS | {"learner.level": 0.1, "teammates.types": ["l5"]}
    model = drawn("AaB..\n.....\n...bC", {"a": 0.7, "b": 0.6}, overrides, **cast)
    estimator = model.learners[0].policy.estimator

    play(model, "WLS", "ELS")
    stuck = estimator.sample(100)[:, 1]
    assert (stuck["target"] == 0).all()
    assert stuck["level"].max() < 0.7
    assert stuck["honest"].all()

    play(model, "LLS")  # the learner's help changes nothing
    assert not estimator.sample(100)[:, 1]["honest"].any()

    play(model, "WES")
    forgotten = estimator.sample(100)[:, 1]
    assert forgotten["level"].max() > 0.9
    assert forgotten["honest"].mean() == pytest.approx(0.5, abs=0.2)
    assert np.array_equal(estimator.belief().adversary, estimator.prior().adversary)


def test_the_planner_finishes_where_the_plain_prior_stalls():
    def finished(estimator):
        settings = SETTINGS | {"learner.estimator": estimator, "learner.iterations": 10}
        runs = [adhoclab.run("foraging-together", seed, settings) for seed in range(4)]
        return sum(run["finished"] for run in runs)

    assert finished("prior") < finished("failed-loads") == 4
