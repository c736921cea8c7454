"""What a worker is asked to do, and what it hands back."""

import json
import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from adhoclab.experiments.sources import References, Source
from adhoclab.sim.arrays import Floats


class Job(NamedTuple):
    """A few episodes of one combination. Only the process that plays it unpickles users' code."""

    combination: int
    scenario: bytes  # pickled
    references: References
    seeds: tuple[int, ...]
    timeout: float | None  # seconds for each episode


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


class Reply(NamedTuple):
    """After a timeout, it holds only the episode that ran out of time."""

    outcomes: list[Outcome]
    sources: frozenset[Source] = frozenset()  # what decided the episodes that were played
    seconds: float = 0  # of wall time in the episodes, without importing and compiling


class Running(NamedTuple):
    combination: int
    seed: int
    seconds: float  # so far, counted as in a reply


class WorkerPool(Protocol):
    """Workers, on this machine or on a cluster."""

    def has_room(self) -> bool: ...

    def submit(self, job: Job) -> None: ...

    def collect(self, timeout: float) -> list[tuple[Job, Reply | None]]:
        """The jobs that have ended, waiting for one if need be. None is a worker's death."""

    def running(self) -> list[Running]:
        """The episodes that are being played now."""

    def close(self) -> None:
        """Drop the jobs that are left, and leave nothing running."""


class StoppedError(RuntimeError):
    """A batch cannot go on for now. What it has saved is whole, and it can be resumed."""


def pack(curves: Mapping[str, Sequence[float]]) -> tuple[str, bytes]:
    values = np.array(list(curves.values()), "<f8")
    return json.dumps(list(curves)), zlib.compress(values.tobytes(), level=1)


def unpack(metrics: str, curves: bytes) -> dict[str, Floats]:
    """Each metric's value at every step, from step 0."""
    names = json.loads(metrics)
    values = np.frombuffer(zlib.decompress(curves), "<f8").reshape(len(names), -1)
    return dict(zip(names, values, strict=True))
