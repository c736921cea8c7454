"""The rules of pursuit, as the Mesa model plays them."""

import copy
import os
import pickle
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

import adhoclab
from adhoclab.scenarios.loading import load_scenario
from adhoclab.sim.pursuit import EAST, NORTH, SOUTH, STAY, WEST

RANDOM = {"teammates.types": ["random"], "learner.policy": "random"}


def drawn(rows, seed=0, **keys):
    table = {"world": "pursuit", "map": rows, "agents": {"P": {"role": "prey"}}, **keys}
    return adhoclab.model(table, seed)


def play(model, *actions):
    for seat, action in enumerate(actions):
        model.choose(seat, action)
    model.step()
    return positions(model)


def positions(model):
    return [tuple(point) for point in model.frame().state["positions"].tolist()]


def story(model):
    return [(frame.actions, frame.state["positions"].tolist()) for frame in model.frames()]


def test_moves_wrap_round_a_board_that_is_not_square():
    model = drawn([".B..D.", "A....C", "......", "..P..."])
    moved = play(model, WEST, NORTH, STAY, EAST, SOUTH)
    assert moved == [(0, 1), (1, 3), (5, 1), (5, 0), (2, 0)]  # A ran into C, across the edge


def test_a_contested_cell_goes_to_either_and_the_prey_takes_part():
    winners = Counter()
    for seed in range(300):
        model = drawn([".B...", "A.P..", "...CD"], seed)
        winners[play(model, EAST, SOUTH, STAY, STAY, WEST).index((1, 1))] += 1
    assert set(winners) == {0, 1, 4}
    assert chisquare(list(winners.values())).pvalue > 0.01


def test_following_one_that_is_blocked_fails():
    for seed in range(10):
        model = drawn(["ABCDP.", "......", "......"], seed)
        before = positions(model)
        assert play(model, EAST, EAST, EAST, EAST, STAY) == before


def test_it_takes_all_four_sides_and_they_wrap():
    model = drawn(["PA..B", "C....", ".....", "D....", "....."])
    play(model, STAY, STAY, STAY, STAY, STAY)
    assert model.running
    play(model, STAY, STAY, STAY, SOUTH, STAY)
    assert (model.finished, model.running, model.result()["reward"]) == (True, False, 1)


@pytest.mark.parametrize("absent", "ABCD")
def test_three_sides_are_not_enough(absent):
    rows = [row.replace(absent, ".") for row in (".A..", "BPC.", ".D..")]
    assert drawn([*rows, f"...{absent}"]).running


def test_a_prey_that_starts_surrounded_is_caught():
    result = drawn([".A.", "BPC", ".D."]).result()
    assert (result["steps"], result["finished"], result["reward"]) == (0, True, 1)


FLANKED = {
    "north-south": [".A..", ".P..", ".B..", "...."],
    "east-west": ["....", "BPA.", "....", "...."],
    "northeast-southwest": ["..B.", ".P..", "A...", "...."],
    "northwest-southeast": ["A...", ".P..", "..B.", "...."],
}


@pytest.mark.parametrize("task", FLANKED)
def test_only_the_true_task_ends_the_episode(task):
    ends = [
        name for name, rows in FLANKED.items() if drawn(rows, capture="flank", task=task).finished
    ]
    assert ends == [task]


@given(st.sampled_from(["pursuit", "task-pursuit"]), *[st.integers(3, 6)] * 2, st.integers(0, 999))
def test_no_cell_is_ever_shared_and_mesa_agrees(name, width, height, seed):
    model = adhoclab.model(name, seed, {**RANDOM, "size": [width, height], "max_steps": 20})
    for _ in model.frames():
        points = positions(model)
        assert len(set(points)) == len(points)
        assert [player.cell.coordinate for player in model.players] == points
    assert model.grid.torus


def test_starts_tasks_and_types_are_drawn_evenly():
    keys = {"size": [4, 3], "teammates.types": ["flanker", "greedy", "random"]}
    scenario = load_scenario("task-pursuit", keys)
    setups = [scenario.build(seed).setup for seed in range(1200)]
    draws = [(12, [setup.seats[seat].position for setup in setups]) for seat in range(3)]
    draws.append((12, [(setup.task, setup.seats[0].policy) for setup in setups]))
    for kinds, values in draws:
        counts = Counter(values)
        assert len(counts) == kinds
        assert chisquare(list(counts.values())).pvalue > 0.001


def test_the_prey_plays_all_five_actions_evenly():
    model = adhoclab.model("pursuit", 0, {**RANDOM, "max_steps": 1000})
    counts = Counter(frame.actions[-1] for frame in model.frames() if frame.step)
    assert len(counts) == 5
    assert chisquare(list(counts.values())).pvalue > 0.01


def test_a_wrong_action_or_seat_and_a_step_after_the_end_are_errors():
    model = adhoclab.model("pursuit", 0, {**RANDOM, "max_steps": 1})
    for seat, action in ((0, 5), (0, -1), (5, 0)):
        with pytest.raises(ValueError, match="seat"):
            model.choose(seat, action)
    model.step()
    with pytest.raises(RuntimeError, match="ended"):
        model.step()


def test_running_out_of_steps_is_not_finishing():
    result = adhoclab.run("pursuit", 0, {**RANDOM, "max_steps": 3})
    assert (result["steps"], result["finished"], result["reward"]) == (3, False, 0)


@pytest.mark.parametrize(
    ("name", "policy", "size"),
    [("pursuit", "plastic", 200), ("task-pursuit", "ol", 20), ("task-pursuit", "q-learning", 20)],
)
def test_a_copy_continues_the_same_and_alone(name, policy, size):
    learner = {"policy": policy, "iterations": 20, "training_episodes": 20}
    model = adhoclab.model(name, 1, {"size": size, "max_steps": 12, "learner": learner})
    model.step()
    copies = [copy.deepcopy(model), pickle.loads(pickle.dumps(model))]
    expected = story(model)
    for other in copies:
        assert other.elapsed == 1
        assert story(other) == expected
        assert other.metrics == model.metrics


def test_a_seed_gives_one_episode_in_any_process_and_seeds_differ():
    keys = {"learner.iterations": 30}
    program = (
        f"import adhoclab; m = adhoclab.model('pursuit', 3, {keys})\n"
        "print([(f.actions, f.state['positions'].tolist()) for f in m.frames()])"
    )
    env = {**os.environ, "PYTHONHASHSEED": "77"}
    here, other = (story(adhoclab.model("pursuit", seed, keys)) for seed in (3, 4))
    elsewhere = subprocess.check_output([sys.executable, "-c", program], env=env, text=True)
    assert elsewhere.strip() == str(here)
    assert here != other


def test_changing_the_learner_leaves_the_board_and_the_prey_alone():
    one, two = (
        list(adhoclab.model("pursuit", 2, {"learner.policy": name, "max_steps": 4}).frames())
        for name in ("ol", "random")
    )
    assert one[0].state["positions"].tolist() == two[0].state["positions"].tolist()
    assert [frame.actions[-1:] for frame in one] == [frame.actions[-1:] for frame in two]


def test_frames_and_collected_rows_keep_their_values():
    model = adhoclab.model("task-pursuit", 0, {"learner.iterations": 50})
    frames = list(model.frames())
    rows = model.datacollector.get_model_vars_dataframe()
    assert rows.iloc[-1].to_dict() == model.metrics
    errors = [1 - frame.minds[1]["tasks"][model.setup.task] for frame in frames]
    assert rows["task_error"].tolist() == errors
    assert errors[0] == 0.75 > errors[-1]
