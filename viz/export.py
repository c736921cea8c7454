"""Pictures and films of an episode, made with no display and a step at a time."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

import pygame

from adhoclab.sim.errors import BadInputError
from adhoclab.viz import film
from adhoclab.viz.artist import Artist
from adhoclab.viz.drawing.canvas import Canvas
from adhoclab.viz.drawing.raster import RasterCanvas
from adhoclab.viz.history import History
from adhoclab.viz.instant import Instant, Look
from adhoclab.viz.options import DEFAULT_SPEED, PAGE_SIZE, format_of
from adhoclab.viz.picture import Caption, Side, draw_picture, trimmed
from adhoclab.viz.source import FrameSource
from adhoclab.viz.worlds import artist_for

Instants = Sequence[Instant]  # one for each episode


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


def export(sources: Sequence[FrameSource], out: Path, look: Look, cut: Cut) -> Made:
    """Write a film or a picture of one episode, or of two side by side.

    The work is done in a folder beside `out`, which is replaced only when all has gone well.
    """
    kind, first, made = format_of(out), sources[0], Made()
    artists = [artist_for(source.setup) for source in sources]
    surface = pygame.Surface(cut.size, depth=32)
    steps = _steps(sources, artists, look, cut)
    if look.board_only:
        opening = next(steps)
        steps = chain([opening], steps)
        sizes = [artist.size_at(it) for artist, it in zip(artists, opening, strict=True)]
        surface = pygame.Surface(trimmed(RasterCanvas(surface), sizes), depth=32)

    def draw(canvas: Canvas, instants: Instants) -> None:
        made.pictures, made.last = made.pictures + 1, max(each.frame.step for each in instants)
        ended = instants[0].following is instants[0].frame
        made.notice = first.stops_early(instants[0].frame) if ended else ""
        sides = list(map(Side, artists, instants, (source.label for source in sources)))
        caption = Caption(first.title, first.seed, first.description, made.notice)
        draw_picture(canvas, canvas.area, sides, caption)

    def drawn(instants: Instants) -> pygame.Surface:
        draw(RasterCanvas(surface, look.theme, cut.size), instants)
        return surface

    target = Path(os.path.realpath(out))
    try:
        with TemporaryDirectory(prefix=".adhoclab-", dir=target.parent) as folder:
            draft = Path(folder, f"draft.{kind}")
            if kind in film.WRITERS:
                pictures = map(drawn, _smoothed(steps, cut.smooth))
                film.WRITERS[kind](pictures, draft, surface.size, cut.speed * cut.smooth)
            elif kind == "png":
                with draft.open("wb") as file:
                    pygame.image.save(drawn(deque(steps, maxlen=1)[0]), file, "png")
            else:
                from adhoclab.viz.drawing.vector import VectorCanvas  # matplotlib is slow to load
                from adhoclab.viz.printing import save

                canvas = VectorCanvas(surface.size, look.theme, cut.size)
                draw(canvas, deque(steps, maxlen=1)[0])
                save(canvas.figure, draft, kind)
            draft.replace(target)
    except OSError as error:
        raise BadInputError(f"{out}: cannot write it: {error.strerror or error}") from None
    return made


def _steps(
    sources: Sequence[FrameSource], artists: Sequence[Artist], look: Look, cut: Cut
) -> Iterator[Instants]:
    """Each step of the cut. An episode that has ended waits for the other."""
    held: list[Instant] = []
    episodes = (_instants(*pair, look) for pair in zip(sources, artists, strict=True))
    for step, instants in enumerate(zip_longest(*episodes)):
        held = [instant or held[number] for number, instant in enumerate(instants)]
        if step >= cut.start:
            yield held
        if step == cut.stop:
            return
    if step < cut.start:
        raise BadInputError(f"--start is {cut.start}, but the episode ends at step {step}")


def _instants(source: FrameSource, artist: Artist, look: Look) -> Iterator[Instant]:
    history, before = History(), None
    for frame, following in pairwise(chain(source.frames, [None])):
        assert frame
        artist.remember(history, source.script, before or frame, frame)
        before = frame
        yield Instant(source.setup, history, look, frame, following or frame, 0, source.script)


def _smoothed(steps: Iterable[Instants], pictures: int) -> Iterator[Instants]:
    before: Instants = ()
    for instants in steps:
        for part in range(1, pictures) if before else ():
            yield [replace(instant, blend=part / pictures) for instant in before]
        yield (before := instants)
