"""Matrix games: the CPU time of many trials, and of planning the paper's largest games."""

import time
from collections.abc import Iterator

import adhoclab
from adhoclab.scenarios.loading import load_scenario

# The generic planners search at every step, which takes minutes for this many trials.
LEARNERS = ["ol", "ol-printed", "ol-known", "pomdp", "bayes-optimal", "mdp", "q-learning", "random"]
TRIALS = 250
SECONDS_A_TRIAL = 0.01
SECONDS_A_PLAN = 1.0
LARGE_GAMES = {
    "50 players": {"players": 50},
    "20 tasks": {"tasks": 20},
    "10 actions": {"actions": 10},
    "20 tasks and 10 actions": {"tasks": 20, "actions": 10},
    "20 tasks, 10 actions and 10% noise": {"tasks": 20, "actions": 10, "teammates.noise": 0.1},
}


def rows() -> Iterator[tuple[str, str, str, str]]:
    for policy in LEARNERS:
        path = f"`ecommerce`, {TRIALS} trials of `{policy}`"
        yield _row(path, _trials(policy), TRIALS * SECONDS_A_TRIAL)
    for name, keys in LARGE_GAMES.items():
        models = (adhoclab.model("random-game", seed, keys) for seed in range(3))
        slowest = max(model.result()["planning_seconds"] for model in models)
        yield _row(f"`pomdp` plan, {name} (slowest of 3 games)", slowest, SECONDS_A_PLAN)


def _trials(policy: str) -> float:
    scenario = load_scenario("ecommerce", {"learner.policy": policy})
    scenario.build(0)  # imports
    started = time.process_time()
    for seed in range(TRIALS):
        scenario.build(seed).run_model()
    return time.process_time() - started


def _row(path: str, seconds: float, budget: float) -> tuple[str, str, str, str]:
    return path, f"{seconds:.2g} s", f"budget {budget:g} s", f"{budget / seconds:.1f}×"


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ")
