"""Each estimator's update beside one search, both averaged over episodes of the paper's setting."""

import time
from collections.abc import Iterator

import adhoclab
from adhoclab.scenarios.foraging.names import ESTIMATORS

SEEDS = range(9000, 9003)


def seconds_per_step(estimator: str, items: int, seeds: range) -> tuple[float, float]:
    """Of the estimator's updates, and of the learner's searches."""
    overrides = {"items": items, "learner.estimator": estimator, "adversary.policy": "random"}
    spent, steps = {"observe": 0.0, "act": 0.0}, 0

    def clock(owner: object, method: str) -> None:
        original = getattr(owner, method)

        def timed(argument: object) -> object:
            started = time.process_time()
            result = original(argument)
            spent[method] += time.process_time() - started
            return result

        setattr(owner, method, timed)

    for seed in seeds:
        model = adhoclab.model("foraging", seed, overrides)
        clock(model.learners[0].policy.estimator, "observe")
        clock(model.learners[0].policy, "act")
        model.run_model()
        steps += model.elapsed
    return spent["observe"] / steps, spent["act"] / steps


def rows() -> Iterator[tuple[str, str, str, str]]:
    for name in ESTIMATORS.entries:
        if name not in ("prior", "oracle", "oeata"):
            seconds_per_step(name, 3, range(1))  # compiles
            times = [seconds_per_step(name, items, SEEDS) for items in (20, 50)]
            yield (
                f"`{name}` update, 20 / 50 items",
                " / ".join(f"{update * 1e3:.2f}" for update, _ in times) + " ms",
                "one search: " + " / ".join(f"{search * 1e3:.2f}" for _, search in times) + " ms",
                " / ".join(f"{update / search:.2f}×" for update, search in times) + " (at most 1×)",
            )


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ")
