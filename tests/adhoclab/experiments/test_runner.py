"""What can happen to a batch while it runs."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from threading import Thread

import psutil
import pytest

from adhoclab.experiments.results import Results
from adhoclab.experiments.workers import pace, runner
from adhoclab.experiments.workers.progress import Progress
from adhoclab.sim.errors import BadInputError

resource = pytest.importorskip("resource")

BATCH = ("batch", "sweep.toml", "--out", "out", "--workers", "1")


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def saved():
    with suppress(BadInputError):
        return len(Results("out").episodes)
    return 0


@pytest.fixture
def launch(lab):
    """Starts the batch, and gives a function that waits for it and for every process under it."""
    batches = []

    def start():
        words = [sys.executable, "-m", "adhoclab", *BATCH]
        batch = subprocess.Popen(words, stdout=subprocess.PIPE, process_group=0)
        batches.append(batch)

        def status():
            batch.communicate(timeout=60)  # its descendants all hold the pipe open
            return batch.returncode

        return batch.pid, status

    yield start
    for batch in batches:
        with suppress(ProcessLookupError):
            os.killpg(batch.pid, signal.SIGKILL)


def test_a_killed_batch_loses_nothing_and_leaves_nothing(
    lab, launch, command, rows_of, undisturbed
):
    (lab / "hang").touch()
    pid, status = launch()
    until(lambda: (lab / "hanging").exists() and saved())
    before = saved()
    os.kill(pid, signal.SIGKILL)
    assert status() == -signal.SIGKILL
    assert before <= saved() < len(undisturbed)
    (lab / "hang").unlink()
    assert command(*BATCH) == 0
    assert rows_of("out") == undisturbed


def test_sigterm_saves_what_was_played_and_ends_a_worker_that_hangs(lab, command):
    def terminate():
        until((lab / "hanging").exists)
        os.kill(os.getpid(), signal.SIGTERM)

    (lab / "hang").touch()
    Thread(target=terminate).start()
    assert command(*BATCH) == 130
    assert saved()
    assert not psutil.pid_exists(int((lab / "started").read_text().split()[-1]))


def test_ctrl_c_keeps_the_episodes_under_way(lab, launch, capfd):
    (lab / "slow").touch()
    pid, status = launch()
    until(lambda: (lab / "started").exists() and len((lab / "started").read_text().split()) > 5)
    os.killpg(pid, signal.SIGINT)
    assert status() == 130
    _, said = filter(None, capfd.readouterr().err.splitlines())
    assert said.startswith("Interrupted.")
    kept = Results("out").episodes.query("variant == 'mine'")
    assert len(kept) == len((lab / "started").read_text().split())


def test_a_slow_seed_is_named_and_a_killed_worker_is_replaced(
    lab, command, rows_of, lucky, undisturbed, monkeypatch, capsys
):
    def name_and_kill(progress, episode):
        name_slow(progress, episode)
        if (lab / "hanging").exists() and (lab / "hang").exists():
            (lab / "hang").unlink()
            os.kill(int((lab / "started").read_text().split()[-1]), signal.SIGKILL)

    name_slow = Progress.name_slow
    monkeypatch.setattr(Progress, "name_slow", name_and_kill)
    monkeypatch.setattr(runner, "WATCH_SECONDS", 0)
    monkeypatch.setattr(pace, "SLOW_SECONDS", 1)
    (lab / "started").unlink(missing_ok=True)
    (lab / "hang").touch()
    assert command(*BATCH, "--episodes", "3") == 0
    assert rows_of("out") == [row for row in undisturbed if int(row["seed"]) < 6]
    named = set(re.findall(r"Seed (\d+) is slow.*\n.*--seed \1 .*Mine", capsys.readouterr().err))
    assert named
    assert named.isdisjoint(row["seed"] for row in lucky if row["variant"] == "mine")


def test_a_full_disk_stops_it_with_what_was_saved(command, rows_of, undisturbed, capsys):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (90_000, usual[1]))
    try:
        assert command(*BATCH) == 1
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert "results.sqlite" in capsys.readouterr().err
    assert 0 < saved() < len(undisturbed)
    assert command(*BATCH) == 0
    assert rows_of("out") == undisturbed
