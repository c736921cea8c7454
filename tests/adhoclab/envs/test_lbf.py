import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test

import adhoclab
import adhoclab.envs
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
    with pytest.raises(RuntimeError, match="reset"):
        env.step([0] * len(seen))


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


@pytest.mark.parametrize("actions", [[0, 0], [0, 0, 6], [0, -1, 0], [0, 0.5, 0]])
def test_wrong_actions_are_refused(actions):
    env = adhoclab.lbf_env(FOGGY)
    env.reset(seed=0)
    with pytest.raises((TypeError, ValueError)):
        env.step(actions)


def test_another_world_is_refused():
    with pytest.raises(adhoclab.BadInputError, match="should be lbf"):
        adhoclab.lbf_env("pursuit")


def test_it_draws_what_changes():
    env = adhoclab.lbf_env(FOGGY, render_mode="rgb_array")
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
