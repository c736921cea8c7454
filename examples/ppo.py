"""Stable-Baselines3's PPO, with its default settings, learns a small pursuit through gym_env.

pip install 'adhoclab[rl]' stable-baselines3
python examples/ppo.py
"""

import numpy as np
import torch
from scipy import stats
from stable_baselines3 import PPO

import adhoclab

SMALL = {"size": [5, 5], "max_steps": 200, "teammates.types": ["greedy"]}
TRAINING_STEPS = 100_000
TEST_SEEDS = range(1_000_000, 1_001_000)  # training draws its own from 2**63


def steps_of(agent, env, seed):
    observation, _ = env.reset(seed=seed)
    while env.model.running:
        observation, *_ = env.step(agent.predict(observation, deterministic=True)[0])
    return env.model.elapsed


def summary(steps):
    low, high = stats.ttest_1samp(steps, 0).confidence_interval()
    return f"{np.mean(steps):6.1f}  (95%: {low:.1f} to {high:.1f})"


def main():
    torch.set_num_threads(1)
    agent = PPO("MlpPolicy", adhoclab.gym_env("pursuit", SMALL), seed=0, device="cpu")
    agent.learn(TRAINING_STEPS)

    env = adhoclab.gym_env("pursuit", SMALL)
    # A prey that starts surrounded gives nobody a move.
    seeds = [seed for seed in TEST_SEEDS if adhoclab.model("pursuit", seed, SMALL).running]
    steps = {"ppo": np.array([steps_of(agent, env, seed) for seed in seeds])}
    for name in ("random", "greedy", "oracle"):
        settings = {**SMALL, "learner.policy": name}
        results = [adhoclab.run("pursuit", seed, settings) for seed in seeds]
        steps[name] = np.array([result["steps"] for result in results])

    print(f"Mean steps to capture, capped at 200, on the same {len(seeds)} boards")
    for name, counts in steps.items():
        print(f"{name:14}{summary(counts)}")
    print(f"{'random - ppo':14}{summary(steps['random'] - steps['ppo'])}")


if __name__ == "__main__":
    main()
