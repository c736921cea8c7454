"""Observations, field by field: against boards worked by hand, and against the manual."""

import re
from pathlib import Path

import numpy as np
import pytest

import adhoclab

MANUAL = Path(__file__).parents[3] / "docs" / "environments.md"
BOARD = {
    "world": "foraging",
    "map": ["Aa.#.", "....b", "C.B.."],
    "weights": {"a": 0.25, "b": 0.5},
    "agents": {
        "A": {"role": "teammate", "type": "l1", "level": 0.75, "facing": "east", "script": "load"},
        "B": {"role": "learner", "facing": "west"},
        "C": {"role": "adversary", "facing": "south", "script": "north"},
    },
    "adversary": {"policy": "random"},
}


def fields(env, observation):
    return {name: value.tolist() for name, value in env.unpack(observation).items()}


def test_foraging():
    env = adhoclab.gym_env(BOARD)
    assert fields(env, env.reset(seed=0)[0]) == {
        "positions": [[2, 2], [0, 0], [0, 2]],
        "facing": [3, 2, 1],
        "actions": [-1, -1, -1],
        "lifted": [-1, -1, -1],
        "items": [[1, 0, 0.25], [4, 1, 0.5]],
        "obstacles": [[3, 0]],
        "level": 1,
    }
    assert fields(env, env.step(2)[0]) == {
        "positions": [[3, 2], [0, 0], [0, 1]],
        "facing": [2, 2, 0],
        "actions": [2, 4, 0],
        "lifted": [-1, 0, -1],
        "items": [[-1, -1, -1], [4, 1, 0.5]],
        "obstacles": [[3, 0]],
        "level": 1,
    }


def test_a_driven_teammate_has_its_own_row_first_and_its_own_level():
    env = adhoclab.parallel_env(BOARD)
    seen = fields(env, env.reset(seed=0)[0]["teammate_0"])
    assert (seen["positions"], seen["level"]) == ([[0, 0], [2, 2], [0, 2]], 0.75)


def test_fog_hides_what_lies_behind():
    env = adhoclab.gym_env(BOARD, {"learner.angle": 0.5})
    opening = fields(env, env.reset(seed=0)[0])
    assert opening["items"] == [[1, 0, 0.25], [-1, -1, -1]]
    turned = fields(env, env.step(2)[0])
    assert turned["positions"] == [[3, 2], [-1, -1], [-1, -1]]
    assert turned["facing"] == turned["actions"] == [2, -1, -1]
    assert turned["lifted"] == [-1, -1, -1]
    assert turned["items"] == [[-1, -1, -1], [4, 1, 0.5]]


def test_pursuit():
    agents = {
        "A": {"role": "teammate", "script": "north"},
        "B": {"role": "learner"},
        "P": {"role": "prey", "script": "stay"},
    }
    board = {"world": "pursuit", "capture": "flank", "task": 2, "agents": agents}
    board["map"] = ["P...B", ".....", "..A..", "....."]
    env = adhoclab.gym_env(board)
    opening = {"offsets": [[-1, 0], [2, 2]], "actions": [-1, -1, -1], "task": -1}
    assert fields(env, env.reset(seed=0)[0]) == opening
    moved = {"offsets": [[-1, -1], [2, 1]], "actions": [3, 3, 4], "task": -1}
    assert fields(env, env.step(3)[0]) == moved
    team = adhoclab.parallel_env(board)
    told = fields(team, team.reset(seed=0)[0]["teammate_0"])
    assert (told["offsets"], told["task"]) == ([[2, 2], [-1, 0]], 1)


def test_matrix():
    env = adhoclab.parallel_env("ecommerce", {"memory": 3, "task": 2})
    env.reset(seed=0)
    env.step({"learner_0": 1, "teammate_0": 2})
    observations, rewards, *_ = env.step({"learner_0": 3, "teammate_0": 0})
    payoffs = np.array(env.model.setup.payoffs).tolist()
    public = {"actions": [-1, 1, 3], "replies": [-1, 2, 0], "steps_left": 98, "payoffs": payoffs}
    assert fields(env, observations["learner_0"]) == {**public, "task": -1}
    assert fields(env, observations["teammate_0"]) == {**public, "task": 1}
    assert rewards == dict.fromkeys(env.agents, payoffs[1][3][0])


@pytest.mark.parametrize(
    ("scenario", "secret"),
    [
        (BOARD, {"agents.A": {"type": "l2", "level": 0.5, "radius": 0.1, "angle": 0.1}}),
        (BOARD, {"agents.C.role": "teammate"}),
        ("pursuit", {"teammates.types": ["teammate-aware"]}),
        ({"world": "pursuit", "capture": "flank", "task": 1}, {"task": 2}),
        ("ecommerce", {"task": 1}),
    ],
)
def test_a_hidden_value_changes_no_observation_until_it_shows(scenario, secret):
    usual, changed = adhoclab.gym_env(scenario), adhoclab.gym_env(scenario, secret)
    assert np.array_equal(usual.reset(seed=0)[0], changed.reset(seed=0)[0])
    assert usual.model.setup != changed.model.setup
    usual.step(0)
    for seat, action in enumerate(usual.model.actions):
        changed.model.choose(seat, action)
    usual.reset(seed=0)
    (first, *_, info), (second, *_) = usual.step(0), changed.step(0)
    assert np.array_equal(first, second)
    assert info == {}


@pytest.mark.parametrize(
    ("heading", "scenario", "sizes"),
    [
        ("Foraging", "foraging", {"agents": 7, "items": 20, "obstacles": 10}),
        ("Pursuit", "pursuit", {"predators": 4, "agents": 5}),
        ("Matrix games", "ecommerce", {"memory": 2, "tasks": 2, "actions": 4, "replies": 4}),
    ],
)
def test_the_manual_lists_each_field_in_order_with_its_shape(heading, scenario, sizes):
    section = MANUAL.read_text(encoding="utf-8").split(f"### {heading}\n")[1].split("\n#")[0]
    documented = [
        (name, tuple(sizes.get(word) or int(word) for word in re.findall(r"\w+", shape)))
        for name, shape in re.findall(r"^\| `(\w+)` \| \[(.*?)\]", section, re.MULTILINE)
    ]
    env = adhoclab.gym_env(scenario)
    real = env.unpack(env.reset(seed=0)[0])
    assert documented == [(name, value.shape) for name, value in real.items()]
