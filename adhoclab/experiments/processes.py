"""Worker processes on this machine.

Each has a pipe to itself. The standard pools share one, so a killed worker takes the others' work
with it, or leaves the pool waiting for half a message.
"""

import os
import signal
from contextlib import suppress
from multiprocessing import Pipe, Process, parent_process
from multiprocessing.connection import Connection, wait
from threading import Thread

from adhoclab.experiments.jobs import Job, Outcome, StoppedError, play


class Processes:
    """A crew that starts workers as jobs need them, and so replaces those that die."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.workers: dict[Connection, Process] = {}
        self.busy: dict[Connection, Job] = {}

    def has_room(self) -> bool:
        return len(self.busy) < self.size

    def give(self, job: Job) -> None:
        pipe = next((pipe for pipe in self.workers if pipe not in self.busy), None) or self._hire()
        self.busy[pipe] = job
        with suppress(ConnectionError):  # `collect` will find that it is dead
            pipe.send(job)

    def collect(self, timeout: float) -> list[tuple[Job, list[Outcome] | None]]:
        ready = wait(self.busy, timeout)
        return [self._receive(pipe) for pipe in list(self.busy) if pipe in ready]

    def close(self) -> None:
        for pipe in list(self.workers):
            self._dismiss(pipe)

    def _hire(self) -> Connection:
        ours, theirs = Pipe()
        worker = Process(target=_work, args=(theirs,), name="adhoclab worker")
        worker.start()
        self.workers[ours] = worker
        theirs.close()
        try:
            ours.recv()
        except EOFError:
            raise StoppedError(
                'a worker could not start; a script calls batch under `if __name__ == "__main__":`'
            ) from None
        return ours

    def _receive(self, pipe: Connection) -> tuple[Job, list[Outcome] | None]:
        job = self.busy.pop(pipe)
        try:
            return job, pipe.recv()
        except (EOFError, OSError):
            self._dismiss(pipe)
            return job, None

    def _dismiss(self, pipe: Connection) -> None:
        worker = self.workers.pop(pipe)
        worker.kill()
        worker.join()
        pipe.close()


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the batch to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        pipe.send("ready")
        while True:
            pipe.send(play(pipe.recv()))


def _die_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
