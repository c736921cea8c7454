"""What a worker is asked to do, and what it hands back."""

import json
import traceback
import zlib
from typing import NamedTuple, Protocol

import numpy as np

from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.arrays import Floats


class Job(NamedTuple):
    """A few episodes of one combination."""

    combination: int
    scenario: Scenario
    seeds: tuple[int, ...]


class Played(NamedTuple):
    """An episode that ran to its end, as the store keeps it."""

    combination: int
    seed: int
    result: str  # JSON: the fields of `adhoclab run --json`
    metrics: str  # JSON: the name of each curve
    curves: bytes  # zlib of little-endian float64 [metric, step]
    seconds: float  # of CPU time, from building the model to its last step, without compiling


class Failed(NamedTuple):
    combination: int
    seed: int
    error: str


Outcome = Played | Failed


class Crew(Protocol):
    """Workers, on this machine or on a cluster."""

    def has_room(self) -> bool: ...

    def give(self, job: Job) -> None: ...

    def collect(self, timeout: float) -> list[tuple[Job, list[Outcome] | None]]:
        """The jobs that have ended, waiting for one if need be. None is a worker's death."""

    def close(self) -> None:
        """Drop the jobs that are left, and leave nothing running."""


class StoppedError(RuntimeError):
    """A batch cannot go on for now. What it has saved is whole, and it can be resumed."""


def play(job: Job) -> list[Outcome]:
    return [_play(job, seed) for seed in job.seeds]


def _play(job: Job, seed: int) -> Outcome:
    from adhoclab.sim.compiled import cpu_seconds  # Numba loads only once there is work

    try:
        started = cpu_seconds()
        episode = job.scenario.build(seed)
        episode.run_model()
        seconds = cpu_seconds() - started
        collected = episode.datacollector.model_vars
        curves = zlib.compress(np.array(list(collected.values()), "<f8").tobytes(), level=1)
        result, metrics = json.dumps(episode.result()), json.dumps(list(collected))
    except (Exception, SystemExit):  # a user's agent may raise anything
        return Failed(job.combination, seed, traceback.format_exc().rstrip())
    return Played(job.combination, seed, result, metrics, curves, seconds)


def unpack(metrics: str, curves: bytes) -> dict[str, Floats]:
    """Each metric's value at every step, from step 0."""
    names = json.loads(metrics)
    values = np.frombuffer(zlib.decompress(curves), "<f8").reshape(len(names), -1)
    return dict(zip(names, values, strict=True))
