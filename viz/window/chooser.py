"""The page on which a scenario is chosen, from pictures of their openings."""

import math
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import pygame
from pygame import FRect

from adhoclab.sim.errors import BadInputError
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Size, cut
from adhoclab.viz.drawing.raster import RasterCanvas
from adhoclab.viz.history import History
from adhoclab.viz.instant import Instant, Look
from adhoclab.viz.options import PAGE_SIZE, Theme
from adhoclab.viz.picture import MARGIN, Side, draw_board
from adhoclab.viz.source import FrameSource, Origin
from adhoclab.viz.window import sheets
from adhoclab.viz.window.dealer import Dealer
from adhoclab.viz.window.keys import ARROWS
from adhoclab.viz.window.page import Page
from adhoclab.viz.worlds import artist_for

LINE = 15
PICTURE_SIDE = 480


class Choice(NamedTuple):
    description: str
    origin: Origin


class Chooser(Page):
    """It closes once the chosen scenario is set up, in `sources`."""

    canvas: RasterCanvas

    def __init__(self, choices: Mapping[str, Choice], window: pygame.Window, theme: Theme) -> None:
        super().__init__(window)
        window.title = "adhoclab"
        self.choices, self.theme, self.names = choices, theme, list(choices)
        self.current, self.columns = 0, 1
        self.dealer: Dealer | None = None
        self.sources: Sequence[FrameSource] = ()
        self.openings: dict[str, Side] = {}
        self._pictures: dict[str, pygame.Surface] = {}
        self.thread = threading.Thread(target=self._preview, name="planning", daemon=True)
        self.thread.start()
        self.draw()

    def _preview(self) -> None:
        for name, choice in self.choices.items():
            if self.dealer or not self.is_open:
                return
            with suppress(BadInputError):  # choosing it says what is wrong
                source, look = choice.origin.preview(), Look(frozenset(), beliefs=False)
                frame = next(source.frames)
                instant = Instant(source.setup, History(), look, frame, frame, 0, source.script)
                self.openings[name] = Side(artist_for(source.setup), instant)

    def advance(self, seconds: float) -> object:
        if self.dealer and (sources := self.dealer.take()):
            self.sources, self.is_open = sources, False
        return len(self.openings), self.dealer and self.dealer.mistake

    def take(self, event: pygame.Event) -> None:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            mouse = self.in_points(event.pos)
            for number in [n for n, box in enumerate(self.boxes) if box.collidepoint(mouse)]:
                self.current = number
                if getattr(event, "button", None) == pygame.BUTTON_LEFT:
                    self._choose()
        elif event.type == pygame.KEYDOWN:
            across, down = ARROWS.get(pygame.key.name(event.key), (0, 0))
            self.current = min(
                max(self.current + across + down * self.columns, 0), len(self.names) - 1
            )
            if event.key in (pygame.K_RETURN, pygame.K_SPACE):
                self._choose()
            elif event.key == pygame.K_q:
                self.quit()

    def _choose(self) -> None:
        self.dealer = Dealer(self.choices[self.names[self.current]].origin)
        self.dealer.deal()

    def draw(self) -> None:
        canvas = self.canvas = RasterCanvas(self.window.get_surface(), self.theme)
        line = FRect(MARGIN, 8, canvas.area.w - 2 * MARGIN, 26)
        canvas.text("Choose a scenario", line, 20, bold=True)
        canvas.text("Click, or use the arrows and Enter", line, 13, style.MUTED, "midright")
        words, colour = self.choices[self.names[self.current]].description, style.MUTED
        if self.dealer and self.dealer.is_dealing:
            words, colour = "Setting it up. The first time, this has to compile…", style.AMBER
        canvas.text(words, line.move(0, 22), 13, colour)
        body = FRect(MARGIN, 60, line.w, canvas.area.h - 60 - MARGIN)
        self.columns = math.ceil(math.sqrt(len(self.names) * body.w / body.h))
        rows = cut(body, *[1] * math.ceil(len(self.names) / self.columns), gap=10, down=True)
        self.boxes = [box for row in rows for box in cut(row, *[1] * self.columns, gap=10)]
        del self.boxes[len(self.names) :]
        for number, (name, box) in enumerate(zip(self.names, self.boxes, strict=True)):
            if number == self.current:
                canvas.box(box.inflate(4, 4), style.BLUE, 10)
            self._draw_choice(name, box)
        if self.dealer and self.dealer.mistake:
            sheets.draw_mistake(canvas, self.dealer.mistake)
        self.window.flip()

    def _draw_choice(self, name: str, box: FRect) -> None:
        canvas, inside = self.canvas, box.inflate(-16, -12)
        canvas.box(box, style.CARD, 8)
        canvas.text(name, inside.move_to(h=18), 12, bold=True)
        count = 3 * (box.h > 180)
        lines = canvas.wrapped(self.choices[name].description, inside.w, 11)
        stage = FRect(inside.x, inside.y + 22, inside.w, inside.h - 26 - LINE * count)
        for number in range(min(count, len(lines))):
            words = " ".join(lines[number : None if number == count - 1 else number + 1])
            place = FRect(stage.x, stage.bottom + 4 + LINE * number, stage.w, LINE)
            canvas.text(words, place, 11, style.MUTED)
        if opening := self.openings.get(name):
            spot = canvas.pixels(FRect((0, 0), opening.artist.size).fit(stage))
            if name not in self._pictures or self._pictures[name].size != spot.size:
                self._pictures[name] = self._picture(opening, spot.size)
            canvas.surface.blit(self._pictures[name], spot)
        else:
            canvas.text("drawing…", stage, 11, style.MUTED, "center")

    def _picture(self, opening: Side, size: Size) -> pygame.Surface:
        """Drawn large and then shrunk, so that everything on it keeps its proportions."""
        columns, rows = opening.artist.size
        cell = PICTURE_SIDE // max(columns, rows)
        large = RasterCanvas(
            pygame.Surface((columns * cell, rows * cell), depth=32), self.theme, PAGE_SIZE
        )
        draw_board(large, large.area, opening.artist, opening.instant)
        return pygame.transform.smoothscale(large.surface, size)
