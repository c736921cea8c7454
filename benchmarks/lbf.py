"""The two leaderboards of docs/lbf.md, played in the real lbforaging package.

python benchmarks/lbf.py strangers|team [EPISODES]
"""

import sys
import time

import numpy as np
from lbf_env import real_env

import adhoclab
from adhoclab.experiments.statistics import CONFIDENCE, margin
from adhoclab.scenarios.builder import seated
from adhoclab.scenarios.lbf.names import HELD_OUT, TASKS
from adhoclab.scenarios.loading import load_scenario
from adhoclab.sim.policy import Truth

BOARD = "Foraging-12x12-2p-6f-coop-v3"
FIRST_SEED = 50_000  # nothing was tuned from here on
LEARNERS = {
    **{name: {"policy": name} for name in ("random", "nearest", "shadow", "helper", "told-target")},
    "helper + oracle": {"policy": "helper", "estimator": "oracle"},
}
INFORMED = ("told-target", "helper + oracle")
MAPPO = (1.00, 0.85, 0.99, 0.72, 0.77, 0.96, 0.70)  # see the caveats in docs/lbf.md


def play(name, seed, agents):
    """The team's return, and the last agent's CPU seconds and decisions. It decides last."""
    env, total, seconds, done = real_env(name), 0.0, 0.0, False  # a reused one repeats no seed
    seen, _ = env.reset(seed=seed)
    while not done:
        actions = [agent.act(own) for agent, own in zip(agents[:-1], seen, strict=False)]
        started = time.process_time()
        actions.append(agents[-1].act(seen[-1]))
        seconds += time.process_time() - started
        seen, rewards, done, _, _ = env.step(actions)
        total += sum(rewards)
    return total, seconds, env.current_step


def beside(stranger, learner, seed):
    mate = adhoclab.lbf_agent(BOARD, seed + FIRST_SEED, {"learner.policy": stranger})
    is_informed = learner in INFORMED
    agent = adhoclab.lbf_agent(BOARD, seed, {} if is_informed else {"learner": LEARNERS[learner]})
    if is_informed:  # of its teammate's type, and of the target that it has just chosen
        task = load_scenario(BOARD, {"teammates.lineup": [stranger], "learner": LEARNERS[learner]})
        policies = [mate.policy]
        agent.policy = seated(task, Truth(task.draw_setup(seed), policies), agent.seat, seed)
        policies.append(agent.policy)
    return play(BOARD, seed, [mate, agent])


def team(name, policy, seed):
    seeds = 10 * seed + np.arange(load_scenario(name).players)
    return play(
        name, seed, [adhoclab.lbf_agent(name, s, {"learner.policy": policy}) for s in seeds]
    )


def mean(values):
    return f"{values.mean():.3f} ± {margin(values.std(ddof=1), values.size):.3f}"


def milliseconds(results):
    return f"{1000 * results[..., 1].sum() / results[..., 2].sum():.1f}"


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def strangers(episodes):
    beside("nearest", "helper", 0)  # compiles
    seeds = FIRST_SEED + np.arange(len(HELD_OUT) * episodes).reshape(-1, episodes)
    row("Teammate", *LEARNERS, "helper − shadow")
    table = []
    for stranger, own in zip(HELD_OUT, seeds.tolist(), strict=True):
        table.append(np.array([[beside(stranger, it, seed) for seed in own] for it in LEARNERS]))
        returns = dict(zip(LEARNERS, table[-1][..., 0], strict=True))
        gain = mean(returns["helper"] - returns["shadow"])
        row(f"`{stranger}`", *(f"{it.mean():.2f}" for it in returns.values()), gain)
    results = dict(zip(LEARNERS, np.concatenate(table, axis=1), strict=True))
    gains = {name: it[:, 0] - results["shadow"][:, 0] for name, it in results.items()}
    row("All", *(mean(it[:, 0]) for it in results.values()), mean(gains["helper"]))
    row("CPU ms a decision", *map(milliseconds, results.values()))
    draws = np.random.default_rng(0).integers(seeds.size, size=(10_000, seeds.size))
    for ceiling in INFORMED:  # a paired bootstrap
        shares = gains["helper"][draws].mean(axis=1) / gains[ceiling][draws].mean(axis=1)
        low, high = np.quantile(shares, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
        share = gains["helper"].mean() / gains[ceiling].mean()
        print(f"Of the gap from shadow to {ceiling}: {share:.2f} ({low:.2f} to {high:.2f})")


def teams(episodes):
    team(TASKS[0], "helper", 0)  # compiles
    policies, seeds = ("random", "convention", "helper"), range(FIRST_SEED, FIRST_SEED + episodes)
    row("Task", *policies, "MAPPO", "CPU ms a decision")
    for name, published in zip(TASKS, MAPPO, strict=True):
        results = np.array([[team(name, it, seed) for seed in seeds] for it in policies])
        row(name, *map(mean, results[..., 0]), f"{published:.2f}", milliseconds(results[-1]))


if __name__ == "__main__":
    table, episodes = {"strangers": (strangers, 40), "team": (teams, 80)}[sys.argv[1]]
    table(int(sys.argv[2]) if sys.argv[2:] else episodes)
