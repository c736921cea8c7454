import csv
import sys

import pytest

from adhoclab.cli.app import main
from adhoclab.viz.report import page

AGENTS = '''
import os, pathlib, signal, time
from adhoclab.agents.basic import Random

class Mine(Random):
    """Plays at random, and misbehaves as the files in the current folder tell it to."""

    def start(self, view):
        self.luck, self.first = self.rng.random(), True

    def act(self, view):
        if self.first:
            self.first = False
            with open("started", "a") as log:
                print(os.getpid(), file=log)
            if os.path.exists("slow"):
                time.sleep(0.02)
            if self.luck < 0.3:
                self.misbehave()
        return super().act(view)

    def misbehave(self):
        if os.path.exists("raise"):
            raise RuntimeError("<b>out of luck</b>")
        if os.path.exists("hang"):
            pathlib.Path("hanging").touch()
            time.sleep(600)
        if os.path.exists("die"):
            os.kill(os.getpid(), signal.SIGKILL)
'''

EXPERIMENT = """
scenario = "ecommerce"
episodes = 20
seed = 3

[set]
max_steps = 6

[vary]
memory = [1, 2]

[variants]
ol = { learner.policy = "ol" }
mine = { learner.policy = "batch_agents:Mine" }
"""


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """A user's folder, with an agent and `sweep.toml`. Drawing is slow, and tested elsewhere."""
    (tmp_path / "batch_agents.py").write_text(AGENTS)
    (tmp_path / "sweep.toml").write_text(EXPERIMENT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(page, "draw", lambda chart: {"png": b"", "pdf": b""})
    return tmp_path


@pytest.fixture
def command(monkeypatch):
    """Runs `adhoclab` in this process, and gives its exit status."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["adhoclab", *words])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code

    return run


@pytest.fixture
def rows_of(lab):
    """Reads a folder's episodes.csv, timing aside."""

    def read(folder):
        with (lab / folder / "episodes.csv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        return [{k: v for k, v in row.items() if not k.endswith("_seconds")} for row in rows]

    return read


@pytest.fixture
def undisturbed(lab, rows_of):
    """The rows of `sweep.toml`, played by one worker with nothing in its way."""
    import adhoclab

    adhoclab.batch("sweep.toml", "undisturbed", workers=1, quiet=True)
    (lab / "started").unlink()
    return rows_of("undisturbed")
