"""How far a batch has come, on stderr: a bar on a terminal, and a line now and then in a log."""

import time
from datetime import timedelta
from typing import Self

import rich.progress
from rich.console import Console

from adhoclab.experiments.jobs import Failed, Outcome, Running
from adhoclab.experiments.labels import encodable
from adhoclab.experiments.sweep import Sweep

LOG_SECONDS = 30
MAX_FAILURES_SHOWN = 10


class Progress:
    def __init__(self, sweep: Sweep, saved: int, quiet: bool) -> None:
        self.sweep, self.saved = sweep, saved
        self.total = len(sweep.combinations) * len(sweep.seeds)
        self.started = self.logged = time.monotonic()
        self.played = self.failed = 0
        self.slow: set[tuple[int, int]] = set()
        self.console = Console(stderr=True, quiet=quiet, markup=False, emoji=False, highlight=False)
        self.bar = rich.progress.Progress(
            rich.progress.BarColumn(),
            rich.progress.TextColumn("{task.description}", markup=False),
            console=self.console,
            auto_refresh=False,
            redirect_stdout=False,
            transient=True,
            disable=not self.console.is_terminal,
        )
        self.task = self.bar.add_task(sweep.name, total=self.total, completed=saved)

    def __enter__(self) -> Self:
        left = self.total - self.saved
        self._say(f"{self.sweep.name}: {left:,} episodes to play, {self.saved:,} already saved.")
        self.bar.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self.bar.__exit__(None, None, None)

    def advance(self, outcomes: list[Outcome]) -> None:
        self.played += len(outcomes)
        for outcome in outcomes:
            if isinstance(outcome, Failed):
                self._name_failure(outcome)
        now, done = time.monotonic(), self.saved + self.played
        status = f"{self.sweep.name}: {done:,} of {self.total:,} episodes"
        if self.played:
            left = round((now - self.started) * (self.total - done) / self.played)
            status += f", {timedelta(seconds=left)} left"
        self.bar.update(self.task, completed=done, description=encodable(status), refresh=True)
        if not self.console.is_terminal and now - self.logged > LOG_SECONDS:
            self.logged = now
            self._say(status)

    def name_slow(self, episode: Running) -> None:
        """Once for each episode."""
        combination, seed, seconds = episode
        if (combination, seed) not in self.slow:
            first = not (self.slow or self.sweep.experiment.timeout)
            advice = " `timeout = SECONDS` in the experiment fails such episodes." if first else ""
            self.slow.add((combination, seed))
            self._say(f"Seed {seed} is slow: it is still playing after {seconds:,.0f} s.{advice}")
            self._say(f"  {self.sweep.command(combination, seed)}")

    def _name_failure(self, failure: Failed) -> None:
        self.failed += 1
        if self.failed <= MAX_FAILURES_SHOWN:
            error = failure.error if self.failed == 1 else failure.error.splitlines()[-1]
            self._say(f"An episode failed: {error}")
            self._say(f"  {self.sweep.command(failure.combination, failure.seed)}")

    def _say(self, line: str) -> None:
        self.console.print(encodable(line), soft_wrap=True)
