"""A canvas of pixels, with smooth shapes, for the window and for films."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect, Rect, Surface

from adhoclab.viz.drawing.canvas import Align, Canvas, Palette, Size, font_of
from adhoclab.viz.drawing.style import DISC, PAGE, Colour, Rgb, Shape, Spot
from adhoclab.viz.options import Theme

OVERSAMPLING = 3
MAX_SPRITES = 1024

# By the shape's `id`, since hashing its points would cost more than drawing it.
_sprites: dict[tuple[int, int, Rgb], tuple[Shape, Surface]] = {}


class RasterCanvas(Canvas):
    def __init__(
        self, surface: Surface, theme: Theme = Theme.DARK, page: Size | None = None
    ) -> None:
        super().__init__(surface.get_size(), theme, page)
        self.surface = surface
        surface.set_clip(None)
        surface.fill(self.rgb(PAGE))

    def _clip_to(self, box: FRect) -> None:
        super()._clip_to(box)
        self.surface.set_clip(self.pixels(box))

    def box(self, box: FRect, colour: Colour, rounding: float = 0) -> None:
        place, rgb = self.pixels(box), self.rgb(colour)
        side = 2 * min(round(rounding * self.scale), min(place.size) // 2) if rounding else 0
        if side > 0:  # pygame's own rounded corners are jagged
            disc = _sprite(DISC, side, rgb)
            disc.set_alpha(255)
            for x in (place.left, place.right - side):
                for y in (place.top, place.bottom - side):
                    self.surface.blit(disc, (x, y))
            for y in (place.top, place.bottom - side // 2):
                strip = place.x + side // 2, y, place.w - side, side // 2
                pygame.draw.rect(self.surface, rgb, strip)
            place.inflate_ip(0, -side)
        pygame.draw.rect(self.surface, rgb, place)

    def stamp(
        self, shape: Shape, centre: Spot, radius: float, colour: Colour, opacity: float = 1
    ) -> None:
        scale = self.scale
        half = round(radius * scale) or 1
        sprite = _sprite(shape, 2 * half, self.rgb(colour))
        sprite.set_alpha(round(255 * opacity))
        corner = round(centre[0] * scale) - half, round(centre[1] * scale) - half
        self.surface.blit(sprite, corner)

    def path(self, spots: Sequence[Spot], colour: Colour, width: float = 1) -> None:
        if len(spots) < 2:
            return
        scale, rgb = self.scale, self.rgb(colour)
        points, thickness = [(x * scale, y * scale) for x, y in spots], max(1, int(width * scale))
        if all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(points)):  # nothing to smooth
            pygame.draw.lines(self.surface, rgb, False, points, thickness)
            return
        for strand in range(thickness):  # pygame smooths only lines of one pixel
            shift = strand - thickness // 2
            for dx, dy in {(shift, 0), (0, shift)}:
                strands = [(x + dx, y + dy) for x, y in points] if shift else points
                if len(strands) == 2:  # of which `aalines` draws an end differently each time
                    pygame.draw.aaline(self.surface, rgb, strands[0], strands[1])
                else:
                    pygame.draw.aalines(self.surface, rgb, False, strands)

    def wash(self, spots: Sequence[Spot], colour: Colour, opacity: float) -> None:
        xs, ys = ([v * self.scale for v in axis] for axis in zip(*spots, strict=True))
        bounds = Rect(min(xs), min(ys), max(xs) - min(xs) + 2, max(ys) - min(ys) + 2)
        bounds = bounds.clip(self.surface.get_clip())
        film = Surface(bounds.size, pygame.SRCALPHA)
        points = [(x - bounds.x, y - bounds.y) for x, y in zip(xs, ys, strict=True)]
        pygame.draw.polygon(film, (*self.rgb(colour), round(255 * opacity)), points)
        self.surface.blit(film, bounds)

    def cells(self, box: FRect, entries: NDArray[Any], palette: Palette) -> None:
        colours = np.array([(*self.rgb(it), 255 * opacity) for it, opacity in palette], np.uint8)
        small = pygame.image.frombytes(colours[entries].tobytes(), entries.shape[::-1], "RGBA")
        # Converted while it is small, so that the large copy needs no conversion.
        same = Surface(small.size, pygame.SRCALPHA * int(colours[:, 3].min() < 255), 32)
        same.blit(small)
        place = self.pixels(box)
        self.surface.blit(pygame.transform.scale(same, place.size), place)

    def _write(
        self, words: str, place: Rect, height: int, bold: bool, colour: Colour, align: Align
    ) -> None:
        self.surface.blit(_label(words, height, bold, self.rgb(colour)), place)


@lru_cache(maxsize=2048)
def _label(words: str, height: int, bold: bool, rgb: Rgb) -> Surface:
    return font_of(height, bold).render(words, True, rgb)


def _sprite(shape: Shape, side: int, rgb: Rgb) -> Surface:
    if (key := (id(shape), side, rgb)) not in _sprites:
        if len(_sprites) >= MAX_SPRITES:
            _sprites.clear()
        large = Surface((side * OVERSAMPLING,) * 2, pygame.SRCALPHA)
        large.fill((*rgb, 0))  # so that edges fade to the colour, not to black
        half = (large.get_width() - 1) / 2
        corners = [(round(half * (1 + x)), round(half * (1 + y))) for x, y in shape]
        pygame.draw.polygon(large, rgb, corners)
        _sprites[key] = shape, pygame.transform.smoothscale(large, (side, side))
    return _sprites[key][1]
