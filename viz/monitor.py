"""The board alone, for a caller who does the stepping, as the user of an RL environment does."""

import io
import os
from dataclasses import replace

import numpy as np
import pygame
from numpy.typing import NDArray

from adhoclab.sim.frame import Frame, Setup
from adhoclab.viz.drawing.raster import RasterCanvas
from adhoclab.viz.history import History
from adhoclab.viz.instant import Instant, Look
from adhoclab.viz.options import Theme
from adhoclab.viz.picture import MARGIN, draw_board
from adhoclab.viz.worlds import artist_for

SIZE = (640, 688)  # multiples of 16, as video encoders like
NOTEBOOK_SIZE = (480, 516)

_HEADER, _WORDS = 60, 22  # in points
_PLAIN_FACTS = {"target", "route", "seen", "explored"}  # the caller's beliefs are not ours to show


class Monitor:
    """Draws the frames of one episode."""

    def __init__(self, setup: Setup, theme: Theme = Theme.DARK) -> None:
        self.setup, self.theme = setup, theme
        self.artist = artist_for(setup)

    def pixels(self, frame: Frame) -> NDArray[np.uint8]:
        """As [row, column, RGB]."""
        self.draw(surface := pygame.Surface(SIZE, depth=32), frame)
        return np.ascontiguousarray(pygame.surfarray.pixels3d(surface).swapaxes(0, 1))

    def draw(self, surface: pygame.Surface, frame: Frame) -> None:
        canvas = RasterCanvas(surface, self.theme)
        inside = canvas.area.inflate(-2 * MARGIN, -2 * MARGIN)
        header = inside.move_to(h=_HEADER - MARGIN)
        stage = inside.move_to(y=inside.y + _HEADER, h=inside.h - _HEADER)
        minds = [{key: mind[key] for key in mind.keys() & _PLAIN_FACTS} for mind in frame.minds]
        frame = replace(frame, minds=tuple(minds))
        draw_board(canvas, stage, self.artist, Instant(self.setup, History(), Look(), frame, frame))
        title = self.setup.world.rpartition(":")[2]
        canvas.text(title, header.move_to(w=header.w / 2), _WORDS, bold=True)
        progress = f"step {frame.step}  ·  reward {round(frame.metrics['reward'], 2):g}"
        canvas.text(progress, header, _WORDS, align="midright")


def png_of(setup: Setup, frame: Frame) -> bytes:
    """What a notebook shows of a model."""
    Monitor(setup, Theme.LIGHT).draw(surface := pygame.Surface(NOTEBOOK_SIZE, depth=32), frame)
    pygame.image.save(surface, file := io.BytesIO(), "png")
    return file.getvalue()


class Screen:
    """A window with no controls. Once a person closes it, it shows nothing and never waits."""

    def __init__(self, frame_rate: int) -> None:
        # SDL would turn SIGTERM into an event, and the caller's process would live on.
        os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
        pygame.display.init()
        self.window: pygame.Window | None = pygame.Window("adhoclab", SIZE)
        self.clock, self.frame_rate = pygame.Clock(), frame_rate

    def show(self, monitor: Monitor, frame: Frame) -> None:
        if self.window and any(event.type == pygame.WINDOWCLOSE for event in pygame.event.get()):
            self.close()
        if self.window:
            monitor.draw(self.window.get_surface(), frame)
            self.window.flip()
            self.clock.tick(self.frame_rate)

    def close(self) -> None:
        if self.window:
            self.window.destroy()
        self.window = None
