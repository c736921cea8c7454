import copy
import pickle
from enum import Enum

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test

import adhoclab
import adhoclab.envs
from adhoclab.envs import lbf_ids
from adhoclab.envs.lbforaging import ForagingEnv
from adhoclab.scenarios.lbf.names import TASKS

FOGGY = "Foraging-2s-8x8-3p-3f-v3"


@pytest.mark.parametrize("name", TASKS)
def test_a_registered_task_has_lbforagings_tuples_lists_and_flags(name):
    env = gymnasium.make(f"adhoclab/{name}")
    seen, info = env.reset(seed=0)
    assert (type(seen), info) == (tuple, {})
    for step in range(1, 51):
        seen, rewards, terminated, truncated, _ = env.step([step % 5] * len(seen))
        assert seen in env.observation_space
        assert (rewards, terminated, truncated) == ([0] * len(seen), step == 50, False)
    assert env.step([0] * len(seen))[2]


def test_every_id_of_lbforaging_is_registered(monkeypatch):
    registry = {}
    monkeypatch.setattr(lbf_ids, "registry", registry)
    adhoclab.envs.register_grid_envs()
    assert len(registry) == 25_920
    assert sum(name.startswith("adhoclab/Foraging-") for name in gymnasium.registry) == 4320 + 1
    grid = gymnasium.make(registry["adhoclab/Foraging-grid-18s-19x19-9p-9f-coop-v3"])
    assert np.shape(grid.reset()[0]) == (9, 3, 37, 37)
    for name, players, size in (("8x8-2p-3f", 2, 15), ("2s-5x5-9p-9f-coop", 9, 54)):
        for prefix in ("adhoclab/", "adhoclab.envs.lbforaging:"):
            env = gymnasium.make(f"{prefix}Foraging-{name}-v3")
            assert np.shape(env.reset()[0]) == (players, size)


def test_a_crowded_board_has_the_foods_that_found_room():
    """A first food in the middle of 5×5 leaves no room, and one elsewhere leaves room for one."""
    env, counts = adhoclab.lbf_env("Foraging-5x5-1p-4f-v3"), []
    env.seed(0)
    for _ in range(900):
        foods = env.reset()[0][0][:12].reshape(4, 3)
        counts.append(count := np.count_nonzero(env.field))
        assert foods[:count, 2].tolist() == env.field[env.field > 0].tolist()
        assert foods[count:].tolist() == [[-1, -1, 0]] * (4 - count)
    assert set(counts) == {1, 2}
    assert counts.count(1) == pytest.approx(100, abs=30)


def arranged(**arguments):
    """A food of level 3 between players of levels 1 and 2, set out as lbforaging's users do."""
    env = gymnasium.make("adhoclab/Foraging-6x6-2p-2f-v3", **arguments).unwrapped
    env.reset()
    env.field[:] = 0
    env.field[1, 1], env.field[4, 4] = 3, 1
    env._food_spawned = env.field.sum()
    for player, position, level in zip(env.players, [(0, 1), (1, 2)], [1, 2], strict=True):
        player.position, player.level = position, level
    return env


@pytest.mark.parametrize(
    ("arguments", "alone", "together"),
    [
        ({}, [0, 0], [0.25, 0.5]),
        ({"normalize_reward": False}, [0, 0], [3, 6]),
        ({"penalty": 0.5}, [0, -0.5], [0.25, 0.5]),
        ({"penalty": 1, "normalize_reward": 0}, [0, -1], [3, 6]),
    ],
)
def test_rewards_follow_the_arguments(arguments, alone, together):
    env = arranged(**arguments)
    assert env.step([0, 5])[1] == alone
    assert env.step([5, 5])[1] == together == [player.reward for player in env.players]
    assert env.step([5, 5])[1] == [0, 0]  # with no food beside it, a load is none
    assert [player.score for player in env.players] == np.add(alone, together).tolist()
    assert env.field.sum() == 1


def test_observations_follow_the_arguments():
    flat = arranged(sight=1, observe_agent_levels=False).step([0, 0])[0]
    assert flat[0].tolist() == [1, 1, 3, -1, -1, 0, 0, 1, 1, 2]
    for shows_levels, level in ((True, 2), (False, 1)):
        env = arranged(sight=1, grid_observation=True, observe_agent_levels=shows_levels)
        seen = env.step([0, 0])[0]
        assert seen in env.observation_space
        assert seen[0].tolist() == [
            [[0, 0, 0], [0, 1, 0], [0, 0, level]],
            [[0, 0, 0], [0, 0, 0], [0, 3, 0]],
            [[0, 0, 0], [1, 0, 1], [1, 0, 0]],
        ]


def test_it_has_lbforagings_attributes():
    env = arranged(field_size=(6, 7))
    assert (env.field_size, env.rows, env.cols, env._max_episode_steps) == ((6, 7), 6, 7, 50)
    first, second = ([it.name for it in env._valid_actions[player]] for player in env.players)
    assert first == ["NONE", "WEST", "EAST", "LOAD"]
    assert second == ["NONE", "NORTH", "SOUTH", "EAST", "LOAD"]
    assert len(set(env.get_valid_actions())) == 20
    assert (env.adjacent_food(1, 2), env.adjacent_food_location(1, 2)) == (3, (1, 1))
    assert env.adjacent_players(1, 1) == env.players
    assert env.neighborhood(0, 0).tolist() == [[0, 0], [0, 3]]
    env._max_episode_steps = 2
    assert [env.step([0, 0])[2] for _ in range(2)] == [False, True]
    with pytest.raises(ValueError, match="off the board"):
        env.players[0].position = 6, 0
    env.field[1:4] = 1
    with pytest.raises(ValueError, match="up to 2 foods"):
        env.step([0, 0])


@pytest.mark.parametrize(
    ("arguments", "players", "foods"),
    [
        ({"max_player_level": 1, "force_coop": True}, {(1, 1)}, {2}),
        (
            {"min_player_level": [1, 4], "max_player_level": [1, 4]},
            {(1, 4), (4, 1)},
            {*range(1, 6)},
        ),
        ({"max_player_level": 1, "min_food_level": 2}, {(1, 1)}, {2}),
        (
            {"max_player_level": 1, "min_food_level": [1, 7], "max_food_level": np.array([2, 7])},
            {(1, 1)},
            {1, 2, 7},
        ),
    ],
)
def test_levels_follow_the_arguments(arguments, players, foods):
    env, teams, levels = adhoclab.lbf_env("Foraging-8x8-2p-2f-v3", **arguments), set(), set()
    for seed in range(40):
        assert env.reset(seed=seed)[0] in env.observation_space
        teams.add(tuple(player.level for player in env.players))
        levels.update(env.field[env.field > 0])
    assert (teams, levels) == (players, foods)


def test_its_class_can_be_built_with_no_id():
    env = ForagingEnv(3, 1, 2, 1, None, (8, 8), 3, 2, 50, False)
    assert np.array_equal(env.reset(seed=3)[0], adhoclab.lbf_env(FOGGY).reset(seed=3)[0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sihgt": 2}, "did you mean 'sight'"),
        ({"sight": 0}, "sight: should be"),
        ({"field_size": (2, 9)}, "at least 3"),
        ({"field_size": (3, 3), "players": 10}, "do not fit"),
        ({"max_player_level": [2, 2]}, "one number or 3"),
        ({"min_player_level": 3}, "at most max_player_level"),
        ({"min_food_level": 4}, "at most 3"),
        ({"min_food_level": 4, "max_food_level": 2}, "at most max_food_level"),
        ({"penalty": np.nan}, "finite"),
    ],
)
def test_wrong_arguments_are_refused(arguments, message):
    with pytest.raises(adhoclab.BadInputError, match=message):
        adhoclab.lbf_env(FOGGY, **arguments)


@pytest.mark.parametrize(
    "actions", [[1.0, 2.0, 3.0], np.float32([[1], [2], [3]]), list(Enum("Theirs", "A B C"))]
)
def test_actions_may_take_any_form_that_lbforaging_takes(actions):
    env = adhoclab.lbf_env(FOGGY)
    env.reset(seed=0)
    twin = copy.deepcopy(env)
    assert np.array_equal(env.step(actions)[0], twin.step([1, 2, 3])[0])


@pytest.mark.parametrize("resets", [0, 1])
def test_copies_of_an_unseeded_env_lay_different_boards(resets):
    env = adhoclab.lbf_env("Foraging-19x19-4p-9f-v3")
    for _ in range(resets):
        env.reset()
    twins = env, copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    assert len({twin.reset()[0][0].tobytes() for twin in twins}) == 3


def test_a_seed_lays_one_board_in_a_reused_env_at_any_sight_and_in_the_model():
    env, clear = adhoclab.lbf_env(FOGGY), adhoclab.lbf_env(FOGGY.replace("-2s", ""))
    first = env.reset(seed=4)[0]
    assert not np.array_equal(first, env.reset()[0])
    assert np.array_equal(first, env.reset(seed=4)[0])
    clear.reset(seed=4)
    for other in (clear.state, adhoclab.model(FOGGY, 4, {"learner.policy": "random"}).state):
        assert np.array_equal(np.vstack(env.state[:2]), np.vstack(other[:2]))


def test_a_copy_continues_alone():
    env = adhoclab.lbf_env(FOGGY)
    env.reset(seed=1)
    twins = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    seen = env.step([1, 2, 3])[0], env.reset()[0]
    for twin in twins:
        assert np.array_equal(seen, (twin.step([1, 2, 3])[0], twin.reset()[0]))


@pytest.mark.parametrize("actions", [[0, 0], [0, 0, 6], [0, -1, 0], [0, 0.5, 0], np.zeros((3, 2))])
def test_wrong_actions_are_refused(actions):
    env = adhoclab.lbf_env(FOGGY)
    env.reset(seed=0)
    with pytest.raises((TypeError, ValueError)):
        env.step(actions)


def test_another_world_is_refused():
    with pytest.raises(adhoclab.BadInputError, match="should be lbf"):
        adhoclab.lbf_env("pursuit")


def test_it_draws_what_changes():
    env = adhoclab.lbf_env(FOGGY, render_mode="rgb_array", field_size=(5, 9), max_num_food=9)
    env.reset(seed=0)
    before = env.render()
    env.step([1, 2, 3])
    assert (before != env.render())[100:].any()


def test_the_other_environments_give_the_same_observations_and_report_truncation():
    ours, team = adhoclab.lbf_env(FOGGY), adhoclab.parallel_env(FOGGY)
    seen, named = ours.reset(seed=2)[0], team.reset(seed=2)[0]
    seats = ["teammate_0", "teammate_1", "learner_0"]
    for actions in np.random.default_rng(0).integers(5, size=(50, 3)):
        assert np.array_equal(seen, [named[name] for name in seats])
        seen = ours.step(actions)[0]
        named, _, terminated, truncated, _ = team.step(dict(zip(seats, actions, strict=True)))
    assert (terminated["learner_0"], truncated["learner_0"]) == (False, True)
    parallel_api_test(team, 60)
    check_env(adhoclab.gym_env(FOGGY), skip_render_check=True)
