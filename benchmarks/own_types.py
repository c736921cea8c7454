"""The search with each form of a user's type, beside the same search with built-in ones."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from foraging import SEEDS, search_rate

ROOT = Path(__file__).parent.parent
FORAGING = {"adversary.policy": "random", "learner.estimator": "prior", "max_steps": 25}
HUNT = {"learner.iterations": 100, "learner.depth": 30, "max_steps": 10}
UCT_H = {"learner": {"policy": "uct-h", "iterations": 100, "depth": 20}}
OWN = {
    "Foraging, five compiled teammates": "examples.compiled_teammate:Central",
    "Foraging, five `Walker`s in plain Python": "examples.teammate:Westerner",
}


def rate(scenario: Any, overrides: dict[str, Any], episodes: int = 3) -> float:
    return search_rate(scenario, overrides, range(SEEDS.start, SEEDS.start + episodes))


def rows() -> Iterator[tuple[str, str, str, str]]:
    sys.path.insert(0, str(ROOT))

    def row(path: str, ours: float, built_in: float | None = None) -> tuple[str, str, str, str]:
        beside = (f"built in: {built_in:,.0f}", f"{ours / built_in:.3g}×") if built_in else ("", "")
        return path, f"{ours:,.0f} steps/s", *beside

    for path, name in OWN.items():
        ours = rate("foraging", FORAGING | {"teammates.types": [name]})
        yield row(path, ours, rate("foraging", FORAGING))
    network = "examples.network_teammate:Network"
    one = {"teammates.lineup": [network, "greedy", "greedy"], "learner.estimator": "oracle"}
    yield row("Pursuit, one 64-unit network", rate("pursuit", HUNT | one), rate("pursuit", HUNT))
    for name in ("world", "compiled_world"):
        yield row(f"`examples/{name}.py`", rate(ROOT / f"examples/{name}.toml", UCT_H, 10))


if __name__ == "__main__":
    for cells in rows():
        print(*cells, sep=" | ")
