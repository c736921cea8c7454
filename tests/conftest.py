import os
import re
from pathlib import Path

import pytest
from hypothesis import settings

import adhoclab

# Tests compile with patched constants, so they keep out of the user's cache.
os.environ["NUMBA_CACHE_DIR"] = str(Path(__file__).parents[1] / ".pytest_cache" / "compiled")
os.environ.setdefault("SDL_VIDEODRIVER", "dummy")

# Seeded and quick. No deadline, since the first example may have to compile.
settings.register_profile("adhoclab", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("adhoclab")

APART = re.compile("pursuit|lbf|matrix|network|world|agents/planners|test_compiled|test_search")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With `-n 2`, one process takes foraging and the other the rest, so little compiles twice.

    The viewer's files need every world, so they come last and go to whichever is free.
    """
    for item in items:
        group = "rest" if APART.search(item.nodeid) else "foraging"
        is_viewer = item.nodeid.startswith("tests/viz/")
        item.add_marker(pytest.mark.xdist_group(item.path.stem if is_viewer else group))


@pytest.fixture
def drawn():
    """Builds a foraging model from a map. Agents are keywords, and are seated in letter order."""

    def build(picture, weights=None, overrides=None, seed=0, **agents):
        table = {"world": "foraging", "map": picture, "weights": weights or {}, "agents": agents}
        return adhoclab.model(table, seed, overrides)

    return build


@pytest.fixture
def play():
    """Plays one step for each string, such as "NL": a letter for each seat, or - for its policy."""

    def steps(model, *turns):
        for turn in turns:
            for seat, letter in enumerate(turn):
                if letter != "-":
                    model.choose(seat, "NSEWL".index(letter))
            model.step()
        return model.frame()

    return steps


@pytest.fixture
def timeless():
    """A model's result, without the fields that differ from run to run."""
    return lambda model: {k: v for k, v in model.result().items() if not k.endswith("_seconds")}
