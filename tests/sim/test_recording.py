"""What is written can be read, and a write that fails says so."""

from dataclasses import replace

import numpy as np
import pytest

import adhoclab
from adhoclab.scenarios.replay import check_recording, open_recording
from adhoclab.sim import recording
from adhoclab.sim.errors import BadInputError


def write(path, minds):
    """A recording in which seat 0 has these minds, one a step."""
    episode = adhoclab.model("ecommerce", 0, {"learner.policy": "random"})
    frames = (
        replace(frame, minds=({**frame.minds[0], **mind}, *frame.minds[1:]))
        for mind, frame in zip(minds, episode.frames(), strict=False)
    )
    recording.write_recording(path, {}, 0, episode.setup, frames)


def noise(sizes):
    rng = np.random.default_rng(0)
    return ({"noise": rng.random(size)} for size in sizes)


def test_a_mind_as_large_as_three_million_numbers_is_read_back(tmp_path):
    write(tmp_path / "a", [{"large": "7" * 60_000_000}])
    assert len(open_recording(tmp_path / "a").frames[0].minds[0]["large"]) == 60_000_000


def test_unusual_values_and_keys_are_read_back(tmp_path):
    write(tmp_path / "a", [{"long": np.ones(2, np.longdouble), (1, 2): 3, "text": "\udc80"}, {}])
    first, second = (frame.minds[0] for frame in open_recording(tmp_path / "a").frames)
    assert (list(first["long"]), first["(1, 2)"], first["text"]) == ([1, 1], 3, "\udc80")
    assert "(1, 2)" not in second


@pytest.mark.parametrize("limit", ["MAX_LINE_BYTES", "MAX_FILE_BYTES"])
def test_a_step_that_could_not_be_read_is_not_written(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(recording, limit, 20_000)
    with pytest.raises(BadInputError, match="return less from mind"):
        write(tmp_path / "a", noise([10, 10, 5000]))
    assert "up to step 1, where the recording is cut short" in check_recording(tmp_path / "a")


def test_a_line_over_the_limit_is_not_called_altered(tmp_path, monkeypatch):
    write(tmp_path / "a", noise([10, 5000]))
    monkeypatch.setattr(recording, "MAX_LINE_BYTES", 20_000)
    with pytest.raises(BadInputError, match="step 1 is over 20,000 bytes"):
        check_recording(tmp_path / "a")


@pytest.mark.parametrize("room", [0, 100, 8192])
def test_a_write_that_fails_is_named_and_keeps_the_old_file(tmp_path, room):
    resource = pytest.importorskip("resource")
    write(tmp_path / "a", [{}])
    before, usual = (tmp_path / "a").read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
    try:
        with pytest.raises(BadInputError, match="cannot write the recording: File too large"):
            write(tmp_path / "a", noise([500] * 5))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_an_agents_own_oserror_is_not_taken_for_a_failed_write(tmp_path):
    with pytest.raises(FileNotFoundError):
        write(tmp_path / "a", ({"weights": (tmp_path / name).read_text()} for name in ["lost"]))
