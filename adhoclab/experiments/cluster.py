"""Workers on a Dask cluster."""

from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from adhoclab import __version__
from adhoclab.experiments.jobs import Job, Outcome, StoppedError, play
from adhoclab.sim.errors import BadInputError

CONNECT_SECONDS = 10
JOBS_PER_THREAD = 2  # one waits while the other plays, which hides the network's delay


class Cluster:
    """A crew that grows and shrinks with the cluster."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise BadInputError("a scheduler needs Dask: pip install 'adhoclab[dask]'") from None
        dask: Any = distributed
        try:
            self.client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BadInputError(f"no Dask scheduler answers at {address!r}: {error}") from None
        self.death = dask.KilledWorker
        self.busy: dict[Any, Job] = {}
        self.ended: SimpleQueue[Any] = SimpleQueue()
        self.threads = 1

    def has_room(self) -> bool:
        return len(self.busy) < JOBS_PER_THREAD * self.threads

    def give(self, job: Job) -> None:
        try:
            future = self.client.submit(_play_as, __version__, _Sealed(job), pure=False)
            self.threads = max(sum(self.client.nthreads().values()), 1)
        except Exception as error:
            raise _lost(error) from None
        self.busy[future] = job
        future.add_done_callback(self.ended.put)

    def collect(self, timeout: float) -> list[tuple[Job, list[Outcome] | None]]:
        futures = []
        with suppress(Empty):
            futures.append(self.ended.get(timeout=timeout))
            while True:
                futures.append(self.ended.get_nowait())
        return [(self.busy.pop(future), self._outcomes(future)) for future in futures]

    def close(self) -> None:
        self.client.close()

    def _outcomes(self, future: Any) -> list[Outcome] | None:
        try:
            outcomes: list[Outcome] = future.result()
        except self.death:
            return None
        except Exception as error:
            raise _lost(error) from None
        return outcomes


class _Sealed:
    """Keeps Dask from reading a job's tuples as a graph of tasks."""

    def __init__(self, job: Job) -> None:
        self.job = job


def _play_as(version: str, sealed: _Sealed) -> list[Outcome]:
    if version != __version__:
        raise StoppedError(f"a worker has adhoclab {__version__}, not {version}")
    return play(sealed.job)


def _lost(error: Exception) -> StoppedError:
    return StoppedError(f"the cluster cannot play: {error}")
