import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import adhoclab
from adhoclab.sim.foraging.rules import OFFSETS, cone_of, sees

ADVERSARY = {"role": "adversary"}
QUICK = {"adversary.policy": "random", "learner.policy": "random", "learner.estimator": "prior"}


def positions(frame):
    return frame.state["positions"].tolist()


@pytest.mark.parametrize(
    ("turn", "position", "facing"),
    [("N", [1, 0], 0), ("S", [1, 1], 1), ("E", [1, 1], 2), ("W", [0, 1], 3), ("L", [1, 1], 0)],
)
def test_a_move_turns_an_agent_even_when_it_fails(drawn, play, turn, position, facing):
    frame = play(drawn("...\n.Aa\n.#.", A={"facing": "north"}), turn)
    assert (positions(frame), frame.state["facing"].tolist()) == ([position], [facing])


def test_the_border_stops_a_move(drawn, play):
    assert positions(play(drawn("A.a"), "W", "N", "S")) == [[0, 0]]


def test_a_contested_cell_goes_to_either_agent_equally(drawn, play):
    outcomes = [positions(play(drawn("A.B\n..a", seed=seed), "EW")) for seed in range(200)]
    assert all(each in ([[1, 0], [2, 0]], [[0, 0], [1, 0]]) for each in outcomes)
    assert 75 < outcomes.count([[1, 0], [2, 0]]) < 125


def test_following_succeeds_only_when_the_one_ahead_moved_first(drawn, play):
    outcomes = {str(positions(play(drawn("AB.\na..", seed=seed), "EE"))) for seed in range(20)}
    assert outcomes == {"[[1, 0], [2, 0]]", "[[0, 0], [2, 0]]"}


def test_nobody_steps_onto_an_agent_that_is_blocked_or_swaps_with_one(drawn, play):
    for seed in range(10):
        assert positions(play(drawn("AB#\na..", seed=seed), "EE", "EW")) == [[0, 0], [1, 0]]


@pytest.mark.parametrize(
    ("levels", "weight", "turn", "lifted"),
    [
        ((0.5, 0.5), 0.5, "LN", [0, -1]),
        ((0.5, 0.5), 0.51, "LN", [-1, -1]),
        ((0.5, 0.5), 1.0, "LL", [0, 0]),
        ((0.1, 0.7), 0.8, "LL", [0, 0]),  # their sum is just under 0.8 in floating point
        ((0.3, 0.4), 0.71, "LL", [-1, -1]),
        ((0.9, 0.1), 0.5, "LL", [0, 0]),
        ((0.5, 0.5), 0.0, "EW", [-1, -1]),
    ],
)
def test_an_item_goes_when_its_loaders_levels_reach_its_weight(
    drawn, play, levels, weight, turn, lifted
):
    left, right = {"level": levels[0], "facing": "east"}, {"level": levels[1], "facing": "west"}
    frame = play(drawn("AaB", {"a": weight}, A=left, B=right), turn)
    assert frame.state["lifted"].tolist() == lifted
    assert frame.metrics["reward"] == frame.finished == (0 in lifted)


def test_effort_does_not_carry_over_between_steps(drawn, play):
    model = drawn("Aa", {"a": 0.9}, A={"level": 0.5, "facing": "east"})
    assert not play(model, "L", "L", "L").finished


def test_an_agent_beside_two_items_lifts_the_one_that_it_faces(drawn, play):
    model = drawn("aAb", {"a": 0.1, "b": 0.1}, A={"facing": "east"})
    assert play(model, "L").state["present"].tolist() == [True, False]
    assert play(model, "L").state["present"].tolist() == [True, False]
    assert play(model, "W", "L").finished


def test_an_adversary_neither_lifts_nor_is_seen_to(drawn, play):
    teammate = {"level": 0.5, "facing": "west"}
    model = drawn("AaB", {"a": 0.4}, QUICK, A={**ADVERSARY, "facing": "east"}, B=teammate)
    assert not play(model, "LW").finished
    assert play(model, "LL").state["lifted"].tolist() == [-1, 0]


@given(st.integers(0, 10_000), st.sampled_from([[4, 9], [9, 4], [6, 6]]))
def test_no_two_things_share_a_cell_and_mesa_agrees(seed, size):
    crowded = {"size": size, "items": 4, "obstacles": 2, "teammates.count": 10, "max_steps": 15}
    model = adhoclab.model("foraging", seed, QUICK | crowded)
    for frame in model.frames():
        setup, present = model.setup, frame.state["present"]
        items = [item.position for item, here in zip(setup.items, present, strict=True) if here]
        things = [*map(tuple, positions(frame)), *items, *setup.obstacles]
        assert len(set(things)) == len(things)
        cells = [*model.agents.get("cell"), *(cell for cell in model.grid if cell.obstacle)]
        assert sorted(cell.coordinate for cell in cells) == sorted(things)
        assert frame.metrics["reward"] == 4 - len(items)


@given(st.integers(-9, 9), st.integers(-9, 9), st.integers(0, 3), st.floats(0.01, 1))
def test_vision_agrees_with_trigonometry(dx, dy, facing, angle):
    ahead_x, ahead_y = OFFSETS[facing]
    off_axis = abs(math.atan2(dx * ahead_y - dy * ahead_x, dx * ahead_x + dy * ahead_y))
    if abs(off_axis - angle * math.pi) > 1e-3 and (dx or dy):
        expected = math.hypot(dx, dy) <= 7.5 and off_axis <= angle * math.pi
        assert sees(dx, dy, facing, 7.5**2, cone_of(angle)) == expected


def test_the_edge_of_a_cone_is_inside_it():
    assert sees(1, 0, 0, 4, cone_of(0.5))
    assert sees(0, 1, 0, 4, cone_of(1.0))
    assert np.all([sees(side, -1, 0, 4, cone_of(0.25)) for side in (-1, 1)])
