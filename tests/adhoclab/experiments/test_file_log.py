"""A folder holds episodes of one version of the files that its settings name."""

import pytest

from adhoclab.experiments.results import Results
from adhoclab.experiments.sources import references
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
