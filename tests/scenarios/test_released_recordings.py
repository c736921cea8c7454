"""Recordings that release 0.2.0 wrote, beside the values that it read from them."""

import gzip
import json
from dataclasses import asdict
from pathlib import Path

import pytest

from adhoclab.scenarios.replay import check_recording, open_recording
from adhoclab.viewing.sources import recorded

RELEASE = Path(__file__).parent / "recordings/release-0.2.0"
every_recording = pytest.mark.parametrize(
    "name", ["foraging", "changing-team", "insides", "pursuit", "matrix", "lbf", "own-world"]
)


def as_released(name):
    return json.loads(gzip.decompress((RELEASE / f"{name}.json.gz").read_bytes()))


def assert_holds(found, expected, place="recording"):
    """A later release may add fields, but it may not lose or change any."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value, f"{place}.{key}")
    elif isinstance(expected, list):
        for number, pair in enumerate(zip(found, expected, strict=True)):
            assert_holds(*pair, f"{place}[{number}]")
    else:
        assert found == expected, place


@every_recording
def test_it_opens_whole(name):
    opened = open_recording(RELEASE / f"{name}.rec")
    found = {
        "settings": opened.settings,
        "seed": opened.seed,
        "complete": opened.complete,
        "setup": asdict(opened.setup),
        "frames": [vars(frame) for frame in opened.frames],
    }
    assert_holds(found, as_released(name))


@every_recording
def test_the_rules_still_agree_with_it(name, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    world = "examples.world:Rendezvous" if name == "own-world" else None
    last = as_released(name)["frames"][-1]["step"]
    assert check_recording(RELEASE / f"{name}.rec", world) == f"the rules agree up to step {last}"


def test_its_settings_still_give_the_viewer_its_letters():
    letters = as_released("changing-team")["settings"]["agents"]
    assert recorded(RELEASE / "changing-team.rec").script.agents == sorted(letters)
