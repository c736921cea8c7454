"""lbf_env against the real lbforaging package: the same positions and actions, and their speeds.

python benchmarks/lbf_env.py [STEPS]
"""

import sys
import time

import numpy as np
from lbforaging.foraging import ForagingEnv

import adhoclab
from adhoclab.scenarios.lbf.names import TASKS
from adhoclab.scenarios.loading import load_scenario

CROWDED = ("5x5-9p-2f", "2s-5x5-6p-2f-coop", "6x6-8p-4f-coop", "2s-7x7-9p-5f", "2s-9x9-5p-10f")
NAMES = (*TASKS, *(f"Foraging-{task}-v3" for task in CROWDED))


def real_env(name):
    """The package registers at most four foods, so it is built directly."""
    task = load_scenario(name)
    sight, steps = task.reach, task.max_steps
    return ForagingEnv(task.players, 1, 2, 1, None, task.size, task.foods, sight, steps, task.coop)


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


def compare(name, steps, rng):
    """Raise at the first difference. Count the steps that paid, and those with a cell shared."""
    ours, theirs, paid, shared = adhoclab.lbf_env(name), real_env(name), 0, 0
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    ours.seed(0)
    for actions in rng.choice(6, (steps, ours.n_agents), p=[0.05, *[0.15] * 4, 0.35]).tolist():
        if ours.game_over:
            np.testing.assert_array_equal(ours.reset()[0], transplant(ours, theirs), strict=True)
        mine, real = ours.step(actions), theirs.step(actions)
        assert np.array_equal(mine[0], real[0]), (name, mine, real)
        assert mine[1:] == real[1:], (name, mine, real)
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
