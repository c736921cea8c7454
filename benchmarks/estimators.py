"""Each estimator's update beside one search, both averaged over episodes of `foraging`."""

from collections.abc import Iterator

import adhoclab
from adhoclab.scenarios.foraging.world import Foraging

SEEDS = range(9000, 9003)


def seconds_per_step(estimator: str, items: int, seeds: range) -> tuple[float, float]:
    """Of the estimator's updates, and of the learner's searches."""
    overrides = {"items": items, "learner.estimator": estimator, "adversary.policy": "random"}
    results = [adhoclab.run("foraging", seed, overrides) for seed in seeds]
    steps, updates, searches = (
        sum(result[field] for result in results)
        for field in ("steps", "estimator_seconds", "learner_search_seconds")
    )
    return updates / steps, searches / steps


def rows() -> Iterator[tuple[str, str, str, str]]:
    for name in Foraging.catalogue("estimator").entries:
        if name not in ("prior", "oracle", "oeata"):
            seconds_per_step(name, 3, range(1))  # compiles
            times = [seconds_per_step(name, items, SEEDS) for items in (20, 50)]
            yield (
                f"`{name}` update, 20 / 50 items",
                " / ".join(f"{update * 1e3:.2f}" for update, _ in times) + " ms",
                "one search: " + " / ".join(f"{search * 1e3:.2f}" for _, search in times) + " ms",
                " / ".join(f"{update / search:.2f}×" for update, search in times),
            )


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ")
