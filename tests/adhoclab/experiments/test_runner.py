"""A batch in a process of its own, and what can happen to it."""

import multiprocessing
import os
import signal
import sys
import time
from contextlib import suppress
from multiprocessing.connection import wait

import pytest

from adhoclab.experiments.results import Results
from adhoclab.sim.errors import BadInputError

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")

BATCH = ("batch", "sweep.toml", "--out", "out", "--workers", "2")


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
def launch(command):
    """Starts the batch, and gives a function that waits for it and for every process under it."""
    batches = []

    def start(prepare=lambda: None):
        def run():
            os.setsid()
            prepare()
            sys.exit(command(*BATCH))

        # Its descendants all inherit one end, so the other closes when the last of them has gone.
        ours, theirs = multiprocessing.Pipe()
        batch = multiprocessing.get_context("fork").Process(target=run)
        batch.start()
        theirs.close()
        batches.append(batch)

        def status():
            assert wait([ours], timeout=60), "a process was left behind"
            batch.join()
            return batch.exitcode

        return batch.pid, status

    yield start
    for batch in batches:
        with suppress(ProcessLookupError):
            os.killpg(batch.pid, signal.SIGKILL)


@pytest.mark.parametrize(
    ("send", "number", "expected"),
    [
        (os.kill, signal.SIGKILL, -9),
        (os.killpg, signal.SIGINT, 130),
        (os.kill, signal.SIGTERM, 130),
    ],
)
def test_a_signal_loses_nothing_and_leaves_nothing(
    lab, launch, command, rows_of, undisturbed, send, number, expected
):
    (lab / "hang").touch()
    pid, status = launch()
    until(lambda: (lab / "hanging").exists() and saved())
    before = saved()
    send(pid, number)
    assert status() == expected
    assert before <= saved() < len(undisturbed)
    (lab / "hang").unlink()
    assert command(*BATCH) == 0
    assert rows_of("out") == undisturbed


def test_ctrl_c_keeps_the_episodes_under_way(lab, launch):
    (lab / "slow").touch()
    pid, status = launch()
    until(lambda: (lab / "started").exists() and len((lab / "started").read_text().split()) > 5)
    os.killpg(pid, signal.SIGINT)
    assert status() == 130
    kept = Results("out").episodes.query("variant == 'mine'")
    assert len(kept) == len((lab / "started").read_text().split())


def test_a_killed_worker_is_replaced(lab, launch, rows_of, undisturbed):
    (lab / "hang").touch()
    _, status = launch()
    until((lab / "hanging").exists)
    (lab / "hang").unlink()
    for worker in set((lab / "started").read_text().split()):
        os.kill(int(worker), signal.SIGKILL)
    assert status() == 0
    assert rows_of("out") == undisturbed


def test_an_episode_that_kills_its_worker_fails_alone(lab, command, rows_of):
    (lab / "raise").touch()
    command("batch", "sweep.toml", "--out", "raised", "--episodes", "8")
    (lab / "raise").rename(lab / "die")
    assert command(*BATCH, "--episodes", "8") == 1
    assert rows_of("out") == rows_of("raised")
    assert all("worker died" in error for error in Results("out").failures["error"])


def test_a_full_disk_stops_it_with_what_was_saved(launch, command, rows_of, undisturbed):
    _, status = launch(lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (48_000, 48_000)))
    assert status() == 1
    assert 0 < saved() < len(undisturbed)
    assert command(*BATCH) == 0
    assert rows_of("out") == undisturbed
