"""Workers on a Dask cluster.

A Dask worker outlives batches, and keeps what it has imported. So it only supervises: each batch
plays in new processes beside it, which can also die or be killed at no cost to the cluster.
"""

from contextlib import suppress
from multiprocessing import current_process
from queue import Empty, SimpleQueue
from typing import Any
from uuid import uuid4

from adhoclab.experiments.jobs import Job, Reply, Running, StoppedError
from adhoclab.experiments.sources import ABSENT, MIXED, Source, first_outdated
from adhoclab.experiments.workers.supervisor import Supervisor
from adhoclab.sim.errors import BadInputError

CONNECT_SECONDS = 10
ANSWER_SECONDS = 3  # for a question to the workers, which a batch can do without
JOBS_PER_THREAD = 2  # one waits while the other plays, which hides the network's delay

_supervisors: dict[str, Supervisor] = {}  # on a Dask worker, by batch


class Cluster:
    """A pool that grows and shrinks with the cluster."""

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
        self.batch = uuid4().hex
        self.busy: dict[Any, Job] = {}
        self.ended: SimpleQueue[Any] = SimpleQueue()
        self.threads = 1
        self.compared: set[Source] = set()

    def has_room(self) -> bool:
        return len(self.busy) < JOBS_PER_THREAD * self.threads

    def submit(self, job: Job) -> None:
        try:
            future = self.client.submit(_play, self.batch, _Sealed(job), pure=False)
            self.threads = max(sum(self.client.nthreads().values()), 1)
        except Exception as error:
            raise _lost(error) from None
        self.busy[future] = job
        future.add_done_callback(self.ended.put)

    def collect(self, timeout: float) -> list[tuple[Job, Reply | None]]:
        futures = []
        with suppress(Empty):
            futures.append(self.ended.get(timeout=timeout))
            while True:
                futures.append(self.ended.get_nowait())
        return [(self.busy.pop(future), self._reply(future)) for future in futures]

    def running(self) -> list[Running]:
        return [each for answer in self._ask(_running) for each in answer]

    def close(self) -> None:
        with suppress(Exception):  # the cluster may be lost
            self.client.cancel(list(self.busy), callback_timeout=ANSWER_SECONDS)
        self._ask(_close)
        self.client.close()

    def _ask(self, function: Any) -> list[Any]:
        """Each Dask worker's answer, given outside its threads, which may all be busy."""
        with suppress(Exception):
            asked = {"on_error": "ignore", "callback_timeout": ANSWER_SECONDS}
            return list(self.client.run(function, self.batch, **asked).values())
        return []

    def _reply(self, future: Any) -> Reply | None:
        try:
            reply: Reply | None = future.result(timeout=CONNECT_SECONDS)
        except (self.death, TimeoutError):  # the Dask worker went, perhaps with the finished reply
            return None
        except Exception as error:
            raise _lost(error) from None
        if reply and (unseen := reply.sources - self.compared):
            found = (each for each in unseen if each.digest not in (ABSENT, MIXED))
            if source := first_outdated(found):
                raise BadInputError(f"{source} differs between this machine and a Dask worker")
            self.compared |= unseen
        return reply


class _Sealed:
    """Keeps Dask from reading a job's tuples as a graph of tasks."""

    def __init__(self, job: Job) -> None:
        self.job = job


def _play(batch: str, sealed: _Sealed) -> Reply | None:
    current_process().daemon = False  # as Dask starts it, it may have no children
    return _supervisors.setdefault(batch, Supervisor()).play(sealed.job)


def _running(batch: str) -> list[Running]:
    return _supervisors[batch].running() if batch in _supervisors else []


def _close(batch: str) -> None:
    _supervisors.setdefault(batch, Supervisor()).close()


def _lost(error: Exception) -> StoppedError:
    return StoppedError(f"the cluster cannot play: {error}")
