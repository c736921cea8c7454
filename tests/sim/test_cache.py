import shutil
from pathlib import Path

import pytest

from adhoclab.sim import cache


@pytest.mark.parametrize("file", ["agents/options.py", "sim/foraging/setup.py", "agents/search.py"])
def test_an_edit_to_any_source_moves_the_cache(tmp_path, monkeypatch, file):
    for part in ("sim", "agents"):
        shutil.copytree(Path(__file__).parents[2] / part, tmp_path / part)
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "sim/cache.py"))
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    before = cache.cache_folder.__wrapped__()
    assert cache.cache_folder.__wrapped__() == before
    with open(tmp_path / file, "a", encoding="utf-8") as source:
        source.write("LIMIT = 2\n")
    assert cache.cache_folder.__wrapped__() != before
