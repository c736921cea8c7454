"""Pictures and films of an episode, made with no display and a step at a time."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import pygame

from adhoclab.sim.errors import BadInputError
from adhoclab.viz import film
from adhoclab.viz.artist import Artist
from adhoclab.viz.drawing.canvas import PAGE_SIZE, Canvas
from adhoclab.viz.history import History
from adhoclab.viz.instant import Instant, Look
from adhoclab.viz.options import DEFAULT_SPEED, format_of
from adhoclab.viz.picture import Caption, draw_picture
from adhoclab.viz.source import FrameSource
from adhoclab.viz.worlds import artist_for


@dataclass(frozen=True)
class Cut:
    """Which steps to export, and how."""

    start: int = 0
    stop: int | None = None  # the last step shown; by default, the episode's
    smooth: int = 1  # pictures to a step
    speed: float = DEFAULT_SPEED
    size: tuple[int, int] = PAGE_SIZE


@dataclass
class Made:
    pictures: int = 0
    last: int = 0  # the step of the last picture
    notice: str = ""


def export(source: FrameSource, out: Path, look: Look, cut: Cut) -> Made:
    """Write a GIF, an MP4 or a PNG.

    The work is done in a folder beside `out`, which is replaced only when all has gone well.
    """
    kind, artist = format_of(out), artist_for(source.setup)
    caption = Caption(source.title, source.seed, source.description)
    surface, made = pygame.Surface(cut.size, depth=32), Made()

    def drawn(instant: Instant) -> pygame.Surface:
        made.pictures, made.last = made.pictures + 1, instant.frame.step
        made.notice = (
            source.stops_early(instant.frame) if instant.following is instant.frame else ""
        )
        canvas = Canvas(surface)
        draw_picture(canvas, canvas.area, artist, instant, caption._replace(notice=made.notice))
        return surface

    target = Path(os.path.realpath(out))
    instants = _instants(source, artist, look, cut)
    try:
        with TemporaryDirectory(prefix=".adhoclab-", dir=target.parent) as folder:
            draft = Path(folder, f"draft.{kind}")
            if kind == "png":
                with draft.open("wb") as file:
                    pygame.image.save(drawn(deque(instants, maxlen=1)[0]), file, "png")
            else:
                pictures = map(drawn, _smoothed(instants, cut.smooth))
                film.WRITERS[kind](pictures, draft, cut.size, cut.speed * cut.smooth)
            draft.replace(target)
    except OSError as error:
        raise BadInputError(f"{out}: cannot write it: {error.strerror or error}") from None
    return made


def _instants(source: FrameSource, artist: Artist, look: Look, cut: Cut) -> Iterator[Instant]:
    """One for each step of the cut."""
    history, before = History(), None
    for frame, following in pairwise(chain(source.frames, [None])):
        assert frame
        artist.remember(history, before or frame, frame)
        before = frame
        if frame.step >= cut.start:
            yield Instant(source.setup, history, look, frame, following or frame)
        if frame.step == cut.stop:
            return
    if before and before.step < cut.start:
        raise BadInputError(f"--start is {cut.start}, but the episode ends at step {before.step}")


def _smoothed(instants: Iterable[Instant], pictures: int) -> Iterator[Instant]:
    before = None
    for instant in instants:
        if before:
            yield from (replace(before, blend=part / pictures) for part in range(1, pictures))
        yield (before := instant)
