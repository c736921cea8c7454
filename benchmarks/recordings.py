"""Recordings: the CPU time of a step, in a long episode and in one a tenth as long."""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from adhoclab.scenarios.loading import load_scenario
from adhoclab.scenarios.replay import check_recording, open_recording
from adhoclab.sim.recording import write_recording

SHORT, LONG = 500, 5000

# Teammates too weak to lift much, beside a random learner, keep a large board going to the end.
ENDLESS = {
    "size": [40, 40],
    "items": 100,
    "teammates.parameter_range": [0.2, 0.3],
    "learner.policy": "random",
    "adversary.policy": "random",
    "max_steps": LONG,
}


def rows() -> Iterator[tuple[str, str, str, str]]:
    scenario = load_scenario("foraging", ENDLESS)
    episode = scenario.build(0)
    frames = list(episode.frames())
    assert episode.elapsed == LONG
    with tempfile.TemporaryDirectory() as folder:

        def record(steps: int) -> None:
            path = Path(folder, str(steps))
            write_recording(path, scenario.settings(), 0, episode.setup, frames[: steps + 1])

        jobs: dict[str, Callable[[int], object]] = {
            "Writing": record,
            "Opening": lambda steps: open_recording(Path(folder, str(steps))),
            "Checking": lambda steps: check_recording(Path(folder, str(steps))),
        }
        for name, job in jobs.items():
            short, long = _microseconds_a_step(job, SHORT), _microseconds_a_step(job, LONG)
            yield (
                f"{name} a foraging recording of {LONG:,} steps",
                f"{long:.0f} µs a step",
                f"{short:.0f} µs at {SHORT} steps",
                f"{long / short:.2f}×",
            )


def _microseconds_a_step(job: Callable[[int], object], steps: int) -> float:
    times = []
    for _ in range(3):
        started = time.process_time()
        job(steps)
        times.append(time.process_time() - started)
    return min(times) / steps * 1e6


if __name__ == "__main__":
    for row in rows():
        print(*row, sep=" | ")
