"""Plays the episodes that a store lacks, and saves them as they come in."""

import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from adhoclab.experiments.jobs import Crew, Failed, Job, Outcome, Played
from adhoclab.experiments.store import Store

JOB_SECONDS = 0.2  # short episodes travel together, so that messages and commits cost little
GRACE_SECONDS = 0.5  # for jobs under way at a Ctrl-C
ROUNDS = 10
MAX_ROUND = 2000  # seeds


class Runner:
    def __init__(self, store: Store, crew: Crew, report: Callable[[list[Outcome]], None]) -> None:
        self.store, self.crew, self.report = store, crew, report
        self.sizes = [1] * len(store.sweep.combinations)  # [combination]: episodes in its next job
        self.fresh = self._jobs()
        self.retries: deque[Job] = deque()
        self.suspects: set[tuple[int, int]] = set()  # episodes under which a worker has died
        self.under_way = 0
        self.unsaved: list[Outcome] = []
        self.next_save = 0.0

    def run(self) -> None:
        with _deferred_interrupt() as interrupted:
            try:
                self._hand_out()
                while self.under_way and not interrupted.is_set():
                    self._collect(JOB_SECONDS)
                    self._hand_out()  # before saving, so that no worker waits for the disk
                    if time.monotonic() >= self.next_save:
                        self._save()
                while self.under_way and self._collect(GRACE_SECONDS):
                    pass
            finally:
                self._save()

    def _jobs(self) -> Iterator[Job]:
        """In rounds over all combinations, so that the pace so far tells the time left."""
        sweep = self.store.sweep
        length = min(-(-len(sweep.seeds) // ROUNDS), MAX_ROUND)
        for start in range(0, len(sweep.seeds), length):
            for number, combination in enumerate(sweep.combinations):
                seeds = self.store.missing(number, sweep.seeds[start : start + length])
                while seeds:
                    now, seeds = seeds[: self.sizes[number]], seeds[self.sizes[number] :]
                    yield Job(number, combination.scenario, tuple(now))

    def _hand_out(self) -> None:
        while self.crew.has_room():
            job = self.retries.popleft() if self.retries else next(self.fresh, None)
            if job is None:
                return
            self.crew.give(job)
            self.under_way += 1

    def _collect(self, timeout: float) -> bool:
        ended = self.crew.collect(timeout)
        self.under_way -= len(ended)
        for job, outcomes in ended:
            if outcomes is None:
                self._mourn(job)
            else:
                self.unsaved += outcomes
                self._pace(job, outcomes)
        return bool(ended)

    def _pace(self, job: Job, outcomes: list[Outcome]) -> None:
        seconds = sum(outcome.seconds for outcome in outcomes if isinstance(outcome, Played))
        fitting = int(len(outcomes) * JOB_SECONDS / max(seconds, 1e-3))
        self.sizes[job.combination] = max(min(fitting, 4 * self.sizes[job.combination], 500), 1)

    def _mourn(self, job: Job) -> None:
        """A dead worker's episodes get one more try, each alone, which finds any that kills."""
        episodes = [(job.combination, seed) for seed in job.seeds]
        if episodes[0] in self.suspects:
            self.unsaved.append(Failed(*episodes[0], "The worker died twice in this episode."))
        else:
            self.suspects.update(episodes)
            self.retries.extend(job._replace(seeds=(seed,)) for seed in job.seeds)

    def _save(self) -> None:
        if outcomes := self.unsaved:
            self.store.save(outcomes)
            self.unsaved, self.next_save = [], time.monotonic() + JOB_SECONDS
        self.report(outcomes)


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Put off Ctrl-C and SIGTERM to the end of the block, so that neither falls inside a save."""
    interrupted = threading.Event()
    in_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if in_main else ()
    usual = {number: signal.signal(number, lambda *_: interrupted.set()) for number in numbers}
    try:
        yield interrupted
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
    if interrupted.is_set():
        raise KeyboardInterrupt
