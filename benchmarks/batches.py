"""Batches: two workers against one, the time outside the episodes, and the cost of a report.

`rows` calls `adhoclab.batch` with everything imported, though each worker imports for itself. With
`--full`, whole commands are timed instead, at 10,000 and 100,000 episodes. That takes minutes.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import adhoclab
from adhoclab.experiments.results import Results

# Four predators catch the prey in about eight steps: among the shortest episodes that there are.
SHORT = """
scenario = "pursuit"
set = { size = [5, 5], learner.count = 0, teammates.count = 4, teammates.types = ["greedy"] }
"""
ONE_FIGURE = 'figures = [{ metric = "reward", x = "step" }]'
EPISODES, FULL = 8000, 100_000

Row = tuple[str, str, str, str]


class Cost(NamedTuple):
    wall: float
    cpu: float  # of the batch and its workers
    megabytes: float = 0  # the peak of the largest process


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "short.toml").write_text(SHORT + ONE_FIGURE)
        _call(folder, "warm", 1, 2)
        one, two = _call(folder, "one", 1, EPISODES), _call(folder, "two", 2, EPISODES)
        yield from _compared(folder, EPISODES, one, two)
        fixed, tenth, whole = (
            _call(folder, "one", 1, count).cpu for count in (2, EPISODES // 10, EPISODES)
        )
        yield (
            f"Table and report of {EPISODES:,} saved episodes",
            f"{whole:.2f} s",
            f"{tenth:.2f} s for a tenth, {fixed:.2f} s for two",
            f"{whole / tenth:.1f}×",
        )


def full_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "short.toml").write_text(SHORT)
        _command(folder, "warm", 1, 2)
        tenth = _command(folder, "tenth", 2, FULL // 10)
        one, two = _command(folder, "one", 1, FULL), _command(folder, "two", 2, FULL)
        yield from _compared(folder, FULL, one, two)
        yield (
            f"Peak memory of a batch of {FULL:,} episodes",
            f"{two.megabytes:.0f} MB",
            f"{tenth.megabytes:.0f} MB for a tenth",
            f"{two.megabytes / tenth.megabytes:.2f}×",
        )


def _compared(folder: Path, episodes: int, one: Cost, two: Cost) -> Iterator[Row]:
    yield (
        f"A batch of {episodes:,} short pursuit episodes on two workers",
        f"{two.wall:.1f} s",
        f"{one.wall:.1f} s on one",
        f"{one.wall / two.wall:.2f}×",
    )
    inside = Results(folder / "two").cpu_seconds
    yield (
        "Its CPU time outside the episodes, report included",
        f"{two.cpu - inside:.1f} s",
        f"{two.cpu:.1f} s in all",
        f"{1 - inside / two.cpu:.0%}",
    )


def _call(folder: Path, out: str, workers: int, episodes: int) -> Cost:
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    adhoclab.batch(
        folder / "short.toml", folder / out, workers=workers, episodes=episodes, quiet=True
    )
    return Cost(time.perf_counter() - wall, sum(os.times()[:4]) - cpu)


def _command(folder: Path, out: str, workers: int, episodes: int) -> Cost:
    words = f"-m adhoclab batch short.toml --out {out} --workers {workers} --episodes {episodes}"
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, *words.split()], cwd=folder, stdout=sys.stderr) as batch:
        _, status, usage = os.wait4(batch.pid, 0)
    assert status == 0
    wall = time.perf_counter() - started
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


if __name__ == "__main__":
    for row in full_rows() if "--full" in sys.argv else rows():
        print(" | ".join(row), flush=True)
