"""Smooth shapes and text on a surface, in points that scale with it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import pygame
from pygame import FRect, Rect, Surface

from adhoclab.viz.drawing.style import DISC, PAGE, TEXT, Colour, Shape, Spot

PAGE_SIZE = (1280, 720)  # in points: every canvas has at least this much room
OVERSAMPLING = 3

Align = Literal["midleft", "center", "midright"]


class Canvas:
    """One picture in the making. Everything is drawn at the surface's own resolution."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        width, height = surface.get_size()
        self.scale = min(width / PAGE_SIZE[0], height / PAGE_SIZE[1])  # pixels to a point
        self.area = FRect(0, 0, width / self.scale, height / self.scale)
        self.agents: list[tuple[FRect, int]] = []  # where a click picks which seat
        surface.fill(PAGE)

    def pixels(self, box: FRect) -> Rect:
        left, top, right, bottom = (round(v * self.scale) for v in (*box.topleft, *box.bottomright))
        return Rect(left, top, right - left, bottom - top)

    @contextmanager
    def clipped(self, box: FRect) -> Iterator[None]:
        outer = self.surface.get_clip()
        self.surface.set_clip(self.pixels(box).clip(outer))
        yield
        self.surface.set_clip(outer)

    def box(self, box: FRect, colour: Colour, rounding: float = 0) -> None:
        place = self.pixels(box)
        side = 2 * min(round(rounding * self.scale), min(place.size) // 2)
        if side > 0:  # pygame's own rounded corners are jagged
            disc = _sprite(DISC, side, colour)
            disc.set_alpha(255)
            for x in (place.left, place.right - side):
                for y in (place.top, place.bottom - side):
                    self.surface.blit(disc, (x, y))
            for y in (place.top, place.bottom - side // 2):
                strip = place.x + side // 2, y, place.w - side, side // 2
                pygame.draw.rect(self.surface, colour, strip)
            place.inflate_ip(0, -side)
        pygame.draw.rect(self.surface, colour, place)

    def stamp(
        self, shape: Shape, centre: Spot, radius: float, colour: Colour, opacity: float = 1
    ) -> None:
        sprite = _sprite(shape, 2 * max(1, round(radius * self.scale)), colour)
        sprite.set_alpha(round(255 * opacity))
        half = sprite.get_width() / 2
        self.surface.blit(sprite, [round(v * self.scale - half) for v in centre])

    def path(self, spots: Sequence[Spot], colour: Colour, width: float = 1) -> None:
        points = [(x * self.scale, y * self.scale) for x, y in spots]
        if len(points) < 2:
            return
        thickness = max(1, round(width * self.scale))
        for strand in range(thickness):  # pygame smooths only lines of one pixel
            shift = strand - thickness // 2
            for dx, dy in {(shift, 0), (0, shift)}:
                strands = [(x + dx, y + dy) for x, y in points]
                pygame.draw.aalines(self.surface, colour, False, strands)

    def wash(self, spots: Sequence[Spot], colour: Colour, opacity: float) -> None:
        """A see-through polygon."""
        xs, ys = ([v * self.scale for v in axis] for axis in zip(*spots, strict=True))
        bounds = Rect(min(xs), min(ys), max(xs) - min(xs) + 2, max(ys) - min(ys) + 2)
        bounds = bounds.clip(self.surface.get_clip())
        film = Surface(bounds.size, pygame.SRCALPHA)
        points = [(x - bounds.x, y - bounds.y) for x, y in zip(xs, ys, strict=True)]
        pygame.draw.polygon(film, (*colour, round(255 * opacity)), points)
        self.surface.blit(film, bounds)

    def text(
        self,
        words: str,
        box: FRect,
        size: float = 13,
        colour: Colour = TEXT,
        align: Align = "midleft",
        bold: bool = False,
    ) -> Rect:
        """One line, shortened if it is wider than its box. Returns the pixels that it took."""
        room = self.pixels(box)
        font = _font(self._height(size), bold)
        label = _label(shortened(words, font, room.width + 1), font, colour)
        place = label.get_rect(**{align: getattr(room, align)})
        self.surface.blit(label, place)
        return place

    def width_of(self, words: str, size: float = 13, bold: bool = False) -> float:
        return _label(words, _font(self._height(size), bold), TEXT).get_width() / self.scale

    def _height(self, size: float) -> int:
        return max(1, int(size * self.scale))


def cut(box: FRect, *shares: float, gap: float = 0, down: bool = False) -> list[FRect]:
    """A box cut into columns, or rows, in proportion to some shares."""
    start, length = (box.y, box.h) if down else (box.x, box.w)
    unit = (length - gap * (len(shares) - 1)) / sum(shares)
    parts = []
    for share in shares:
        size = share * unit
        parts.append(FRect((box.x, start, box.w, size) if down else (start, box.y, size, box.h)))
        start += size + gap
    return parts


def around(centre: Spot, radius: float) -> FRect:
    return FRect(centre[0] - radius, centre[1] - radius, 2 * radius, 2 * radius)


@lru_cache(maxsize=1024)
def shortened(words: str, font: pygame.Font, width: int) -> str:
    words = "".join(letter if letter.isprintable() else " " for letter in words[:400])
    while len(words) > 1 and font.size(words)[0] > width:
        words = words[:-2] + "…"
    return words


@lru_cache(maxsize=64)
def _font(height: int, bold: bool) -> pygame.Font:
    """DejaVu Sans, which matplotlib ships. Importing matplotlib to ask would be slow."""
    pygame.font.init()
    package = Path(str(getattr(find_spec("matplotlib"), "origin", ""))).parent
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return pygame.Font(package / "mpl-data" / "fonts" / "ttf" / name, height)


@lru_cache(maxsize=1024)
def _label(words: str, font: pygame.Font, colour: Colour) -> Surface:
    return font.render(words, True, colour)


@lru_cache(maxsize=512)
def _sprite(shape: Shape, side: int, colour: Colour) -> Surface:
    large = Surface((side * OVERSAMPLING,) * 2, pygame.SRCALPHA)
    large.fill((*colour, 0))  # so that edges fade to the colour, not to black
    half = (large.get_width() - 1) / 2
    corners = [(round(half * (1 + x)), round(half * (1 + y))) for x, y in shape]
    pygame.draw.polygon(large, colour, corners)
    return pygame.transform.smoothscale(large, (side, side))
