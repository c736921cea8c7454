"""Whatever happens to the cache, a run gives the right result."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from adhoclab.agents.types.guesses import GuessFormat, within_limits, write_in
from adhoclab.sim import cache
from adhoclab.sim.compiled import compiled

# Each has a record of another size, and Numba would give all their functions one symbol.
WRITER = """
import sys
import numpy as np
from adhoclab.agents.types.guesses import GuessFormat, write_in

for size in map(int, sys.argv[1:]):
    format = GuessFormat(*"abcd"[:size])
    samples = format.make(0, np.zeros((3, 2, size)))
    write_in(samples, 1, format.make(7, np.ones((1, size))))
    assert samples["kind"].tolist() == [[0, 7]] * 3
    assert format.parameters_of(samples).sum() == 3 * size
print(sum(write_in.stats.cache_hits.values()))
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def fresh_run():
    """Whether a new copy of a compiled function came from the cache. Its answers must be right."""
    function, guesses = compiled(within_limits.py_func), GuessFormat().stand_in(2)
    assert [function(guesses, kinds, 1, 0) for kinds in (2, 3)] == [False, True]
    return bool(function.stats.cache_hits)


@pytest.mark.parametrize("file", ["agents/options.py", "sim/grid.py", "agents/search.py"])
def test_an_edit_to_any_source_moves_the_cache(tmp_path, file):
    for part in ("sim", "agents"):
        shutil.copytree(Path(__file__).parents[2] / part, tmp_path / part)
    before = cache.source_hash(tmp_path)
    assert before == cache.source_hash()
    with open(tmp_path / file, "a", encoding="utf-8") as source:
        source.write("LIMIT = 2\n")
    assert cache.source_hash(tmp_path) != before


def test_nothing_is_saved_once_the_source_has_changed_under_a_process(folder, monkeypatch):
    monkeypatch.setattr(cache, "source_hash", lambda: "edited")
    assert not fresh_run()
    assert not folder.exists()


def test_a_damaged_file_is_compiled_again_and_replaced(folder):
    assert [fresh_run(), fresh_run()] == [False, True]
    (path,) = folder.rglob("*.code")
    compiled(write_in.py_func)(GuessFormat().stand_in(0)[None], 0, GuessFormat().stand_in(1))
    (another,) = set(folder.rglob("*.code")) - {path}
    whole = path.read_bytes()
    flipped = whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:]
    for damaged in (b"", whole[:-1], flipped, another.read_bytes()):
        path.write_bytes(damaged)
        assert [fresh_run(), fresh_run()] == [False, True]


def test_a_cache_that_cannot_be_made_is_done_without(folder):
    folder.write_text("a file is in the way")
    assert [fresh_run(), fresh_run()] == [False, False]


def test_a_full_disk_leaves_nothing_behind(folder):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, usual[1]))
    try:
        was_cached = fresh_run()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert not was_cached
    assert not [path for path in folder.rglob("*") if path.is_file()]


def test_no_code_of_a_users_is_kept(folder):
    class Mine(NamedTuple):
        value: int

    def first(values):
        return values[0][0]

    assert compiled(first)((np.ones(1),)) == 1
    first.__module__ = "adhoclab.sim.example"
    assert compiled(first)((Mine(4),)) == 4
    assert not folder.exists()
    assert compiled(first)(((4,),)) == 4
    assert folder.exists()


def test_processes_that_start_together_keep_their_own_code_and_a_later_one_loads_it_all(folder):
    def start(*sizes):
        line = [sys.executable, "-c", WRITER, *sizes]
        return subprocess.Popen(line, env=os.environ, stdout=subprocess.PIPE, text=True)

    together = [start(size) for size in "123"]
    assert [process.communicate()[0] for process in together] == ["0\n"] * 3
    assert start(*"123").communicate()[0] == "3\n"
