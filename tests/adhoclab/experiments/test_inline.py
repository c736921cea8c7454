"""Classes of a script or a notebook."""

import sys
from pathlib import Path
from types import ModuleType

import pytest

from adhoclab.experiments.inline import define
from adhoclab.sim.errors import BadInputError

CELL = """
import dataclasses, enum, functools, re
import numba, numpy as np, adhoclab
TABLE, WORDS, EPISODES = np.array([0, 1]), {"a", "b"}, 10
class Mood(enum.Enum):
    CALM = 1
@dataclasses.dataclass
class Limits:
    top: int = 5
@numba.njit
def compiled(x): return x + 7
@functools.cache
def helper(place=0): return int(TABLE[place])
class Base(adhoclab.Policy):
    pattern = re.compile("x+")
    @property
    def unused(self): return WORDS, Mood.CALM, Limits(), compiled, [n * 3 for n in TABLE]
class Mine(Base):
    def start(self, view): super().start(view)
    def act(self, view): return helper()
"""


@pytest.fixture
def notebook(monkeypatch):
    """Runs a cell in a new kernel, and gives its class."""

    def run(cell, name="__main__"):
        monkeypatch.setitem(sys.modules, name, module := ModuleType(name))
        exec(compile(cell, f"<cell {id(module)}>", "exec"), vars(module))
        return module.Mine

    return run


@pytest.mark.parametrize("name", ["__main__", "loaded.by_hand"])
def test_a_class_that_no_worker_can_import_plays_and_is_held(notebook, batch, name):
    assert len(batch(notebook(CELL, name)).episodes) == 1
    moved = "\n\n" + CELL.replace(", 10", ", 20")
    assert len(batch(notebook(moved, name), episodes=2).episodes) == 2
    with pytest.raises(BadInputError, match=f"the class {name}:Mine has changed"):
        batch(notebook(CELL.replace("[0, 1]", "[1, 1]"), name))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("place=0", "place=1"),
        ('"b"', '"c"'),
        ("CALM = 1", "CALM = 2"),
        ("int = 5", "int = 6"),
        ("x + 7", "x - 7"),
        ("x+", "y+"),
        ("n * 3", "n * 4"),
        ("return helper()", "return 1"),
    ],
)
def test_a_change_to_anything_that_it_uses_changes_its_digest(notebook, old, new):
    digests = []
    for cell in (CELL, CELL, CELL.replace(old, new)):
        notebook(cell)
        digests.append(define("__main__:Mine").digest)
    assert digests[0] == digests[1] != digests[2]


def test_a_world_is_known_by_its_rules_and_settings(notebook):
    source = (Path(__file__).parents[3] / "examples/world.py").read_text(encoding="utf-8")
    digests = []
    for cell in (source, source, source.replace("(11, 11)", "(9, 9)")):
        notebook(cell + "\nMine = Rendezvous")(world="__main__:Mine")
        digests.append(define("__main__:Mine").digest)
    assert digests[0] == digests[1] != digests[2]


def test_a_class_that_cannot_be_sent_is_refused(notebook, batch):
    with pytest.raises(BadInputError, match="define it in a module of its own"):
        batch(notebook(CELL + "import threading\nWORDS = threading.Lock()"))
