"""Plays the episodes that a store lacks, and saves them as they come in."""

import signal
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from adhoclab.experiments.jobs import Failed, Job, Outcome, Reply, WorkerPool
from adhoclab.experiments.store import Store
from adhoclab.experiments.workers.pace import JOB_SECONDS, Pace
from adhoclab.experiments.workers.progress import Progress

GRACE_SECONDS = 0.5  # for jobs under way at a Ctrl-C
WATCH_SECONDS = 2  # between looks for slow episodes
ROUNDS = 10
MAX_ROUND = 2000  # seeds


class Runner:
    """`templates` has a job for each combination, whose seeds are replaced."""

    def __init__(
        self, store: Store, templates: Sequence[Job], pool: WorkerPool, progress: Progress
    ) -> None:
        self.store, self.pool, self.progress = store, pool, progress
        self.paces = [Pace() for _ in templates]  # [combination]
        self.fresh = self._jobs(templates)
        self.retries: deque[Job] = deque()
        self.suspects: set[tuple[int, int]] = set()  # episodes under which a worker has died
        self.under_way = 0
        self.disputed: list[Reply] = []  # whose sources differ from the store's
        self.unsaved: list[Outcome] = []
        self.next_save = 0.0
        self.next_watch = time.monotonic() + WATCH_SECONDS

    def run(self) -> None:
        with _deferred_interrupt() as interrupted:
            try:
                self._hand_out()
                while self.under_way and not interrupted.is_set():
                    self._collect(JOB_SECONDS)
                    self._hand_out()  # before saving, so that no worker waits for the disk
                    if time.monotonic() >= self.next_save:
                        self._save()
                    if time.monotonic() >= self.next_watch:
                        self._name_slow_episodes()
                while self.under_way and self._collect(GRACE_SECONDS):
                    pass
            finally:
                self._save()

    def _jobs(self, templates: Sequence[Job]) -> Iterator[Job]:
        """In rounds over all combinations, so that the pace so far tells the time left."""
        every = self.store.sweep.seeds
        length = min(-(-len(every) // ROUNDS), MAX_ROUND)
        for start in range(0, len(every), length):
            for template, pace in zip(templates, self.paces, strict=True):
                seeds = self.store.missing(template.combination, every[start : start + length])
                while seeds:
                    now, seeds = seeds[: pace.job_size], seeds[pace.job_size :]
                    yield template._replace(seeds=tuple(now))

    def _hand_out(self) -> None:
        if not self.under_way:
            self._settle_disputes()
        while self.pool.has_room() and not self.disputed:
            job = self.retries.popleft() if self.retries else next(self.fresh, None)
            if job is None:
                return
            self.pool.submit(job)
            self.under_way += 1

    def _collect(self, timeout: float) -> bool:
        ended = self.pool.collect(timeout)
        self.under_way -= len(ended)
        for job, reply in ended:
            if reply is None:
                self._retry(job)
            else:
                self._accept(job, reply)
        return bool(ended)

    def _accept(self, job: Job, reply: Reply) -> None:
        if self.store.pin(reply.sources):
            self.disputed.append(reply)
        else:
            self.unsaved += reply.outcomes
        if reply.seconds:
            self.paces[job.combination].add(len(reply.outcomes), reply.seconds)
        answered = {outcome.seed for outcome in reply.outcomes}
        if rest := tuple(seed for seed in job.seeds if seed not in answered):
            self.retries.append(job._replace(seeds=rest))

    def _settle_disputes(self) -> None:
        """Only when all jobs are in, since any may show that a changed file is an output."""
        while self.disputed:
            reply = self.disputed.pop()
            if source := self.store.pin(reply.sources):
                raise self.store.refusal(source)
            self.unsaved += reply.outcomes

    def _retry(self, job: Job) -> None:
        """A dead worker's episodes get one more try, each alone, which finds any that kills."""
        episodes = [(job.combination, seed) for seed in job.seeds]
        if len(episodes) == 1 and episodes[0] in self.suspects:
            self.unsaved.append(Failed(*episodes[0], "The worker died twice in this episode."))
        else:
            self.suspects.update(episodes)
            self.retries.extend(job._replace(seeds=(seed,)) for seed in job.seeds)

    def _name_slow_episodes(self) -> None:
        for episode in self.pool.running():
            if self.paces[episode.combination].is_slow(episode.seconds):
                self.progress.name_slow(episode)
        self.next_watch = time.monotonic() + WATCH_SECONDS

    def _save(self) -> None:
        if outcomes := self.unsaved:
            self.store.save(outcomes)
            self.unsaved, self.next_save = [], time.monotonic() + JOB_SECONDS
        self.progress.advance(outcomes)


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
