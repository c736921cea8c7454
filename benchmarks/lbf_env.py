"""lbf_env against the real lbforaging package: the same positions and actions, and their speeds.

python benchmarks/lbf_env.py [STEPS]
"""

import sys
import time
from unittest.mock import patch

import numpy as np
from gymnasium.spaces import Box
from lbforaging.foraging import ForagingEnv

import adhoclab
from adhoclab.envs.lbf_arguments import load_arguments
from adhoclab.scenarios.lbf.names import TASKS

CROWDED = ("5x5-9p-2f", "2s-5x5-6p-2f-coop", "6x6-8p-4f-coop", "2s-7x7-9p-5f", "2s-9x9-5p-10f")
NAMES = (*TASKS, *(f"Foraging-{task}-v3" for task in CROWDED))
ARGUMENTS = (  # each is tried on a board with more foods than fit
    {},
    {"sight": 1, "observe_agent_levels": False},
    {"penalty": 0.1, "normalize_reward": False},
    {"min_player_level": [1, 2, 3], "max_player_level": 4, "force_coop": True},
    {"min_food_level": 2, "max_food_level": 3, "max_episode_steps": 20},
    {"grid_observation": True, "sight": 2},
    {"grid_observation": True, "observe_agent_levels": False},
)


def real_env(name, **given):
    """The package registers at most four foods, so it is built directly."""
    arguments = load_arguments(name, None, given)[1].model_dump()
    for key, value in arguments.items():
        if key.endswith("_level") and value and len(value) == 1:
            arguments[key] = value[0]
    # The package gives its grid's Box a wrong shape, which Gymnasium refuses.
    with patch("gymnasium.spaces.Box", lambda low, high, shape, dtype: Box(low, high, None, dtype)):
        return ForagingEnv(**arguments)


def transplant(ours, theirs):
    """Put our opening position into the real package, and return its observations."""
    theirs.reset()
    theirs.field = ours.field.copy()
    theirs._food_spawned = theirs.field.sum()
    for player, (row, column, level) in zip(
        theirs.players, ours.state.players.tolist(), strict=True
    ):
        player.setup((row, column), level, theirs.field_size)
    theirs.test_gen_valid_moves()
    return theirs.test_make_gym_obs()


def compare(name, steps, rng, **given):
    """Raise at the first difference. Count the steps that paid, and those with a cell shared."""
    ours, theirs = adhoclab.lbf_env(name, **given), real_env(name, **given)
    paid = shared = 0
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    ours.seed(0)
    for actions in rng.choice(6, (steps, ours.n_agents), p=[0.05, *[0.15] * 4, 0.35]).tolist():
        if ours.game_over:
            np.testing.assert_array_equal(ours.reset()[0], transplant(ours, theirs), strict=True)
        mine, real = ours.step(actions), theirs.step(actions)
        assert np.array_equal(mine[0], real[0]), (name, mine, real)
        assert mine[1:] == real[1:], (name, mine, real)
        for own, other in zip(ours.players, theirs.players, strict=True):
            assert (own.position, own.score) == (other.position, other.score)
            assert ours._valid_actions[own] == [it.value for it in theirs._valid_actions[other]]
        paid += any(mine[1])
        shared += len({player.position for player in theirs.players}) < ours.n_agents
    return paid, shared


def speed(env, steps, rng):
    """Steps in a CPU second, with resets."""
    env.reset(seed=0)
    joint = rng.integers(6, size=(steps, env.n_agents)).tolist()
    started = time.process_time()
    for actions in joint:
        if env.step(actions)[2]:
            env.reset()
    return steps / (time.process_time() - started)


if __name__ == "__main__":
    each = -(-int(sys.argv[1] if sys.argv[1:] else 120_000) // len(NAMES))
    rng = np.random.default_rng(0)
    print("| Task | Steps alike | That paid | Sharing a cell | lbforaging | lbf_env | Ratio |")
    for name in NAMES:
        paid, shared = compare(name, each, rng)
        real, ours = speed(real_env(name), 1000, rng), speed(adhoclab.lbf_env(name), 10_000, rng)
        print("", name, each, paid, shared, *map(round, (real, ours, ours / real)), "", sep=" | ")
    for given in ARGUMENTS:
        compare("Foraging-6x6-3p-9f-v3", each // 5, rng, **given)
        print(f"{each // 5} steps alike with {given}")
