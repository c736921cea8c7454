"""Workers on this machine."""

import sys
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from adhoclab.experiments.jobs import Job, Reply, Running
from adhoclab.experiments.workers.supervisor import Supervisor

FILES_PER_WORKER = 16  # pipes and shared memory, with some to spare


class LocalPool:
    """A thread waits on each worker, so no wait meets Windows's limit of 61 processes."""

    def __init__(self, size: int) -> None:
        _allow_open_files(256 + size * FILES_PER_WORKER)
        self.size = size
        self.supervisor = Supervisor()
        self.threads = ThreadPoolExecutor(size)
        self.busy: dict[Future[Reply | None], Job] = {}

    def has_room(self) -> bool:
        return len(self.busy) < self.size

    def submit(self, job: Job) -> None:
        self.busy[self.threads.submit(self.supervisor.play, job)] = job

    def collect(self, timeout: float) -> list[tuple[Job, Reply | None]]:
        ended, _ = wait(self.busy, timeout, FIRST_COMPLETED)
        return [(self.busy.pop(future), future.result()) for future in ended]

    def running(self) -> list[Running]:
        return self.supervisor.running()

    def close(self) -> None:
        self.supervisor.close()
        self.threads.shutdown()


def _allow_open_files(count: int) -> None:
    """The usual soft limit, 1,024, is too low for a hundred workers."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < count:
            wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
