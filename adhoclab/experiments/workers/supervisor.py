"""Worker processes, and the limit on an episode's time.

loky starts each in a new interpreter: nothing is forked, and the main script does not run again.
Each has an executor to itself, since a death breaks a whole executor.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing import Pipe
from threading import Lock
from typing import TypeVar

from loky import ProcessPoolExecutor

from adhoclab.experiments.jobs import Failed, Job, Reply, Running, StoppedError
from adhoclab.experiments.workers import worker
from adhoclab.experiments.workers.stopwatch import Stopwatch

POLL_SECONDS = 0.1
IDLE_SECONDS = 600  # ends a cluster's workers whose batch was killed
START_ATTEMPTS = 3
ENVIRONMENT = {
    "PYTHONSAFEPATH": "1",  # a user's random.py must not replace the standard one at start-up
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",  # an agent that loads a large model is not leaking
}
# There is a worker for each core, so numerical libraries get one thread unless the user says.
THREAD_COUNTS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "NUMBA_NUM_THREADS",
)

Answer = TypeVar("Answer")


class WorkerDiedError(RuntimeError):
    pass


class EpisodeTimeoutError(RuntimeError):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.seed = seed


class Supervisor:
    """Runs each call in a worker that is idle, or else in a new one. Threads may share it."""

    def __init__(self) -> None:
        self.idle: list[_Process] = []
        self.busy: dict[_Process, Job] = {}
        self.closed = False
        self.lock = Lock()

    def start(self, count: int) -> None:
        """Start workers ahead of their jobs, so that they load side by side."""
        for _ in range(count):
            self.idle.append(_Process())

    def play(self, job: Job) -> Reply | None:
        """None is the worker's death."""
        try:
            return self.call(worker.play, job)
        except EpisodeTimeoutError as error:
            message = f"The episode ran for longer than the timeout of {job.timeout:g} s."
            return Reply([Failed(job.combination, error.seed, message)])
        except WorkerDiedError:
            return None

    def call(self, function: Callable[[Job], Answer], job: Job) -> Answer:
        for _ in range(START_ATTEMPTS):
            with self._lease(job) as process:
                try:
                    future = process.executor.submit(function, job)
                    while not wait([future], POLL_SECONDS).done:
                        self._check(process, job)
                    answer: Answer = future.result()
                    return answer
                except BrokenProcessPool:
                    process.is_broken = True
                    if process.watch.is_set:
                        raise WorkerDiedError from None
        raise StoppedError("a worker could not start")

    def running(self) -> list[Running]:
        with self.lock:
            readings = [(job, *process.watch.read()) for process, job in self.busy.items()]
        return [Running(job.combination, job.seeds[at], time) for job, at, time in readings if time]

    def close(self) -> None:
        """Kill the idle workers. Each call under way kills its own, and raises."""
        with self.lock:
            self.closed, idle, self.idle = True, self.idle, []
        for process in idle:
            process.kill()

    def _check(self, process: "_Process", job: Job) -> None:
        place, seconds = process.watch.read()
        if self.closed:
            raise StoppedError("the batch has ended")
        if job.timeout and seconds > job.timeout:
            raise EpisodeTimeoutError(job.seeds[place])

    @contextmanager
    def _lease(self, job: Job) -> Iterator["_Process"]:
        """A worker is killed unless it comes back sound."""
        with self.lock:
            process = self.idle.pop() if self.idle else _Process()
            self.busy[process] = job
        try:
            yield process
        except BaseException:
            process.is_broken = True
            raise
        finally:
            with self.lock:
                del self.busy[process]
                if is_kept := not (process.is_broken or self.closed):
                    self.idle.append(process)
            if not is_kept:
                process.kill()


class _Process:
    def __init__(self) -> None:
        self.is_broken = False
        threads = {name: os.environ.get(name, "1") for name in THREAD_COUNTS}
        try:
            self.watch = Stopwatch()
            self.lifeline = Pipe(duplex=False)  # the worker sees its end when this process ends
            self.executor = ProcessPoolExecutor(
                max_workers=1,
                timeout=IDLE_SECONDS,
                initializer=worker.initialize,
                initargs=(self.lifeline[0], self.watch.memory.name),
                env=ENVIRONMENT | threads,
            )
            self.executor.submit(int)  # the first call starts the process
        except OSError as error:
            raise StoppedError(f"a worker could not start: {error}") from None

    def kill(self) -> None:
        self.executor.shutdown(kill_workers=True)
        for end in self.lifeline:
            end.close()
        self.watch.close()
        self.watch.memory.unlink()
