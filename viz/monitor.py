"""The board alone, for a caller who does the stepping, as the user of an RL environment does."""

import os
from dataclasses import replace

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect

from adhoclab.sim.frame import Frame, Setup
from adhoclab.sim.matrix.setup import MatrixSetup
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas, cut
from adhoclab.viz.drawing.painter import Painter
from adhoclab.viz.history import History
from adhoclab.viz.instant import Instant, Look
from adhoclab.viz.worlds import artist_for

SIZE = (640, 688)  # multiples of 16, as video encoders like

_MARGIN, _HEADER, _WORDS = 24, 96, 34  # in points, which are half a pixel here
_PLAIN_FACTS = {"target", "route", "seen", "explored"}  # the caller's beliefs are not ours to show


class Monitor:
    """Draws the frames of one episode."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.artist = artist_for(setup) if getattr(setup, "size", None) else None

    def pixels(self, frame: Frame) -> NDArray[np.uint8]:
        """As [row, column, RGB]."""
        self.draw(surface := pygame.Surface(SIZE, depth=32), frame)
        return np.ascontiguousarray(pygame.surfarray.pixels3d(surface).swapaxes(0, 1))

    def draw(self, surface: pygame.Surface, frame: Frame) -> None:
        canvas = Canvas(surface)
        inside = canvas.area.inflate(-2 * _MARGIN, -2 * _MARGIN)
        header = inside.move_to(h=_HEADER - _MARGIN)
        stage = inside.move_to(y=inside.y + _HEADER, h=inside.h - _HEADER)
        title = self.setup.world.rpartition(":")[2]
        if self.artist:
            minds = [{key: mind[key] for key in mind.keys() & _PLAIN_FACTS} for mind in frame.minds]
            frame = replace(frame, minds=tuple(minds))
            instant = Instant(self.setup, History(), Look(), frame, frame)
            lens = instant.look.camera.lens(self.artist.size, stage, canvas.scale)
            with canvas.clipped(lens.visible):
                self.artist.draw(
                    Painter(canvas, lens, self.artist.size, self.artist.torus), instant
                )
        elif isinstance(self.setup, MatrixSetup):
            title = f"matrix, task {self.setup.task + 1}"
            _draw_payoffs(canvas, stage, self.setup, frame)
        else:  # a user's world with no grid
            for line, (name, value) in enumerate(list(frame.state.items())[:16]):
                row = stage.move_to(y=stage.y + 2 * _WORDS * line, h=2 * _WORDS)
                canvas.text(f"{name} = {np.asarray(value).tolist()}", row, _WORDS, style.MUTED)
        canvas.text(title, header.move_to(w=header.w / 2), _WORDS, bold=True)
        progress = f"step {frame.step}  ·  reward {round(frame.metrics['reward'], 2):g}"
        canvas.text(progress, header, _WORDS, align="midright")


def _draw_payoffs(canvas: Canvas, stage: FRect, setup: MatrixSetup, frame: Frame) -> None:
    """The true task's table, with the last joint choice lit. Words appear where there is room."""
    payoffs = np.array(setup.payoffs[setup.task])
    shares = payoffs / (np.abs(payoffs).max() or 1)
    columns = (len(setup.replies) / 4, *[1] * len(setup.replies))

    def write(words: str, box: FRect, colour: style.Colour = style.MUTED) -> None:
        size = min(_WORDS, _WORDS * 0.85 * box.w / max(canvas.width_of(words, _WORDS), 1), box.h)
        if size >= _WORDS / 2:
            canvas.text(words, box, size, colour, "center")

    top, *rows = cut(stage, len(setup.actions) / 10, *[1] * len(setup.actions), down=True)
    for name, box in zip(setup.replies, cut(top, *columns)[1:], strict=True):
        write(name, box)
    for action, row in enumerate(rows):
        side, *boxes = cut(row, *columns)
        write(setup.actions[action], side)
        for reply, box in enumerate(boxes):
            share, played = shares[action, reply], frame.actions == (action, reply)
            tint = style.mix(style.FLOOR, style.BLUE if share > 0 else style.RED, 0.6 * abs(share))
            canvas.box(box.scale_by(0.96), style.TEXT if played else tint)
            write(
                f"{round(payoffs[action, reply], 2):g}", box, style.PAGE if played else style.TEXT
            )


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
