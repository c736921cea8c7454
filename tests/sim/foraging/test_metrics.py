import numpy as np
import pytest

from adhoclab.sim.foraging.metrics import Examiner, debrief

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


def test_errors_on_a_worked_case(drawn):
    errors = Examiner(drawn("ABCD\na...", **CAST).setup).errors(BELIEF)
    expected = {"adversary_error": 0.3, "false_alarm": 0.2, "type_error": 0.3}
    assert errors == pytest.approx({**expected, "parameter_error": 0.5 / 6})


def test_a_type_that_the_learner_cannot_conceive_of_is_wholly_missed(drawn):
    cast = {**CAST, "D": {"type": "l4"}}
    setup = drawn("ABCD\na...", overrides={"learner.types": ["l1", "l2"]}, **cast).setup
    assert Examiner(setup).errors(BELIEF)["type_error"] == pytest.approx((0.2 + 1) / 2)


def test_the_debrief_gives_the_suspect_the_beliefs_and_the_truth(drawn):
    told = debrief(drawn("ABCD\na...", **CAST).setup, 0, BELIEF)
    assert told.headline.endswith("suspected agent 1 (70%). The adversary was agent 1.")
    assert list(told.rows[2].values())[:5] == ["3", "20%", "l2 60%", "l2", "0.80 (0.90)"]
