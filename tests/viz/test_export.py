import weakref
from dataclasses import replace
from xml.etree import ElementTree

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image

from adhoclab.sim.errors import BadInputError
from adhoclab.viz import film
from adhoclab.viz.drawing import style
from adhoclab.viz.export import Cut, export
from adhoclab.viz.instant import Look
from adhoclab.viz.options import Overlay, Theme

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
    made = export([recorded(steps=6)], tmp_path / "a.gif", Look(), replace(SMALL, **cut))
    frames = [frame.tobytes() for frame in pictures(tmp_path / "a.gif")]
    assert len(frames) == len(set(frames)) == made.pictures == count


def test_a_png_is_the_same_picture_as_that_step_of_a_gif(recorded, tmp_path):
    export([recorded(steps=6)], tmp_path / "a.gif", Look(), replace(SMALL, speed=4))
    export([recorded(steps=6)], tmp_path / "a.png", Look(), replace(SMALL, stop=4))
    (still,) = pictures(tmp_path / "a.png")
    assert tuple(still[0, 0]) == style.PAGE.dark
    errors = [abs(frame - still).mean() for frame in pictures(tmp_path / "a.gif")]
    assert np.argmin(errors) == 4
    assert errors[4] < 0.5
    with Image.open(tmp_path / "a.gif") as image:
        assert (image.info["duration"], image.info["loop"]) == (250, 0)


def test_an_mp4_of_an_odd_size_has_the_right_frames_and_length(recorded, tmp_path):
    path = tmp_path / "-a b:c%d.MP4"
    export([recorded(steps=6)], path, Look(), Cut(smooth=4, speed=5, size=(641, 361)))
    count, seconds = imageio_ffmpeg.count_frames_and_secs(path)
    assert (count, seconds) == (25, pytest.approx(1.25, abs=0.11))
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["a.gif", "a.mp4", "a.png", "a.svg"])
@pytest.mark.parametrize("failure", [RuntimeError, KeyboardInterrupt])
def test_a_failed_run_leaves_the_old_file_and_nothing_else(name, failure, recorded, tmp_path):
    source, path = recorded(steps=3), tmp_path / name
    path.write_text("mine")

    def failing():
        yield from source.frames
        raise failure

    with pytest.raises(failure):
        export([replace(source, frames=failing())], path, Look(), SMALL)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "mine")


def test_a_failed_encoder_is_reported_and_loses_nothing(recorded, tmp_path, monkeypatch):
    path = tmp_path / "a.mp4"
    path.write_text("mine")
    monkeypatch.setitem(film.WRITERS, "mp4", lambda *given: film._encode(*given, "-c:v nothing"))
    with pytest.raises(BadInputError, match=r"a\.mp4: cannot write it: ffmpeg .*nothing"):
        export([recorded(steps=3)], path, Look(), SMALL)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "mine")


def test_an_export_holds_only_a_few_frames_at_a_time(recorded, tmp_path):
    source, references, most = recorded(), [], []

    def counted():
        for frame in source.frames:
            references.append(weakref.ref(copy := replace(frame)))
            most.append(sum(reference() is not None for reference in references))
            yield copy

    export([replace(source, frames=counted())], tmp_path / "a.mp4", Look(), SMALL)
    assert len(most) == 31
    assert max(most) <= 5


def test_a_link_is_written_through(recorded, tmp_path):
    (tmp_path / "link.png").symlink_to("real.png")
    export([recorded(steps=3)], tmp_path / "link.png", Look(), SMALL)
    assert (tmp_path / "real.png").read_bytes().startswith(b"\x89PNG")


def test_an_svg_is_shapes_and_text_and_a_users_text_stays_text(recorded, tmp_path):
    odd = "<script>&amp; $\\x$</script>"
    export([replace(recorded(), description=odd)], tmp_path / "a.svg", Look(), Cut(stop=9))
    parts = list(ElementTree.parse(tmp_path / "a.svg").iter())
    assert not [part for part in parts if part.tag.endswith(("image", "script"))]
    clips = [float(part.get("height")) for part in parts if part.tag.endswith("rect")]
    assert min(clips) > 500  # the board's, which would hide it if it were upside down
    assert {odd, "Suspicion", "seed 0  ·  step 9"} <= {part.text for part in parts}


def test_a_pdf_has_no_pixels_and_embeds_its_font(recorded, tmp_path):
    export([recorded(steps=3)], tmp_path / "a.pdf", Look(board_only=True), SMALL)
    content = (tmp_path / "a.pdf").read_bytes()
    assert b"/FontFile2" in content
    assert b"/Subtype /Image" not in content


def test_the_board_alone_fills_a_light_picture(recorded, tmp_path):
    look = Look(frozenset({Overlay.TRAILS}), theme=Theme.LIGHT, board_only=True)
    export([recorded()], tmp_path / "a.png", look, Cut())
    (still,) = pictures(tmp_path / "a.png")
    assert still.shape == (720, 720, 3)
    assert tuple(still[0, 0]) == (255, 255, 255)
    assert (still == style.FLOOR.light).all(axis=2).mean() > 0.6


def test_a_comparison_lasts_as_long_as_its_longer_episode(recorded, tmp_path):
    look = Look(board_only=True)
    made = export([recorded(max_steps=1), recorded(steps=3)], tmp_path / "a.gif", look, SMALL)
    *_, before, last = pictures(tmp_path / "a.gif")
    changed = np.flatnonzero((before != last).any(axis=(0, 2)))
    assert (made.pictures, made.last) == (4, 3)
    assert changed.max() > last.shape[1] / 2
