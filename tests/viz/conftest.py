from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

import pygame
import pytest

from adhoclab.viewing.sources import Request
from adhoclab.viz.instant import Look
from adhoclab.viz.options import Overlay
from adhoclab.viz.window.page import open_window
from adhoclab.viz.window.playback import Playback
from adhoclab.viz.window.viewer import Viewer

ROOT = Path(__file__).parents[2]


def _request(name="foraging", seed=0, insides=False, **overrides):
    plain = {key: list(it) if isinstance(it, tuple) else it for key, it in overrides.items()}
    assignments = (f"{key.replace('__', '.')}={value}" for key, value in plain.items())
    return Request(name, seed, tuple(assignments), insides=insides)


@cache
def _played(name, steps, **overrides):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)  # where the example world is
        (source,) = _request(name, **overrides).open()
        return source, list(islice(source.frames, steps + 1))


@pytest.fixture
def live():
    """A request that is still to be played. In an override, `__` stands for a dot."""
    return _request


@pytest.fixture
def recorded():
    """An episode's first steps, as a recording gives them."""

    def make(name="foraging", steps=30, **overrides):
        source, frames = _played(name, steps, **overrides)
        return replace(source, frames=iter(frames), choose=None)

    return make


class Driven(Viewer):
    """The real viewer, with events posted to it and time that passes on demand."""

    @property
    def lens(self):
        return self.lenses[0]

    @property
    def instant(self):
        return self.playback.sides()[0].instant

    def send(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, **fields))
        self.tick(0)

    def press(self, *names):
        for name in names:
            key = pygame.key.key_code(name)
            self.send(pygame.KEYDOWN, key=key, mod=0, unicode="")
            self.send(pygame.KEYUP, key=key)

    def point(self, spot):
        self.pixel = [value * self.canvas.scale for value in spot]
        self.send(pygame.MOUSEMOTION, pos=self.pixel)

    def drag(self, start, end):
        self.point(start)
        self.send(pygame.MOUSEBUTTONDOWN, pos=self.pixel, button=1)
        self.point(end)
        self.send(pygame.MOUSEBUTTONUP, pos=self.pixel, button=1)

    def click(self, spot):
        self.drag(spot, spot)

    def push(self, name):
        """A button, by its label or its meaning."""
        self.click(next(box for box, it in self.buttons if name in (it.label, it.meaning)).center)

    def at(self, position):
        self.playback.position = self.playback.goal = position
        self.draw()
        return self

    def until(self, condition):
        deadline = pygame.time.get_ticks() + 300_000
        while not condition():
            assert pygame.time.get_ticks() < deadline
            self.tick(1)
            pygame.time.wait(2)

    def pixels(self):
        """As [x, y, channel]."""
        return pygame.surfarray.array3d(self.canvas.surface)

    def colour(self, x, y):
        """At a place on the board, in cells."""
        spot = [int(value * self.canvas.scale) for value in self.lens.spot(x, y)]
        return tuple(self.canvas.surface.get_at(spot))[:3]

    def written(self):
        """Each line of text in the picture, and its pixels."""
        lines, kind = [], type(self.canvas)
        write = kind._write

        def watched(canvas, words, place, *rest):
            lines.append((words, place, canvas.clip != canvas.area))
            write(canvas, words, place, *rest)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(kind, "_write", watched)
            self.draw()
        return lines

    def words(self):
        return " ".join(words for words, *_ in self.written())


@pytest.fixture
def view():
    """Opens a viewer on sources or a request, with every overlay on, once all frames are in."""
    opened = []

    def make(*sources, size=(1280, 720), piloted=False, wait=True, **look):
        origin = sources[0] if isinstance(sources[0], Request) else None
        look = Look(**{"overlays": frozenset(Overlay), **look})
        playback = Playback(origin.open() if origin else sources, look, origin, piloted)
        for buffer in playback.buffers if wait and not piloted else ():
            buffer.thread.join()
        opened.append(Driven(playback, open_window(size)))
        pygame.event.clear()
        return opened[-1]

    yield make
    for viewer in opened:
        viewer.close()
        viewer.window.destroy()
        for buffer in viewer.playback.buffers:
            buffer.thread.join()
