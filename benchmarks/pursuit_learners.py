"""Every pursuit learner on the same seeds of the 10×10 board, beside the floor and the ceiling.

python benchmarks/pursuit_learners.py
"""

from typing import Any

import numpy as np

import adhoclab
from adhoclab.scenarios.loading import load_scenario
from adhoclab.scenarios.pursuit import CLASSIC_TYPES

Results = list[dict[str, Any]]

TASK_EPISODES = 1000
CLASSIC_SEEDS = range(10_000, 10_300)
TRAINING = (0, 100, 1000, 10_000)


def play(scenario: str, overrides: dict[str, Any], seeds: range) -> Results:
    loaded = load_scenario(scenario, overrides)
    return [adhoclab.run(loaded, seed) for seed in seeds]


def column(results: Results, field: str) -> np.ndarray:
    return np.array([result[field] for result in results], float)


def margin(values: np.ndarray) -> float:
    """Half of a 95% interval for the mean."""
    return float(1.96 * values.std(ddof=1) / len(values) ** 0.5)


def mean(values: np.ndarray, digits: int = 1) -> str:
    return f"{values.mean():.{digits}f} ± {margin(values):.{digits}f}"


def ratio(top: np.ndarray, bottom: np.ndarray) -> str:
    """The ratio of the means of paired episodes, with an interval by the delta method."""
    value = top.mean() / bottom.mean()
    return f"{value:.2f} ± {margin(top - value * bottom) / bottom.mean():.2f}"


def classic() -> None:
    titles = "`random` | A fourth | `q-learning` | `ol` | `plastic` | `oracle` | Their ratio"
    print(f"| Teammates | {titles} |\n{'|---' * 8}|")
    for name in CLASSIC_TYPES:
        team = {"teammates.types": [name], "max_steps": 1000}
        steps = [
            column(play("pursuit", {**team, "learner.policy": policy}, CLASSIC_SEEDS), "steps")
            for policy in ("random", name, "q-learning", "ol", "plastic", "oracle")
        ]
        print(f"| `{name}` | {' | '.join(map(mean, steps))} | {ratio(*steps[-2:])} |", flush=True)


def hidden_task() -> None:
    print("| Learner | Steps | Belief in the true task |\n|---|---|---|")
    learners = {"`random`": {"policy": "random"}}
    for episodes in TRAINING:
        name = f"`q-learning`, after {episodes:,} episodes"
        learners[name] = {"policy": "q-learning", "training_episodes": episodes}
    learners |= {"`ol`": {"policy": "ol"}, "`plastic`": {}, "`plastic`, η = 0.5": {"eta": 0.5}}
    learners["`oracle`"] = {"policy": "oracle"}
    for name, learner in learners.items():
        results = play("task-pursuit", {"learner": learner}, range(TASK_EPISODES))
        belief = mean(1 - column(results, "task_error"), 3) if "task_error" in results[0] else ""
        print(f"| {name} | {mean(column(results, 'steps'))} | {belief} |", flush=True)


if __name__ == "__main__":
    hidden_task()
    print()
    classic()
