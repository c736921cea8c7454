"""Recordings. Run this file to record the fixtures again, after changing the rules on purpose."""

import gzip
import json
import zlib
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adhoclab.scenarios.checking import CheckFailedError
from adhoclab.scenarios.loading import load_scenario
from adhoclab.scenarios.registry import WORLDS
from adhoclab.scenarios.replay import check_recording, open_recording
from adhoclab.sim import recording as files
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.recording import is_recording, write_recording

FIXTURES = Path(__file__).parent / "recordings"
SMALL = {
    "foraging": {"size": [8, 6], "items": 8, "obstacles": 1, "teammates": {"count": 2}},
    "pursuit": {"size": [15, 15], "learner": {"iterations": 20}},
    "matrix": {},
    "lbf": {"size": 9, "foods": 4, "sight": 2, "learner": {"iterations": 30}},
}
every_world = pytest.mark.parametrize("world", WORLDS.entries)


def record(path, source, seed=0, **overrides):
    scenario = load_scenario(source, overrides)
    episode = scenario.build(seed)
    frames = list(episode.frames())
    write_recording(path, scenario.settings(), seed, episode.setup, frames)
    return scenario, episode.setup, frames


@cache
def sample(world):
    """The bytes of a fresh recording of six steps."""
    with TemporaryDirectory() as folder:
        record(Path(folder, "a"), {"world": world}, max_steps=6, **SMALL[world])
        return Path(folder, "a").read_bytes()


def lines_of(world):
    return [json.loads(line) for line in gzip.decompress(sample(world)).splitlines()]


def save(path, lines, *, reseal=False):
    """Unpacked and respaced, as after an edit. The checksum is worked out as the docs say."""
    for line in lines if reseal else ():
        line.pop("crc", None)
        line["crc"] = zlib.crc32(json.dumps(line, separators=(",", ":")).encode())
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return path


def failure(path):
    with pytest.raises(CheckFailedError) as caught:
        check_recording(path)
    return caught.value


@every_world
def test_what_is_opened_is_what_was_played(world, tmp_path):
    scenario, setup, frames = record(tmp_path / "a", {"world": world}, seed=3, **SMALL[world])
    opened = open_recording(tmp_path / "a")
    assert (opened.settings, opened.seed, opened.setup) == (scenario.settings(), 3, setup)
    assert opened.complete
    for played, read in zip(frames, opened.frames, strict=True):
        np.testing.assert_equal(vars(read), vars(played))
        for name, value in played.state.items():
            assert np.asarray(read.state[name]).dtype == np.asarray(value).dtype
    assert check_recording(tmp_path / "a") == f"the rules agree up to step {frames[-1].step}"


@every_world
def test_recordings_of_format_1_still_check(world):
    assert check_recording(FIXTURES / f"{world}.rec") == "the rules agree up to step 6"


def test_one_episode_gives_one_file(tmp_path):
    for name in "ab":
        record(tmp_path / name, "false-helper")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@every_world
def test_every_altered_action_fails_at_its_step(world, tmp_path):
    for step in range(1, 7):
        for seat in range(len(lines_of(world)[-1]["actions"])):
            lines = lines_of(world)
            lines[step + 1]["actions"][seat] = int(not lines[step + 1]["actions"][seat])
            assert failure(save(tmp_path / "a", lines)).step == step


def test_an_altered_action_with_no_effect_fails(tmp_path):
    """An agent that faces a wall stays as it is, whether it loads or walks on."""
    table = {"world": "foraging", "map": "A5", "max_steps": 3}
    record(tmp_path / "a", table, agents={"A": {"facing": "north", "script": "north*3"}})
    lines = [json.loads(line) for line in gzip.open(tmp_path / "a")]  # noqa: SIM115
    lines[3]["actions"] = [4]
    assert str(failure(save(tmp_path / "b", lines))).startswith("step 2: this was altered")
    assert check_recording(save(tmp_path / "b", lines, reseal=True))  # it truly had no effect


@pytest.mark.parametrize("reseal", [False, True])
@pytest.mark.parametrize("world", ["foraging", "pursuit"])
def test_the_rules_catch_an_altered_position(world, reseal, tmp_path):
    lines = lines_of(world)
    x, y = lines[4]["state"]["positions"]["data"][1]
    lines[4]["state"]["positions"]["data"][1] = [x + 1, y]
    message = f"step 3: positions[1] is {[x + 1, y]}, but the rules give {[x, y]}"
    assert str(failure(save(tmp_path / "a", lines, reseal=reseal))) == message


@pytest.mark.parametrize(
    ("edit", "step"),
    [
        (lambda lines: lines[0].update(seed=9), 0),
        (lambda lines: lines[0]["setup"]["seats"][0].update(position=[99, 99]), 0),
        (lambda lines: lines.pop(3), 2),
        (lambda lines: lines.append(lines[-1]), 7),
        (lambda lines: lines[5]["actions"].pop(), 4),
        (lambda lines: lines[5]["metrics"].update(reward=5), 4),
        (lambda lines: lines[5]["minds"][0].update(target=7), 4),
    ],
)
def test_other_edits_fail_and_do_not_open(edit, step, tmp_path):
    lines = lines_of("foraging")
    edit(lines)
    assert failure(save(tmp_path / "a", lines)).step == step
    with pytest.raises(BadInputError, match=f"step {step} was altered"):
        open_recording(tmp_path / "a")


def test_a_file_cut_at_any_byte_opens_up_to_its_last_whole_step(tmp_path):
    packed, path, seen = sample("foraging"), tmp_path / "a", set()
    for end in range(0, len(packed), 7):
        path.write_bytes(packed[:end])
        whole = zlib.decompressobj(31).decompress(packed[:end]).count(b"\n") - 1
        if whole < 1:
            with pytest.raises(BadInputError, match=r"cut short|not an adhoclab recording"):
                open_recording(path)
            continue
        opened = open_recording(path)
        assert (len(opened.frames), opened.complete) == (whole, whole == 7)
        seen.add(whole)
    assert seen == set(range(1, 8))


def test_each_step_is_on_disk_before_the_next_is_played(tmp_path):
    episode, verdicts = load_scenario("two-agent-lift").build(0), []

    def frames():
        for frame in islice(episode.frames(), 3):
            yield frame
            verdicts.append(check_recording(tmp_path / "a"))

    write_recording(tmp_path / "a", {}, 0, episode.setup, frames())
    ending = "where the recording is cut short"
    assert verdicts == [f"the rules agree up to step {step}, {ending}" for step in range(3)]


def test_damage_does_not_pass_for_a_cut(tmp_path):
    packed = bytearray(sample("foraging"))
    packed[-6] ^= 1  # in gzip's own checksum
    (tmp_path / "a").write_bytes(packed)
    assert "altered" in str(failure(tmp_path / "a"))


def test_a_failed_run_keeps_the_old_file(tmp_path):
    episode = load_scenario("two-agent-lift").build(0)
    (tmp_path / "a").write_text("precious")

    def frames():
        yield episode.frame()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_recording(tmp_path / "a", {}, 0, episode.setup, frames())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_foreign_newer_and_huge_files_are_refused(tmp_path, monkeypatch):
    (tmp_path / "foreign").write_bytes(gzip.compress(b'{"format": "other"}\n'))
    assert not any(map(is_recording, [tmp_path / "foreign", tmp_path, tmp_path / "absent"]))
    with pytest.raises(BadInputError, match="not an adhoclab recording"):
        open_recording(tmp_path / "foreign")
    lines = lines_of("foraging")
    lines[0]["version"] = 2
    with pytest.raises(BadInputError, match=r"format 2.*newer adhoclab"):
        check_recording(save(tmp_path / "newer", lines))
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 100)
    with pytest.raises(BadInputError, match="over the limit of 100 bytes"):
        open_recording(FIXTURES / "foraging.rec")


@pytest.mark.parametrize("change", [{"position": [0, -1]}, {"position": [8, 0]}, {"facing": 9}])
def test_an_impossible_setup_never_reaches_the_compiled_rules(change, tmp_path):
    lines = lines_of("foraging")
    lines[0]["setup"]["seats"][0].update(change)
    with pytest.raises(BadInputError, match="impossible"):
        check_recording(save(tmp_path / "a", lines, reseal=True))


def test_a_mind_keeps_numbers_and_text_and_fields_may_go(tmp_path):
    episode = load_scenario("two-agent-lift").build(0)
    mind = {"plan": "<b>é", "odds": [0.5, np.inf], "count": np.int64(3), "route": np.zeros((0, 2))}
    minds = [{**mind, "thing": object(), "ragged": [[1], []]}, {"plan": "<b>é"}]
    frames = [
        replace(frame, minds=(own, {})) for own, frame in zip(minds, episode.frames(), strict=False)
    ]
    write_recording(tmp_path / "a", {}, 0, episode.setup, frames)
    opened = [frame.minds[0] for frame in open_recording(tmp_path / "a").frames]
    np.testing.assert_equal(opened, [mind, {"plan": "<b>é"}])


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 300) | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)


def places_in(value):
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        yield from places_in(value[key]) if key != "settings" else ()


def survives(path):
    for reader in (open_recording, check_recording):
        try:
            reader(path)
        except (BadInputError, CheckFailedError) as error:
            assert str(error).startswith((str(path), "step "))  # noqa: PT017


@every_world
@given(data=st.data(), junk=JUNK, reseal=st.booleans())
def test_a_malformed_value_gives_a_message(world, tmp_path_factory, data, junk, reseal):
    lines = lines_of(world)
    places = list(places_in(lines[data.draw(st.sampled_from([0, 0, 1, 3]))]))
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    holder[key] = junk
    survives(save(tmp_path_factory.getbasetemp() / "malformed", lines, reseal=reseal))


@given(start=st.integers(0, 4000), length=st.integers(0, 50), junk=st.binary(), pack=st.booleans())
def test_malformed_bytes_give_a_message(tmp_path_factory, start, length, junk, pack):
    content = sample("foraging")
    content = bytearray(content if pack else gzip.decompress(content))
    start %= len(content)
    content[start : start + length] = junk
    (path := tmp_path_factory.getbasetemp() / "malformed").write_bytes(content)
    survives(path)


if __name__ == "__main__":
    for name in WORLDS.entries:
        (FIXTURES / f"{name}.rec").write_bytes(sample(name))
