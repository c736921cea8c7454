import csv
import multiprocessing
import sys
from functools import partial

import pytest

import adhoclab
from adhoclab.cli.app import main
from adhoclab.experiments.workers import supervisor, worker
from adhoclab.viz.report import page

PRELOADED = [
    *("pytest", "loky", "scipy.spatial", "adhoclab.scenarios.matrix.cast"),
    *(worker.__name__, *worker.PRELOADED),
]

AGENTS = '''
import ctypes, os, pathlib, signal, time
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
            if self.luck < 0.35:
                self.misbehave()
        return super().act(view)

    def misbehave(self):
        if os.path.exists("raise"):
            raise RuntimeError("<b>out of luck</b>")
        if os.path.exists("hang"):
            pathlib.Path("hanging").touch()
            ctypes.PyDLL(None).sleep(600)  # compiled code that holds the interpreter's lock
        if os.path.exists("exit"):
            os._exit(0)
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


@pytest.fixture(scope="session", autouse=True)
def quick_workers():
    """Batches inside the tests' process fork workers from a server that has loaded the libraries.

    That saves a second each time. Batches in a process of their own start workers as users' do.
    """
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED)
    with pytest.MonkeyPatch.context() as patch:
        executor = partial(supervisor.ProcessPoolExecutor, context=context)
        patch.setattr(supervisor, "ProcessPoolExecutor", executor)
        yield PRELOADED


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
def write(lab):
    """Writes files into the user's folder. `agent=` is the body of `act` in the class `Mine`."""

    def files(name, text="", agent=None):
        if agent:
            text += (
                f"\nimport adhoclab\nclass Mine(adhoclab.Policy):\n  def act(self, view): {agent}"
            )
        (lab / name).parent.mkdir(parents=True, exist_ok=True)
        (lab / name).write_text(text)

    return files


@pytest.fixture
def batch(lab):
    """Plays a learner for one step an episode. Further keywords are the learner's options."""

    def run(policy, out="out", episodes=1, scheduler=None, workers=1, **options):
        settings = {"max_steps": 1, "learner": {"policy": policy, "options": options}}
        experiment = {"scenario": "ecommerce", "set": settings, "episodes": episodes}
        experiment["figures"] = [{"metric": "reward"}]
        workers = None if scheduler else workers
        return adhoclab.batch(experiment, out, scheduler=scheduler, workers=workers, quiet=True)

    return run


@pytest.fixture
def rows_of(lab):
    """Reads a folder's episodes.csv, timing aside."""

    def read(folder):
        with (lab / folder / "episodes.csv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        return [{k: v for k, v in row.items() if not k.endswith("_seconds")} for row in rows]

    return read


@pytest.fixture(scope="session")
def known_rows():
    return {}


@pytest.fixture
def undisturbed(lab, rows_of, known_rows):
    """The rows of `sweep.toml`, played by one worker with nothing in its way."""
    if "all" not in known_rows:
        adhoclab.batch("sweep.toml", "undisturbed", workers=1, quiet=True)
        (lab / "started").unlink()
        known_rows["all"] = rows_of("undisturbed")
    return known_rows["all"]


@pytest.fixture
def lucky(lab, rows_of, known_rows):
    """The rows of its first three seeds, less those in which the agent would misbehave."""
    if "lucky" not in known_rows:
        (lab / "raise").touch()
        failures = adhoclab.batch("sweep.toml", "lucky", episodes=3, quiet=True).failures
        assert 0 < len(failures) < 6
        (lab / "raise").unlink()
        known_rows["lucky"] = rows_of("lucky")
    return known_rows["lucky"]
