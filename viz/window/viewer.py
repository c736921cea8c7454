"""The page on which an episode is watched."""

import threading
from collections.abc import Callable
from typing import Literal, TypeVar

import pygame
from pygame import FRect

from adhoclab.viz.drawing.camera import Lens
from adhoclab.viz.drawing.raster import RasterCanvas
from adhoclab.viz.drawing.style import Spot
from adhoclab.viz.panel.glossary import TERMS
from adhoclab.viz.picture import MARGIN, draw_picture
from adhoclab.viz.window import controls, sheets
from adhoclab.viz.window.commands import ZOOM_STEP, commands
from adhoclab.viz.window.page import Page
from adhoclab.viz.window.playback import Playback

DRAG_THRESHOLD = 4  # points: a press that moves less is a click
HOVER_SECONDS = 0.4

Sheet = Literal["help", "settings"]
Found = TypeVar("Found")


class Viewer(Page):
    canvas: RasterCanvas

    def __init__(self, playback: Playback, window: pygame.Window) -> None:
        super().__init__(window)
        window.title = f"adhoclab: {playback.buffer.source.title}"
        self.playback = playback
        self.sheet: Sheet | None = None
        self._still = 0.0  # seconds since the mouse moved
        self._pressed_at: Spot | None = None  # a press that may yet be a click
        self._drag: Callable[[Spot], None] | None = None
        self._held: set[int] = set()
        self.draw()

    def close(self) -> None:
        """Leave this page. The window stays."""
        self.is_open = False
        self.playback.close()
        for thread in threading.enumerate():
            if thread.name == "saving":
                thread.join()

    def toggle(self, sheet: Sheet) -> None:
        self.sheet = None if self.sheet == sheet else sheet

    def back_out(self) -> None:
        if not self.sheet:
            self.playback.look.selected = None
        self.sheet = None

    def advance(self, seconds: float) -> object:
        playback, game = self.playback, self.playback.game
        playback.advance(seconds)
        self._still += seconds
        return (
            (playback.position, playback.is_playing, playback.caption()),
            [(buffer, buffer.last, buffer.ending) for buffer in playback.buffers],
            game and (len(game.rivals), game.is_over, game.is_scoring),
            playback.dealer and playback.dealer.mistake,
            self._still > HOVER_SECONDS,
        )

    def draw(self) -> None:
        playback, groups = self.playback, commands(self)
        canvas = self.canvas = RasterCanvas(self.window.get_surface(), playback.look.theme)
        area = canvas.area.move_to(h=canvas.area.h - controls.CONTROLS_HEIGHT)
        self.lenses = draw_picture(canvas, area, playback.sides(), playback.caption())
        line = FRect(MARGIN, area.bottom - 6, area.w - 2 * MARGIN, 28)
        self.timeline = controls.draw_timeline(canvas, line, playback)
        self.buttons = controls.draw_buttons(canvas, line.move(0, 32), groups, self.mouse)
        if self.sheet == "help":
            sheets.draw_help(canvas, groups)
            self.buttons = []
        elif self.sheet == "settings":
            terms = playback.buffer.source.script.terms
            self.buttons = sheets.draw_settings(canvas, playback, terms, self.mouse)
        if playback.dealer and playback.dealer.mistake:
            sheets.draw_mistake(canvas, playback.dealer.mistake)
        if self._still > HOVER_SECONDS and not self._drag:
            sheets.draw_tip(canvas, self.explanation(), self.mouse)
        self.window.flip()

    def explanation(self) -> str:
        """Of whatever is under the mouse."""
        seat, words = self._under(self.canvas.agents), self._under(self.canvas.hints)
        buffer = self.playback.buffer
        terms = {**buffer.source.script.terms, **TERMS, **buffer.artist.terms}
        if seat is not None and (lens := self._lens()):
            instant = self.playback.sides()[self.lenses.index(lens)].instant
            if seat not in instant.present:
                return terms["empty seat"]
            role = instant.role(seat) or "stranger"
            return f"Agent {instant.label(seat)}, {role}. {terms[role]} Click to inspect it."
        return terms.get(words, words) if words else ""

    def take(self, event: pygame.Event) -> None:
        match event.type:
            case pygame.KEYDOWN:
                self._press_key(event)
                self._held.add(event.key)
            case pygame.KEYUP:
                self._held.discard(event.key)
            case pygame.WINDOWLEAVE:
                self.mouse = -1, -1
            case pygame.MOUSEMOTION:
                self._move(self.in_points(event.pos))
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                self.mouse = self.in_points(event.pos)
                self._press()
            case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT:
                if self._pressed_at:
                    self.playback.select(self._under(self.canvas.agents))
                self._pressed_at = self._drag = None
            case pygame.MOUSEWHEEL if lens := self._lens():
                self.playback.look.camera.zoom_at(lens, self.mouse, ZOOM_STEP**event.y)
            case pygame.MOUSEWHEEL:
                self.playback.look.scroll -= event.y

    def _press_key(self, event: pygame.Event) -> None:
        names = {pygame.key.name(event.key), event.unicode}
        everything = (each for group in commands(self) for each in group)
        command = next((each for each in everything if names.intersection(each.keys)), None)
        if command and (command.repeats or event.key not in self._held):
            command.run()

    def _press(self) -> None:
        if command := self._under(self.buttons):
            command.run()
        elif self.sheet:
            self.sheet = None
        elif (step := self._under(self.canvas.steps)) is not None:
            self.playback.seek(step)
        elif self.timeline.inflate(16, 0).collidepoint(self.mouse):
            self._drag = self._scrub
            self._scrub(self.mouse)
        else:
            self._pressed_at = self.mouse
            self._drag = self._pan if self._lens() else None

    def _move(self, spot: Spot) -> None:
        if self._pressed_at and pygame.Vector2(spot).distance_to(self._pressed_at) > DRAG_THRESHOLD:
            self._pressed_at = None
        if self._drag:
            self._drag(spot)
        self.mouse, self._still = spot, 0

    def _scrub(self, spot: Spot) -> None:
        self.playback.seek((spot[0] - self.timeline.x) / self.timeline.w * self.playback.last)

    def _pan(self, spot: Spot) -> None:
        dx, dy = spot[0] - self.mouse[0], spot[1] - self.mouse[1]
        self.playback.look.camera.pan(self.lenses[0], dx, dy)

    def _lens(self) -> Lens | None:
        return self._under([(lens.box, lens) for lens in self.lenses])

    def _under(self, things: list[tuple[FRect, Found]]) -> Found | None:
        """The topmost that the mouse is on."""
        return next((thing for box, thing in things[::-1] if box.collidepoint(self.mouse)), None)
