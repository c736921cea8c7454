"""The viewer's picture for a caller who does the stepping, as an RL environment's user does."""

import numpy as np
import pygame
from numpy.typing import NDArray

from adhoclab.sim.frame import Frame, Setup
from adhoclab.viz.canvas import PAGE_SIZE, Canvas
from adhoclab.viz.history import History
from adhoclab.viz.picture import Caption, draw_picture
from adhoclab.viz.scene import Look, Scene
from adhoclab.viz.worlds import artist_for


class Monitor:
    """Follows one episode, and draws its latest frame."""

    def __init__(self, setup: Setup, seed: int, frame: Frame) -> None:
        self.artist, self.history = artist_for(setup), History()
        self.caption = Caption(setup.world, seed)
        self.frame = frame
        self.add(frame)

    def add(self, frame: Frame) -> None:
        self.artist.remember(self.history, self.frame, frame)
        self.frame = frame

    def draw(self, surface: pygame.Surface) -> None:
        scene = Scene(self.artist.setup, self.history, Look(), self.frame, self.frame)
        canvas = Canvas(surface)
        draw_picture(canvas, canvas.area, self.artist, scene, self.caption)

    def pixels(self) -> NDArray[np.uint8]:
        """As [row, column, RGB]."""
        self.draw(surface := pygame.Surface(PAGE_SIZE, depth=32))
        return np.ascontiguousarray(pygame.surfarray.pixels3d(surface).swapaxes(0, 1))


class Screen:
    """A window with no controls. Once a person closes it, it shows nothing and never waits."""

    def __init__(self, frame_rate: int) -> None:
        pygame.display.init()
        self.window: pygame.Window | None = pygame.Window("adhoclab", PAGE_SIZE)
        self.clock, self.frame_rate = pygame.Clock(), frame_rate

    def show(self, monitor: Monitor) -> None:
        if self.window and any(event.type == pygame.WINDOWCLOSE for event in pygame.event.get()):
            self.close()
        if self.window:
            monitor.draw(self.window.get_surface())
            self.window.flip()
            self.clock.tick(self.frame_rate)

    def close(self) -> None:
        if self.window:
            self.window.destroy()
        self.window = None
