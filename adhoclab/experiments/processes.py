"""Worker processes on this machine.

Each has a pipe to itself. The standard pools share one, so a killed worker takes the others' work
with it, or leaves the pool waiting for half a message.
"""

import gc
import os
import signal
import sys
from contextlib import suppress
from multiprocessing import Pipe, get_context, parent_process
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from threading import Thread

from adhoclab.experiments.jobs import Job, Outcome, StoppedError, play

# A forked worker starts at once, and knows a notebook's classes. Mesa changes the default.
_CONTEXT = get_context("fork") if sys.platform == "linux" else get_context("spawn")


class Processes:
    """A crew that starts workers as jobs need them, and so replaces those that die."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.workers: dict[Connection, BaseProcess] = {}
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
        worker = _CONTEXT.Process(target=_work, args=(theirs,), name="adhoclab worker")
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
    gc.freeze()  # the collector would otherwise walk, and so copy, all that was inherited
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the batch to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        pipe.send("ready")
        while True:
            outcomes = play(pipe.recv())
            sys.stdout.flush()  # what an agent printed, since a worker ends by being killed
            pipe.send(outcomes)


def _die_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
