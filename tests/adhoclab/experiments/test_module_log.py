"""A folder holds episodes of one version of the code."""

import importlib
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

import adhoclab
from adhoclab.experiments.results import Results
from adhoclab.sim.errors import BadInputError

BY_PATH = """from importlib.util import module_from_spec, spec_from_file_location
def load(path):
    spec = spec_from_file_location("helper", path)
    spec.loader.exec_module(module := module_from_spec(spec))
    return module"""


def test_an_edit_plays_though_this_process_and_its_bytecode_hold_the_old(
    lab, write, batch, monkeypatch
):
    monkeypatch.syspath_prepend(lab)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    write("stale.py", agent="raise ValueError('old')")
    importlib.import_module("stale")
    status = (lab / "stale.py").stat()
    write("stale.py", agent="raise ValueError('new')")
    os.utime(lab / "stale.py", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert batch("stale:Mine").failures["error"][0].endswith("ValueError: new")


@pytest.mark.parametrize(
    ("head", "act", "edited", "named"),
    [
        ("", "return 0", "pkg/agent.py", "module pkg.agent"),
        ("from pkg import helper", "return 0", "pkg/helper.py", "module pkg.helper"),
        ("", "import helper; return 0", "helper.py", "module helper"),
        ("import sys; sys.path.append('lib'); import far", "return 0", "lib/far.py", "module far"),
        (BY_PATH, "load('helper.py'); load('lib/far.py'); return 0", "lib/far.py", "file lib/far"),
    ],
)
def test_an_edit_to_any_module_that_played_is_named(lab, write, batch, head, act, edited, named):
    for name in ("pkg/helper.py", "helper.py", "lib/far.py", "unused.py"):
        write(name)
    write("pkg/__init__.py", "from pkg.agent import Mine")
    write("pkg/agent.py", head, agent=act)
    assert len(batch("pkg:Mine").episodes) == 1
    write("unused.py", "# edited")
    write(edited, (lab / edited).read_text() + "\n# edited")
    with pytest.raises(BadInputError, match=f"the {named}"):
        batch("pkg:Mine")


@pytest.mark.parametrize(("policy", "named"), [("theirs", "module"), ("mine", "library")])
def test_an_installed_package_counts(lab, write, batch, monkeypatch, policy, named):
    monkeypatch.syspath_prepend(lab / "site-packages")
    write("mine.py", "from theirs import Mine")
    write("site-packages/theirs/__init__.py", agent="return 0")
    batch(f"{policy}:Mine")
    write("site-packages/theirs/__init__.py", agent="return 1 + 1")
    with pytest.raises(BadInputError, match=f"the {named} theirs has changed"):
        batch(f"{policy}:Mine", episodes=2)
    assert len(Results("out").episodes) == 1


def test_a_module_in_a_zip_file_counts(lab, write, batch, monkeypatch):
    def pack(text):
        with zipfile.ZipFile(lab / "code.zip", "w") as archive:
            archive.writestr("zipped.py", text)

    monkeypatch.syspath_prepend(lab / "code.zip")
    write("mine.py", "import zipped", agent="return zipped.ACTION")
    pack("ACTION = 0")
    batch("mine:Mine")
    pack("ACTION = 1")
    with pytest.raises(BadInputError, match="the module zipped has changed"):
        batch("mine:Mine", episodes=2)


def test_an_edit_during_a_batch_never_reaches_its_table(lab, write, batch):
    act = "return edit_and_die() if self.rng.random() < 0.2 else 0"
    head = """import os, pathlib
def edit_and_die():
    pathlib.Path("mine.py").write_text(pathlib.Path("next.py").read_text())
    os._exit(1)"""
    write("mine.py", head, agent=act)
    write("next.py", agent="return 1")
    with pytest.raises(BadInputError, match="the module mine has changed"):
        batch("mine:Mine", episodes=30)
    assert 0 < len(Results("out").episodes) < 30


def test_code_may_be_mended_until_it_has_played(lab, write):
    def run():
        variants = {name: {"learner.policy": f"{name}:Mine"} for name in ("broken", "sound")}
        experiment = {"scenario": "ecommerce", "variants": variants, "episodes": 1}
        return len(adhoclab.batch(experiment, "out", workers=1, quiet=True).episodes)

    write("shared.py")
    write("broken.py", "import shared", agent="1 / 0")
    write("sound.py", "import shared", agent="return 0")
    assert run() == 1
    write("shared.py", "# first imported by the class that failed")
    with pytest.raises(BadInputError, match="the module shared has changed"):
        run()
    write("shared.py")
    write("broken.py", "import shared", agent="return 1")
    assert run() == 2


def test_an_edit_to_the_product_is_named(lab, write, batch, monkeypatch):
    batch("random")
    unwanted = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(adhoclab.__file__).parent, lab / "pulled", ignore=unwanted)
    monkeypatch.setattr(adhoclab.__spec__, "submodule_search_locations", [str(lab / "pulled")])
    write("pulled/sim/errors.py", "# edited")
    with pytest.raises(BadInputError, match=r"the module adhoclab\.sim\.errors has changed"):
        batch("random")


def test_a_world_plays_as_edited_or_is_refused(write):
    def play(out):
        settings = {"world": "edited_world:Rendezvous", "learner.policy": "random", "max_steps": 2}
        experiment = {"scenario": "world.toml", "set": settings, "episodes": 1}
        return adhoclab.batch(experiment, out, quiet=True)

    source = (Path(__file__).parents[3] / "examples/world.py").read_text(encoding="utf-8")
    write("world.toml")
    write("edited_world.py", source)
    assert len(play("first").episodes) == 1
    write("edited_world.py", source.replace("width, height = self.size", "raise KeyError('new')"))
    assert "KeyError: 'new'" in play("second").failures["error"][0]
    write("edited_world.py", source.replace("(11, 11)", "(12, 12)"))
    with pytest.raises(BadInputError, match="start Python again"):
        play("third")
