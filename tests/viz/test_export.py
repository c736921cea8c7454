import weakref
from dataclasses import replace

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image

from adhoclab.sim.errors import BadInputError
from adhoclab.viz import film
from adhoclab.viz.drawing import style
from adhoclab.viz.export import Cut, export
from adhoclab.viz.instant import Look

SMALL = Cut(size=(640, 360))


def pictures(path):
    with Image.open(path) as image:
        for number in range(image.n_frames):
            image.seek(number)
            yield np.asarray(image.convert("RGB"), int)


@pytest.mark.parametrize(
    ("cut", "count"),
    [({}, 7), ({"smooth": 3}, 19), ({"start": 2, "stop": 4, "smooth": 2}, 5), ({"stop": 0}, 1)],
)
def test_a_gif_has_the_right_number_of_different_frames(cut, count, recorded, tmp_path):
    made = export(recorded(steps=6), tmp_path / "a.gif", Look(), replace(SMALL, **cut))
    frames = [frame.tobytes() for frame in pictures(tmp_path / "a.gif")]
    assert len(frames) == len(set(frames)) == made.pictures == count


def test_a_png_is_the_same_picture_as_that_step_of_a_gif(recorded, tmp_path):
    export(recorded(steps=6), tmp_path / "a.gif", Look(), replace(SMALL, speed=4))
    export(recorded(steps=6), tmp_path / "a.png", Look(), replace(SMALL, stop=4))
    (still,) = pictures(tmp_path / "a.png")
    assert tuple(still[0, 0]) == style.PAGE
    errors = [abs(frame - still).mean() for frame in pictures(tmp_path / "a.gif")]
    assert np.argmin(errors) == 4
    assert errors[4] < 0.5
    with Image.open(tmp_path / "a.gif") as image:
        assert (image.info["duration"], image.info["loop"]) == (250, 0)


def test_an_mp4_of_an_odd_size_has_the_right_frames_and_length(recorded, tmp_path):
    path = tmp_path / "-a b:c%d.MP4"
    export(recorded(steps=6), path, Look(), Cut(smooth=4, speed=5, size=(641, 361)))
    count, seconds = imageio_ffmpeg.count_frames_and_secs(path)
    assert (count, seconds) == (25, pytest.approx(1.25, abs=0.11))
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["a.gif", "a.mp4", "a.png"])
@pytest.mark.parametrize("failure", [RuntimeError, KeyboardInterrupt])
def test_a_failed_run_leaves_the_old_file_and_nothing_else(name, failure, recorded, tmp_path):
    source, path = recorded(steps=3), tmp_path / name
    path.write_text("mine")

    def failing():
        yield from source.frames
        raise failure

    with pytest.raises(failure):
        export(replace(source, frames=failing()), path, Look(), SMALL)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "mine")


def test_a_failed_encoder_is_reported_and_loses_nothing(recorded, tmp_path, monkeypatch):
    path = tmp_path / "a.mp4"
    path.write_text("mine")
    monkeypatch.setitem(film.WRITERS, "mp4", lambda *given: film._encode(*given, "-c:v nothing"))
    with pytest.raises(BadInputError, match=r"a\.mp4: cannot write it: ffmpeg .*nothing"):
        export(recorded(steps=3), path, Look(), SMALL)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "mine")


def test_an_export_holds_only_a_few_frames_at_a_time(recorded, tmp_path):
    source, references, most = recorded(), [], []

    def counted():
        for frame in source.frames:
            references.append(weakref.ref(copy := replace(frame)))
            most.append(sum(reference() is not None for reference in references))
            yield copy

    export(replace(source, frames=counted()), tmp_path / "a.mp4", Look(), SMALL)
    assert len(most) == 31
    assert max(most) <= 5


def test_a_link_is_written_through(recorded, tmp_path):
    (tmp_path / "link.png").symlink_to("real.png")
    export(recorded(steps=3), tmp_path / "link.png", Look(), SMALL)
    assert (tmp_path / "real.png").read_bytes().startswith(b"\x89PNG")
