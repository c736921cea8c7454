"""Matrix games: the CPU time of many trials, and of planning the paper's largest games."""

import time
from collections.abc import Iterator

import adhoclab
from adhoclab.scenarios.loading import load_scenario

# The generic planners search at every step, which takes minutes for this many trials.
LEARNERS = ["ol", "pomdp", "bayes-optimal", "q-learning"]
TRIALS = 250
LARGE_GAMES = {
    "50 players": {"players": 50},
    "20 tasks": {"tasks": 20},
    "10 actions": {"actions": 10},
    "20 tasks and 10 actions": {"tasks": 20, "actions": 10},
    "20 tasks, 10 actions and 10% noise": {"tasks": 20, "actions": 10, "teammates.noise": 0.1},
}


def rows() -> Iterator[tuple[str, str, str, str]]:
    floor = _trials("random")
    for policy in LEARNERS:
        yield _row(f"A trial of `ecommerce` with `{policy}`", _trials(policy), "`random`", floor)
    usual = _plan({})
    for name, keys in LARGE_GAMES.items():
        yield _row(f"`pomdp` plan, {name}", _plan(keys), "5 tasks, 2 actions", usual)


def _plan(keys: dict[str, float]) -> float:
    """The slowest of three games."""
    models = (adhoclab.model("random-game", seed, keys) for seed in range(3))
    return max(model.result()["planning_seconds"] for model in models)


def _trials(policy: str) -> float:
    scenario = load_scenario("ecommerce", {"learner.policy": policy})
    scenario.build(0)  # imports
    started = time.process_time()
    for seed in range(TRIALS):
        scenario.build(seed).run_model()
    return (time.process_time() - started) / TRIALS


def _row(path: str, seconds: float, peer: str, theirs: float) -> tuple[str, str, str, str]:
    beside = f"{peer}: {theirs * 1e3:.1f} ms"
    return path, f"{seconds * 1e3:.1f} ms", beside, f"{seconds / theirs:.1f}×"


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ")
