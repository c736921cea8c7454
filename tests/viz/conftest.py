from dataclasses import replace
from functools import cache
from itertools import islice

import pygame
import pytest

from adhoclab.cli.viewing import open_source
from adhoclab.scenarios.loading import load_scenario
from adhoclab.viz.instant import Look
from adhoclab.viz.options import Overlay
from adhoclab.viz.window.playback import Playback
from adhoclab.viz.window.viewer import Viewer


def _live(name="foraging", seed=0, **overrides):
    dotted = {key.replace("__", "."): value for key, value in overrides.items()}
    return open_source(name, load_scenario(name, dotted), seed)


@cache
def _played(name, steps, **overrides):
    source = _live(name, **overrides)
    return source, list(islice(source.frames, steps + 1))


@pytest.fixture
def live():
    """FrameSource that is still to be played. In an override, `__` stands for a dot."""
    return _live


@pytest.fixture
def recorded():
    """FrameSource of an episode's first steps, as a recording gives it."""

    def make(name="foraging", steps=30, **overrides):
        source, frames = _played(name, steps, **overrides)
        return replace(source, frames=iter(frames), choose=None, with_seed=None)

    return make


class Driven(Viewer):
    """The real viewer, with events posted to it and time that passes on demand."""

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

    def push(self, label):
        self.click(next(box for box, command in self.buttons if command.label == label).center)

    def at(self, position):
        self.playback.position = self.playback.goal = position
        self.draw()
        return self

    def pixels(self):
        """As [x, y, channel]."""
        return pygame.surfarray.array3d(self.canvas.surface)

    def colour(self, x, y):
        """At a place on the board, in cells."""
        spot = [int(value * self.canvas.scale) for value in self.lens.spot(x, y)]
        return tuple(self.canvas.surface.get_at(spot))[:3]


@pytest.fixture
def view():
    """Opens a viewer with every overlay on. By default it waits until all frames are in."""
    opened = []

    def make(source, size=(1280, 720), piloted=False, wait=True, **look):
        playback = Playback(source, Look(**{"overlays": frozenset(Overlay), **look}), piloted)
        if wait and not piloted:
            playback.buffer.thread.join()
        opened.append(Driven(playback, size))
        pygame.event.clear()
        return opened[-1]

    yield make
    for viewer in opened:
        viewer.close()
        viewer.playback.buffer.thread.join()
