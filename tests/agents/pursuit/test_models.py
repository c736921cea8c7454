"""What the learners believe, what they are kept from knowing, and how well they hunt."""

import math

import numpy as np
import pytest

import adhoclab
from adhoclab.scenarios.loading import load_scenario
from adhoclab.scenarios.pursuit import Pursuit
from adhoclab.sim.policy import Policy
from adhoclab.sim.pursuit import EAST, NORTH, SOUTH, STAY, WEST

# A is north-east of the prey: only the north-east diagonal has it stay.
CORNER = [".......", "....A..", "...P...", ".......", ".......", ".L....."]


def drawn(rows, seed=0, **keys):
    agents = {"P": {"role": "prey"}, "L": {"role": "learner"}}
    return adhoclab.model({"world": "pursuit", "map": rows, "agents": agents, **keys}, seed)


def play(model, *actions):
    for seat, action in enumerate(actions):
        model.choose(seat, action)
    model.step()
    return model.learners[0].policy.mind()


def mean_steps(name, episodes, **keys):
    scenario = load_scenario(name, keys)
    return np.mean([adhoclab.run(scenario, seed)["steps"] for seed in range(episodes)])


def test_plastic_halves_the_weight_of_a_model_that_misses():
    model = drawn(CORNER, capture="flank")
    assert play(model, STAY, STAY, STAY)["tasks"] == pytest.approx(np.array([1, 1, 2, 1]) / 5)
    assert play(model, WEST, STAY, STAY)["tasks"] == pytest.approx(np.array([2, 1, 2, 2]) / 7)


def test_plastic_weighs_each_teammate_by_its_own_actions():
    rows = ["A........", ".........", "B...P...C", ".........", "....L...."]
    model = drawn(rows, learner={"types": ["greedy", "random"]})
    types = play(model, EAST, NORTH, WEST, STAY, STAY)["types"]
    hit, miss = 1 / (1 + 0.6), 0.5 / (0.5 + 0.6)  # `random` keeps 1 − 0.5 × 0.8 either way
    assert types[:3, 0] == pytest.approx([hit, miss, hit])


def test_ol_weighs_experts_by_their_losses_and_counts_its_own():
    model = drawn(CORNER, capture="flank", learner={"policy": "ol"})
    mind = play(model, STAY, STAY, STAY)
    weights = np.exp(-math.sqrt(4 * math.log(4) / 2) * np.array([1, 1, 0, 1]))
    assert mind["tasks"] == pytest.approx(weights / weights.sum())
    assert model.metrics["regret"] == pytest.approx(0.75)
    loss = model.metrics["loss"]
    play(model, NORTH, STAY, STAY)  # no expert says so
    assert model.metrics["loss"] == loss + 1


@pytest.mark.parametrize("learner", [{"eta": 1}, {"policy": "ol"}])
def test_a_belief_survives_the_impossible(learner):
    model = drawn(CORNER, capture="flank", learner=learner)
    assert play(model, NORTH, STAY, STAY)["tasks"] == pytest.approx([0.25] * 4)


@pytest.mark.parametrize("policy", ["plastic", "ol"])
@pytest.mark.parametrize(
    ("name", "key", "secrets"),
    [
        ("task-pursuit", "task", [1, 4]),
        ("pursuit", "teammates.types", [["greedy"], ["teammate-aware"]]),
    ],
)
def test_a_secret_that_has_not_shown_changes_nothing(policy, name, key, secrets):
    def thoughts(secret):
        model = adhoclab.model(name, 5, {key: secret, "learner.policy": policy, "size": 15})
        learner, seen = model.learners[0], []
        for action in (EAST, SOUTH, STAY):
            for seat in range(learner.seat):
                model.choose(seat, action)
            model.step()
            seen.append((model.actions.tolist(), str(learner.policy.mind())))
        return seen

    assert thoughts(secrets[0]) == thoughts(secrets[1])


@pytest.mark.parametrize(("task", "action"), [(0, EAST), (1, NORTH)])
def test_the_search_plans_for_the_task_that_it_believes(task, action):
    rows = [".......", "....A..", "...P...", "..L....", ".......", ".......", "......."]
    model = drawn(rows, capture="flank", task="northwest-southeast")
    learner = model.learners[0]
    estimator = learner.policy.estimator
    estimator.current = estimator.current._replace(tasks=np.eye(4)[task])
    learner.policy.act(model.views[learner.seat])
    assert learner.policy.mind()["values"].argmax() == action


def test_the_search_imagines_the_type_that_it_believes():
    def value(name):
        rows = ["...A...", ".......", ".B.P.C.", ".......", "...L..."]
        model = drawn(rows, learner={"types": [name]})
        model.step()
        return model.frame().minds[3]["values"].max()

    assert value("greedy") > 3 * value("random")


def test_the_oracle_is_told_types_that_it_did_not_believe_in():
    keys = {"teammates.lineup": ["greedy", "random", "teammate-aware"], "learner.policy": "oracle"}
    model = adhoclab.model("pursuit", 0, keys)
    mind = model.frame().minds[3]
    assert mind["types"][[0, 2]].tolist() == [[1, 0, 0, 0], [0, 1, 0, 0]]
    assert mind["unknown"][:3].tolist() == [0, 1, 0]
    assert model.metrics["type_error"] == 0
    assert (
        adhoclab.model("task-pursuit", 0, {"learner.policy": "oracle"}).metrics["task_error"] == 0
    )


@pytest.mark.parametrize("name", ["pursuit", "task-pursuit"])
@pytest.mark.parametrize("policy", Pursuit.catalogue("learner").entries)
def test_every_learner_finishes(name, policy):
    learner = {"policy": policy, "iterations": 50, "training_episodes": 50}
    model = adhoclab.model(name, 1, {"size": 5, "learner": learner})
    model.run_model()
    assert model.finished
    assert model.debrief().headline.startswith("The learner")


@pytest.mark.parametrize("estimator", [None, "oracle"])
@pytest.mark.parametrize("policy", ["plastic", "ol", "oracle"])
def test_learners_can_be_each_other_s_teammates(policy, estimator):
    learner = {"policy": policy, "estimator": estimator, "count": 2, "iterations": 50}
    assert adhoclab.run("pursuit", 0, {"size": 5, "learner": learner})["finished"]


@pytest.mark.parametrize("name", Pursuit.catalogue("teammate type").entries)
def test_any_type_can_be_a_teammate_of_a_learner_with_no_model_of_it(name):
    learner = {"types": ["greedy" if name == "random" else "random"], "iterations": 20}
    result = adhoclab.run("pursuit", 0, {"size": 4, "teammates.types": [name], "learner": learner})
    assert (result["finished"], result["type_error"]) == (True, 1)


class Chaser(Policy):
    def act(self, view):
        dx, dy = view.offsets[self.seat]
        return (WEST if dx > 0 else EAST) if abs(dx) > abs(dy) else (NORTH if dy > 0 else SOUTH)


def test_a_class_of_one_s_own_can_be_learner_or_teammate(monkeypatch):
    monkeypatch.setattr(adhoclab, "Chaser", Chaser, raising=False)
    own = "adhoclab:Chaser"
    lineup = {"teammates.lineup": [own, "greedy", "greedy"], "learner.iterations": 50}
    for keys in ({"learner.policy": own}, lineup, {**lineup, "learner.policy": "oracle"}):
        assert adhoclab.run("pursuit", 0, {"size": 5, **keys})["finished"]


def test_plastic_beats_a_fourth_greedy():
    team = {"teammates.types": ["greedy"]}
    fourth = mean_steps("pursuit", 200, **team, learner={"policy": "greedy"})
    assert mean_steps("pursuit", 25, **team) < 0.6 * fourth


def test_ol_and_plastic_find_the_task_and_beat_random():
    aimless = mean_steps("task-pursuit", 20, learner={"policy": "random"})
    for policy in ("ol", "plastic"):
        scenario = load_scenario("task-pursuit", {"learner.policy": policy})
        results = [adhoclab.run(scenario, seed) for seed in range(60)]
        assert np.mean([result["steps"] for result in results]) < aimless / 10
        assert np.mean([result["task_error"] for result in results]) < 0.15


def test_q_learning_improves_with_training():
    curve = [
        mean_steps("task-pursuit", 25, learner={"policy": "q-learning", "training_episodes": count})
        for count in (0, 100, 3000)
    ]
    assert curve[0] > 2 * curve[1] > 3 * curve[2]


def test_q_learning_takes_in_the_capture_and_passes_it_back():
    learner = {"policy": "q-learning", "training_episodes": 0, "q_learning": {"rate": 0.5}}
    rows = ["..A..", "..P..", ".....", "..L..", "....."]
    model = drawn(rows, capture="flank", task="north-south", learner=learner)
    policy = model.learners[0].policy.policy
    start = policy.row
    policy.table.values[start, EAST] = 0.4
    play(model, STAY, STAY, STAY)
    play(model, STAY, NORTH, STAY)
    assert policy.table.values[start] == pytest.approx([0.4, 0, 0, 0.5, 0.5 * 0.9 * 0.4])
