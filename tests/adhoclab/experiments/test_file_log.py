"""A folder holds episodes of one version of the files that they read or that settings name."""

from pathlib import Path

import pytest

import adhoclab
from adhoclab.experiments.results import Results
from adhoclab.experiments.sources import references
from adhoclab.experiments.store import connect
from adhoclab.sim.errors import BadInputError

OPTION = "self.briefing.options.options['where']"


@pytest.mark.parametrize(
    ("where", "file", "named"),
    [
        ("weights", "weights", "weights"),
        ([{"deep": "runs/a.pt"}], "runs/a.pt", "runs/a.pt"),
        ("runs", "runs/best/a.pt", "runs"),
        ("model", "model.zip", "model.zip"),
    ],
)
def test_an_overwritten_checkpoint_is_named(write, batch, where, file, named):
    write(file, "0")
    write("mine.py", agent=f"return int(open({file!r}).read())")
    batch("mine:Mine", where=where)
    write(file, "1")
    with pytest.raises(BadInputError, match=f"the file {named} has changed"):
        batch("mine:Mine", where=where)


def test_a_file_that_appears_or_goes_is_a_change(lab, write, batch):
    batch("random", "without", where="a.pt")
    write("a.pt", "trained")
    with pytest.raises(BadInputError, match=r"a\.pt has changed"):
        batch("random", "without", where="a.pt")
    batch("random", "with", where="a.pt")
    (lab / "a.pt").unlink()
    with pytest.raises(BadInputError, match=r"a\.pt has changed"):
        batch("random", "with", episodes=2, where="a.pt")


def test_a_checkpoint_overwritten_during_a_batch_stops_it(write, batch):
    write("a.pt", "0")
    train = "self.rng.random() < 0.2 and os.system('echo 1 > a.pt')"
    write("mine.py", "import os", agent=f"{train}; return int(open({OPTION}).read())")
    with pytest.raises(BadInputError, match=r"a\.pt has changed"):
        batch("mine:Mine", episodes=30, where="a.pt")
    assert 0 < len(Results("out").episodes) < 30


@pytest.mark.parametrize("where", ["logs/log.txt", "logs"])
def test_a_file_that_episodes_write_is_no_input(write, batch, where):
    write("logs/log.txt", "from before")
    log = "print(1, file=open('logs/log.txt', 'a'), flush=True); time.sleep(0.1)"
    write(
        "mine.py",
        f"import time\ndef log(): {log}",
        agent="self.rng.random() < 0.2 and log(); return 0",
    )
    for episodes in (20, 22):
        assert (
            len(batch("mine:Mine", episodes=episodes, workers=2, where=where).episodes) == episodes
        )


def sources_in(folder):
    with connect(Path(folder)) as database:
        query = "SELECT name FROM sources WHERE kind IN ('file', 'listing')"
        return {name for (name,) in database.execute(query)}


LOG = "open('run/eval.log', 'a').write('x')"


@pytest.mark.parametrize(
    ("head", "read", "options"),
    [
        ("", "open('run/weights').read()", {"where": "run"}),
        ("", "os.popen('cat run/weights').read()", {"where": "run"}),  # as a compiled reader would
        ("", "pathlib.Path('run/weights').absolute().read_bytes()", {}),
        ("", "open('run/weights', 'r+').read()", {}),
        ("WEIGHTS = open('run/weights').read()", "WEIGHTS", {}),
    ],
)
def test_a_checkpoint_is_followed_and_the_log_beside_it_is_not(write, batch, head, read, options):
    write("run/weights", "0")
    write("mine.py", f"import os, pathlib\n{head}", agent=f"{LOG}; return int({read})")
    batch("mine:Mine", **options)
    write("run/eval.log", "cleared")
    assert len(batch("mine:Mine", episodes=2, **options).episodes) == 2
    write("run/weights", "1")
    with pytest.raises(BadInputError, match="the file run/weights has changed"):
        batch("mine:Mine", episodes=3, **options)
    assert len(Results("out").episodes) == 2


@pytest.mark.parametrize(
    ("choice", "named"),
    [
        ("max(glob.glob('run/*.pt'))", r"listing run/\*\.pt"),
        ("'run/2.pt' if found('run/2.pt') else 'run/1.pt'", r"file run/2\.pt"),
    ],
)
def test_a_newer_checkpoint_that_the_code_would_choose_is_a_change(write, batch, choice, named):
    head = """import contextlib, glob
def found(path):
    with contextlib.suppress(OSError):
        return open(path)"""
    write("run/1.pt", "0")
    write("mine.py", head, agent=f"{LOG}; return int(open({choice}).read())")
    batch("mine:Mine")
    write("run/2.pt", "1")
    with pytest.raises(BadInputError, match=f"the {named} has changed"):
        batch("mine:Mine", episodes=2)


def test_a_file_may_be_mended_until_an_episode_has_played_with_it(write):
    def run():
        variants = {it: {"learner": {"policy": "mine:Mine", "options.where": it}} for it in "ab"}
        experiment = {"scenario": "ecommerce", "variants": variants, "episodes": 1}
        return len(adhoclab.batch(experiment, "out", workers=1, quiet=True).episodes)

    write("mine.py", agent=f"return int(open({OPTION} + '.txt').read())")
    write("a.txt", "damaged")
    write("b.txt", "0")
    assert run() == 1
    write("a.txt", "1")
    assert run() == 2
    assert sources_in("out") == {"a.txt", "b.txt"}


def test_scratch_files_and_those_of_libraries_and_the_machine_are_no_inputs(
    lab, write, batch, monkeypatch
):
    head = """import inspect, os, tempfile, theirs
def work():
    inspect.getsource(Mine)
    open("/etc/passwd").read()
    with tempfile.TemporaryDirectory() as folder:
        os.system(f"echo $$ > {folder}/plan; echo $$ > plan")
        open(f"{folder}/plan").read()
    open("plan").read()
    os.remove("plan")"""
    monkeypatch.syspath_prepend(lab / "site-packages")
    write("site-packages/theirs.py", "open('fonts.json').read()")
    write("fonts.json")
    write("mine.py", head, agent="work(); return 0")
    assert len(batch("mine:Mine", episodes=3).episodes) == 3
    assert sources_in("out") == {"plan"}
    assert len(batch("mine:Mine", episodes=4).episodes) == 4


def test_options_that_happen_to_name_a_place_do_not_hold_it(write, batch):
    for episodes in (1, 2):
        write("notes.txt", str(episodes))
        results = batch("random", "runs/a", episodes, where=["", ".", "/", "runs", "\0", "a" * 999])
        assert len(results.episodes) == episodes


def test_names_and_paths_are_found_anywhere_in_the_settings():
    settings = {
        "world": "mine:World",
        "description": "see a.txt",
        "layout": "maps/one",
        "metrics": ["pkg.scores:spread"],
        "types": {"old": {"class": "mine:Net", "options": {"weights": "first"}}},
    }
    found = references(settings, {})
    assert found.names == ("mine:World", "pkg.scores:spread", "mine:Net")
    assert found.paths == ("maps/one", "first")
