"""The window: events in, pictures out."""

import os
import threading
from collections.abc import Callable

import pygame
from pygame import FRect

from adhoclab.viz.drawing.canvas import PAGE_SIZE, Canvas
from adhoclab.viz.drawing.style import Spot
from adhoclab.viz.picture import MARGIN, draw_picture
from adhoclab.viz.window import controls
from adhoclab.viz.window.commands import ZOOM_STEP, commands
from adhoclab.viz.window.playback import Playback

FRAME_RATE = 60
SMALLEST_WINDOW = (640, 360)
DRAG_THRESHOLD = 4  # points: a press that moves less is a click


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


class Viewer:
    def __init__(self, playback: Playback, size: tuple[int, int] = PAGE_SIZE) -> None:
        pygame.display.init()
        if pygame.display.get_driver() == "x11":  # where a direct copy beats going through OpenGL
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        title = f"adhoclab: {playback.buffer.source.title}"
        self.window = pygame.Window(title, size, resizable=True, allow_high_dpi=True)
        self.window.minimum_size = SMALLEST_WINDOW
        pygame.key.set_repeat(300, 60)
        self.playback = playback
        self.is_open = True
        self._mouse: Spot = (-1, -1)
        self._pressed_at: Spot | None = None  # a press that may yet be a click
        self._drag: Callable[[Spot], None] | None = None
        self._held: set[int] = set()
        self._shown: object = None
        self.draw()

    def run(self) -> None:
        clock = pygame.Clock()
        try:
            while self.is_open:
                self.tick(min(clock.tick(FRAME_RATE) / 1000, 0.1))
        finally:
            self.close()

    def close(self) -> None:
        self.playback.buffer.close()
        self.window.destroy()
        for thread in threading.enumerate():
            if thread.name == "saving":
                thread.join()

    def tick(self, seconds: float) -> None:
        """Take the events, move on, and draw if anything has changed."""
        events = pygame.event.get()
        for event in events:
            self._take(event)
        playback, buffer = self.playback, self.playback.buffer
        playback.advance(seconds)
        showing = (
            playback.position,
            playback.is_playing,
            playback.caption(),
            buffer.last,
            buffer.ending,
        )
        if events or showing != self._shown or buffer is not playback.buffer:
            self._shown = showing
            self.draw()

    def draw(self) -> None:
        playback = self.playback
        canvas = self.canvas = Canvas(self.window.get_surface())
        area = canvas.area.move_to(h=canvas.area.h - controls.CONTROLS_HEIGHT)
        instant, groups = playback.instant(), commands(playback, self.window)
        self.lens = draw_picture(canvas, area, playback.buffer.artist, instant, playback.caption())
        line = FRect(MARGIN, area.bottom - 4, area.w - 2 * MARGIN, 28)
        self.timeline = controls.draw_timeline(canvas, line, playback)
        self.buttons = controls.draw_buttons(canvas, line.move(0, 32), groups, self._mouse)
        if playback.helping:
            controls.draw_help(canvas, groups)
        self.window.flip()

    def _take(self, event: pygame.Event) -> None:
        match event.type:
            case pygame.QUIT | pygame.WINDOWCLOSE:
                self.is_open = False
            case pygame.KEYDOWN:
                self._press_key(event)
                self._held.add(event.key)
            case pygame.KEYUP:
                self._held.discard(event.key)
            case pygame.MOUSEMOTION:
                self._move(self._in_points(event.pos))
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                self._mouse = self._in_points(event.pos)
                self._press()
            case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT:
                if self._pressed_at:
                    self.playback.select(self._agent_at(self._pressed_at))
                self._pressed_at = self._drag = None
            case pygame.MOUSEWHEEL if self.lens.box.collidepoint(self._mouse):
                self.playback.look.camera.zoom_at(self.lens, self._mouse, ZOOM_STEP**event.y)
            case pygame.MOUSEWHEEL:
                self.playback.look.scroll -= event.y

    def _in_points(self, position: Spot) -> Spot:
        ratio = self.canvas.area.w / self.window.size[0]
        return position[0] * ratio, position[1] * ratio

    def _press_key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_c and event.mod & pygame.KMOD_CTRL:
            self.is_open = False
        names = {pygame.key.name(event.key), event.unicode}
        everything = (each for group in commands(self.playback, self.window) for each in group)
        command = next((each for each in everything if names.intersection(each.keys)), None)
        if command and (command.repeats or event.key not in self._held):
            command.run()

    def _press(self) -> None:
        if self.playback.helping:
            self.playback.toggle_help()
        elif pressed := [each for box, each in self.buttons if box.collidepoint(self._mouse)]:
            pressed[0].run()
        elif self.timeline.inflate(16, 0).collidepoint(self._mouse):
            self._drag = self._scrub
            self._scrub(self._mouse)
        else:
            self._pressed_at = self._mouse
            self._drag = self._pan if self.lens.box.collidepoint(self._mouse) else None

    def _move(self, spot: Spot) -> None:
        if self._pressed_at and pygame.Vector2(spot).distance_to(self._pressed_at) > DRAG_THRESHOLD:
            self._pressed_at = None
        if self._drag:
            self._drag(spot)
        self._mouse = spot

    def _scrub(self, spot: Spot) -> None:
        share = (spot[0] - self.timeline.x) / self.timeline.w
        self.playback.seek(share * self.playback.buffer.last)

    def _pan(self, spot: Spot) -> None:
        dx, dy = spot[0] - self._mouse[0], spot[1] - self._mouse[1]
        self.playback.look.camera.pan(self.lens, dx, dy)

    def _agent_at(self, spot: Spot) -> int | None:
        hits = [seat for box, seat in self.canvas.agents if box.collidepoint(spot)]
        return hits[-1] if hits else None
