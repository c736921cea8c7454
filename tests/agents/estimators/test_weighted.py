import numpy as np
import pytest

import adhoclab
from adhoclab.sim.pursuit import EAST, NORTH, STAY, WEST

ROWS = ["A........", ".........", "B...P...C", ".........", "....L...."]


def hunt(**learner):
    agents = {"P": {"role": "prey"}, "L": {"role": "learner"}}
    learner = {"policy": "random", "estimator": "bayes", **learner}
    return adhoclab.model({"world": "pursuit", "map": ROWS, "agents": agents, "learner": learner})


def after(model, *actions):
    for seat, action in enumerate(actions):
        model.choose(seat, action)
    model.step()
    return model.frame().minds[3]


def test_bayes_follows_bayes_rule():
    mind = after(hunt(types=["greedy", "random"]), EAST, NORTH, WEST, STAY, STAY)
    # By slip: as the types are, a fifth uniform, and wholly uniform. Greedy goes east at A and B.
    hit = np.array([[0.95, 0.95 * 0.2], [0.025 * 0.84, 0.025 * 0.2], [0.025 * 0.2] * 2])
    miss = hit * [[0, 1], [0.04 / 0.84, 1], [1, 1]]
    for seat, joint in enumerate([hit, miss]):
        assert mind["types"][seat] == pytest.approx(joint[:2].sum(0) / joint[:2].sum(), abs=1e-5)
        assert mind["unknown"][seat] == pytest.approx(joint[1:].sum() / joint.sum(), abs=1e-5)


def test_bayes_says_none_of_these_of_a_stranger_and_only_of_a_stranger():
    team = {"lineup": ["greedy", "probabilistic-destinations", "teammate-aware"]}
    learner = {"policy": "random", "estimator": "bayes", "types": ["greedy", "teammate-aware"]}
    model = adhoclab.model("pursuit", 0, {"teammates": team, "learner": learner, "max_steps": 60})
    model.run_model()
    assert model.frame().minds[3]["unknown"][:3] == pytest.approx([0, 1, 0], abs=0.01)
    assert model.debrief().rows[1]["believed"] == "none of these 100%"
    assert model.metrics["type_error"] < 0.01


def test_noise_that_it_knows_of_does_not_make_strangers():
    learner = {"policy": "random", "estimator": "bayes"}
    settings = {"teammates.noise": 0.3, "learner": learner, "max_steps": 300, "size": 15}
    assert np.mean([adhoclab.run("pursuit", s, settings)["type_error"] for s in range(3)]) < 0.05


@pytest.mark.parametrize("estimator", ["bayes", "plastic", "forecaster", "pomcp", "oracle"])
@pytest.mark.parametrize("scenario", ["task-pursuit", "random-game"])
def test_each_finds_a_hidden_task(scenario, estimator):
    settings = {"learner": {"policy": "random", "estimator": estimator}, "max_steps": 60}
    settings |= {"actions": 5} if scenario == "random-game" else {}
    errors = [adhoclab.run(scenario, seed, settings)["task_error"] for seed in range(4)]
    assert np.mean(errors) < 0.05


def test_a_matrix_planner_follows_the_estimator_that_is_named():
    own, told = (
        adhoclab.run("ecommerce", 0, {"task": 1, **more})["reward"]
        for more in ({}, {"learner.estimator": "oracle"})
    )
    assert (own < 400, told > 560) == (True, True)
