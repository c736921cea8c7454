"""The window itself, and the loop that each of its screens runs in it."""

import os
from abc import ABC, abstractmethod

import pygame

from adhoclab.viz.drawing.canvas import Canvas, Size
from adhoclab.viz.drawing.style import Spot
from adhoclab.viz.options import PAGE_SIZE, SMALLEST_SIZE

FRAME_RATE = 60


def has_display() -> bool:
    os.environ.setdefault("XDG_RUNTIME_DIR", os.devnull)  # or Wayland prints an error when tried
    try:
        pygame.display.init()  # and not pygame.init(), which complains where there is no sound
    except pygame.error:
        return False
    return pygame.display.get_driver() not in ("dummy", "offscreen")


def display_was_chosen() -> bool:
    """Whether SDL was told which driver to use, which may be one with no screen."""
    return "SDL_VIDEODRIVER" in os.environ and pygame.display.get_init()


def open_window(size: Size = PAGE_SIZE) -> pygame.Window:
    pygame.display.init()
    if pygame.display.get_driver() == "x11":  # where a direct copy beats going through OpenGL
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    window = pygame.Window("adhoclab", size, resizable=True, allow_high_dpi=True)
    window.minimum_size = SMALLEST_SIZE
    pygame.key.set_repeat(300, 60)
    return window


class Page(ABC):
    """What fills the window for a while: events in, pictures out."""

    canvas: Canvas

    def __init__(self, window: pygame.Window) -> None:
        self.window = window
        self.is_open, self.has_quit = True, False
        self.mouse: Spot = (-1, -1)
        self._shown: object = None

    @abstractmethod
    def take(self, event: pygame.Event) -> None: ...

    @abstractmethod
    def advance(self, seconds: float) -> object:
        """Move on, and return something that is equal for as long as the picture is."""

    @abstractmethod
    def draw(self) -> None: ...

    def run(self) -> None:
        clock = pygame.Clock()
        while self.is_open:
            self.tick(min(clock.tick(FRAME_RATE) / 1000, 0.1))

    def tick(self, seconds: float) -> None:
        """Take the events, move on, and draw if anything has changed."""
        events = pygame.event.get()
        for event in events:
            is_key = event.type == pygame.KEYDOWN
            is_ctrl_c = is_key and event.key == pygame.K_c and event.mod & pygame.KMOD_CTRL
            if is_ctrl_c or event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.quit()
            else:
                self.take(event)
        if (showing := self.advance(seconds)) != self._shown or events:
            self._shown = showing
            self.draw()

    def quit(self) -> None:
        self.is_open, self.has_quit = False, True

    def in_points(self, position: Spot) -> Spot:
        ratio = self.canvas.area.w / self.window.size[0]
        return position[0] * ratio, position[1] * ratio
