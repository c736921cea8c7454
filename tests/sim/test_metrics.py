import dataclasses

import numpy as np
import pytest

import adhoclab
from adhoclab.sim.debrief import debrief
from adhoclab.sim.frame import Role, Seat, Setup
from adhoclab.sim.metrics import BeliefMetrics, averaged

CAST = {
    "A": {"role": "learner"},
    "B": {"role": "adversary"},
    "C": {"type": "l1", "level": 0.6, "radius": 0.7, "angle": 0.8},
    "D": {"type": "l2", "level": 0.9, "radius": 0.9, "angle": 0.9},
}
BELIEF = {
    "adversary": np.array([0, 0.7, 0.1, 0.2]),
    "types": np.array([[0.5, 0.5], [0.5, 0.5], [0.8, 0.2], [0.4, 0.6]]),
    "parameters": np.broadcast_to([[0.7], [0.8]], (4, 2, 3)),
}
IDLE = {"learner.policy": "random", "learner.estimator": "prior", "adversary.policy": "random"}


@dataclasses.dataclass(frozen=True)
class Kitchen(Setup):
    """A world that the scorer has never heard of."""

    task_names = ("soup", "salad")
    task = 1


SEATS = (Seat(Role.LEARNER, "me"), Seat(Role.TEAMMATE, "cook"), Seat(Role.TEAMMATE, "robot"))
KITCHEN = Kitchen(10, SEATS, believed_types=("waiter", "cook"))
MIND = {
    "types": np.array([[1, 0], [0.25, 0.75], [0.5, 0.5]]),
    "unknown": np.array([0, 0.2, 0.87]),
    "parameters": np.zeros((3, 2, 0)),
    "tasks": np.array([0.6, 0.4]),
}


def test_errors_on_a_worked_case(drawn):
    errors = BeliefMetrics(drawn("ABCD\na...", **CAST).setup).errors(BELIEF)
    expected = {"adversary_error": 0.3, "false_alarm": 0.2, "type_error": 0.3}
    assert errors == pytest.approx({**expected, "parameter_error": 0.5 / 6})


def test_a_type_that_the_learner_cannot_conceive_of_is_wholly_missed(drawn):
    cast = {**CAST, "D": {"type": "l4"}}
    setup = drawn("ABCD\na...", overrides={"learner.types": ["l1", "l2"]}, **cast).setup
    assert BeliefMetrics(setup).errors(BELIEF)["type_error"] == pytest.approx((0.2 + 1) / 2)


def test_the_debrief_gives_the_suspect_the_beliefs_and_the_truth(drawn):
    setup = drawn("ABCD\na...", **CAST).setup
    told = debrief(setup, 0, BELIEF)
    assert told.headline.endswith("suspected agent 1 (70%). The adversary was agent 1.")
    assert list(told.rows[0].values()) == ["1", "70%", "l1 50%", "adversary", "", "", ""]
    assert list(told.rows[2].values())[:5] == ["3", "20%", "l2 60%", "l2", "0.80 (0.90)"]
    doubtful = debrief(setup, 0, {**BELIEF, "unknown": np.full(4, 0.4)}).rows
    assert [row["believed"] for row in doubtful[1:]] == ["l1 48%", "none of these 40%"]
    assert doubtful[2]["level\n(truth)"] == "- (0.90)"


def test_none_of_these_is_right_of_a_stranger_and_wrong_of_a_known_type():
    expected = {"type_error": 1 - (0.8 * 0.75 + 0.87) / 2, "task_error": 0.6}
    assert BeliefMetrics(KITCHEN).errors(MIND) == pytest.approx(expected)
    told = debrief(KITCHEN, 0, MIND)
    assert [row["believed"] for row in told.rows] == ["cook 60%", "none of these 87%"]
    assert told.headline == (
        "The learner, agent 0, named 2 of its 2 teammates' types, and took the task for soup "
        "(60%). The task was salad."
    )


def test_only_what_is_held_and_applies_is_scored():
    assert BeliefMetrics(KITCHEN).errors({"loss": 3, "regret": [1, 2]}) == {"loss": 3}
    assert BeliefMetrics(Setup(10, SEATS)).errors(MIND) == {}
    assert averaged([{"loss": 1}, {}, {"loss": 2, "regret": 5}]) == {"loss": 1.5, "regret": 5}
    rows = debrief(KITCHEN, 0, {"tasks": MIND["tasks"]}).rows
    assert [list(row.values()) for row in rows] == [["soup", "60%", ""], ["salad", "40%", "yes"]]


def test_a_belief_changed_in_place_is_scored_afresh():
    scorer, tasks = BeliefMetrics(KITCHEN), np.array([1.0, 0.0])
    assert scorer.errors({"tasks": tasks}) == {"task_error": 1}
    tasks[:] = 0.25, 0.75
    assert scorer.errors({"tasks": tasks}) == {"task_error": 0.25}


def test_a_belief_of_the_wrong_shape_is_named():
    with pytest.raises(ValueError, match=r"does not fit the game: types \(2,\)"):
        BeliefMetrics(KITCHEN).errors({"types": [0.5, 0.5]})


def test_a_matrix_learner_may_hold_types():
    model = adhoclab.model("ecommerce", 0, {"learner.policy": "random"})
    policies = [player.policy for player in model.players]
    policies[0].mind = lambda: {"types": np.array([[1, 0], [0.3, 0.7]])}
    setup = dataclasses.replace(model.setup, believed_types=("odd", model.setup.seats[1].policy))
    assert type(model)(setup, policies, 0).result()["type_error"] == pytest.approx(0.3)


def test_a_result_names_the_teammates_types(drawn):
    assert drawn("DBAC\na...", **CAST).result()["types"] == "l1, l2"
    assert adhoclab.model("foraging", 0, {**IDLE, "teammates.count": 0}).result()["types"] == ""


def test_costs_are_told_apart():
    model = adhoclab.model("foraging", 0, {**IDLE, "learner.count": 2})
    for player in model.players:
        effort = player.policy.briefing.effort
        effort.seconds = {"learner": 1, "adversary": 10, "teammate": 100}[player.role]
        effort.estimating = 0.25 * (player.role == "learner")
    assert {key: value for key, value in model.result().items() if "seconds" in key} == {
        "planning_seconds": 512,
        "learner_search_seconds": 2,
        "estimator_seconds": 0.5,
        "adversary_search_seconds": 10,
    }
    assert "adversary_search_seconds" not in adhoclab.model("ecommerce").result()


def test_a_users_metric_is_everywhere_from_step_0():
    model = adhoclab.model("ecommerce", 0, {"learner.policy": "random", "max_steps": 3})
    model.add_metrics({"twice": lambda it: np.int32(2 * it.elapsed)})
    assert [frame.metrics["twice"] for frame in model.frames()] == [0, 2, 4, 6]
    assert model.datacollector.model_vars["twice"] == [0, 2, 4, 6]
    assert len(model.datacollector.model_vars["reward"]) == 4
    assert model.result()["twice"] == 6
    with pytest.raises(RuntimeError, match="before the first step"):
        model.add_metrics({"late": len})


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        *((name, 1, "name of another") for name in ("reward", "seed", "recent", "type_error")),
        *(("mine", value, "'mine' should give") for value in ("1", None, np.ones(2), np.nan)),
    ],
)
def test_a_metric_that_clashes_or_is_no_number_is_refused(name, value, message):
    with pytest.raises(adhoclab.BadInputError, match=message):
        adhoclab.model("ecommerce").add_metrics({name: lambda _: value})
