"""How far a batch has come, on stderr: a bar on a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from adhoclab.experiments.jobs import Failed, Outcome
from adhoclab.experiments.sweep import Sweep

LOG_SECONDS = 30
MAX_FAILURES_SHOWN = 10


@contextmanager
def progress(sweep: Sweep, saved: int, quiet: bool) -> Iterator[Callable[[list[Outcome]], None]]:
    """Gives the function to call with each lot of outcomes."""
    console = Console(stderr=True, quiet=quiet, markup=False, emoji=False, highlight=False)
    total = len(sweep.combinations) * len(sweep.seeds)
    started = logged = time.monotonic()
    played = failed = 0

    def say(line: str) -> None:
        console.print(line, soft_wrap=True)

    def advance(outcomes: list[Outcome]) -> None:
        nonlocal played, failed, logged
        for outcome in outcomes:
            played += 1
            failed += isinstance(outcome, Failed)
            if isinstance(outcome, Failed) and failed <= MAX_FAILURES_SHOWN:
                error = outcome.error if failed == 1 else outcome.error.splitlines()[-1]
                say(f"An episode failed: {error}")
                say(f"  {sweep.command(outcome.combination, outcome.seed)}")
        now, done = time.monotonic(), saved + played
        status = f"{sweep.name}: {done:,} of {total:,} episodes"
        if played:
            status += (
                f", {timedelta(seconds=round((now - started) * (total - done) / played))} left"
            )
        bar.update(task, completed=done, description=status, refresh=True)
        if not console.is_terminal and now - logged > LOG_SECONDS:
            logged = now
            say(status)

    say(f"{sweep.name}: {total - saved:,} episodes to play, {saved:,} already saved.")
    # No thread and no redirection, since workers are forked while the bar is up.
    with Progress(
        BarColumn(),
        TextColumn("{task.description}", markup=False),
        console=console,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task(sweep.name, total=total, completed=saved)
        yield advance
