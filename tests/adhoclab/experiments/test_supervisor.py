"""Workers that die, hang or are slow to start."""

import subprocess
import sys

import pytest

import adhoclab
from adhoclab.experiments.results import Results

# The lock is held for good in any process that has imported this, and in any fork of one.
SCRIPT = """
import os, threading, adhoclab, locks
os.environ.pop("OPENBLAS_NUM_THREADS", None)
os.environ["MKL_NUM_THREADS"] = "3"
locks.lock.acquire()
SHIFT = 1
class Mine(adhoclab.Policy):
    def act(self, view):
        assert locks.lock.acquire(blocking=False)
        locks.lock.release()
        assert [os.environ[f"{it}_NUM_THREADS"] for it in ("OPENBLAS", "MKL")] == ["1", "3"]
        return SHIFT
print("ran")
experiment = {"scenario": "ecommerce", "set": {"learner.policy": Mine}, "episodes": 2}
experiment["figures"] = [{"metric": "reward"}]
print(len(adhoclab.batch(experiment, "out", workers=1).episodes))
"""


def batch_with(lab, line, episodes=3):
    (lab / "timed.toml").write_text(f"{line}\n{(lab / 'sweep.toml').read_text()}")
    return adhoclab.batch("timed.toml", "out", episodes=episodes, workers=2, quiet=True)


def test_a_script_needs_no_guard_and_its_workers_start_afresh_with_one_thread(lab, write):
    write("scripts/locks.py", "import threading\nlock = threading.Lock()")
    write("scripts/play.py", SCRIPT)
    write("queue.py", "raise SystemExit('the current folder has replaced a standard module')")
    done = subprocess.run([sys.executable, "scripts/play.py"], capture_output=True, text=True)
    assert done.stdout == "ran\n2\n"


@pytest.mark.parametrize(
    ("fault", "line", "error"),
    [("die", "", "worker died"), ("hang", "timeout = 0.5", "timeout of 0.5 s")],
)
def test_an_episode_that_ends_its_worker_fails_alone(lab, rows_of, lucky, fault, line, error):
    (lab / fault).touch()
    failures = batch_with(lab, line).failures
    assert rows_of("out") == lucky
    assert len(failures) == 12 - len(lucky)
    assert all(error in each for each in failures["error"])
    (lab / fault).unlink()
    assert len(batch_with(lab, "timeout = 60").episodes) == 12


def test_a_timeout_within_a_job_fails_only_its_seed(lab, write):
    write("mine.py", "import time", agent="time.sleep(600 * (self.rng.random() < 0.01)); return 0")
    write("peek.py", agent="return 1 // (self.rng.random() >= 0.01)")
    variants = {name: {"learner.policy": f"{name}:Mine"} for name in ("mine", "peek")}
    experiment = {"scenario": "ecommerce", "set": {"max_steps": 1}, "variants": variants}
    results = adhoclab.batch(experiment | {"timeout": 0.5}, "out", episodes=150, quiet=True)
    hung, raised = (list(rows["seed"]) for _, rows in results.failures.groupby("variant"))
    assert hung == raised != []
    assert len(results.episodes) == 2 * (150 - len(hung))


def test_importing_and_compiling_are_no_part_of_an_episodes_time(lab, write):
    source = """import time, numba.extending
time.sleep(0.7)
def first(): pass
@numba.extending.overload(first)
def slow_to_compile():
    time.sleep(0.7)
    return lambda: 0
choose = numba.njit(lambda: first())"""
    write("batch_agents.py", source, agent="return choose()")
    assert len(batch_with(lab, "timeout = 0.5", episodes=1).episodes) == 4


@pytest.mark.parametrize("fault", ["os._exit(1)", "time.sleep(600)"])
def test_an_agent_that_cannot_start_does_not_take_the_batch_along(lab, write, fault):
    write("batch_agents.py", "import os, time", agent=f"return 0\n  def start(self, _): {fault}")
    batch_with(lab, "timeout = 0.3", episodes=1)
    assert list(Results("out").failures["variant"]) == ["mine", "mine"]
