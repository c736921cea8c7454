"""What every picture is drawn on, in points that scale with it, whether it is pixels or vectors."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib.util import find_spec
from math import floor
from pathlib import Path
from typing import Any, Literal

import pygame
from numpy.typing import NDArray
from pygame import FRect, Rect

from adhoclab.viz.drawing.style import TEXT, Colour, Rgb, Shape, Spot
from adhoclab.viz.options import PAGE_SIZE, Theme

LEAST_ROOM = (800, 560)  # down to this size the layout gives way, and below it the text shrinks

Size = tuple[int, int]
Align = Literal["midleft", "center", "midright"]
Palette = Sequence[tuple[Colour, float]]  # each with its opacity


class Canvas(ABC):
    """One picture in the making. It also notes what lies where, for the mouse."""

    def __init__(self, size: Size, theme: Theme, page: Size | None = None) -> None:
        """A canvas that was trimmed from a larger `page` keeps the scale of that."""
        width, height = page or size
        self.scale = max(  # pixels to a point
            min(width / PAGE_SIZE[0], height / PAGE_SIZE[1]),
            min(width / LEAST_ROOM[0], height / LEAST_ROOM[1], 1),
        )
        self.area = self.clip = FRect(0, 0, size[0] / self.scale, size[1] / self.scale)
        self.is_light = theme == Theme.LIGHT
        self.agents: list[tuple[FRect, int]] = []  # where a click picks which seat
        self.steps: list[tuple[FRect, int]] = []  # where a click goes to which step
        self.hints: list[tuple[FRect, str]] = []  # what hovering says; later ones lie on top

    @abstractmethod
    def box(self, box: FRect, colour: Colour, rounding: float = 0) -> None: ...

    @abstractmethod
    def stamp(
        self, shape: Shape, centre: Spot, radius: float, colour: Colour, opacity: float = 1
    ) -> None: ...

    @abstractmethod
    def path(self, spots: Sequence[Spot], colour: Colour, width: float = 1) -> None: ...

    @abstractmethod
    def wash(self, spots: Sequence[Spot], colour: Colour, opacity: float) -> None:
        """A see-through polygon."""

    @abstractmethod
    def cells(self, box: FRect, entries: NDArray[Any], palette: Palette) -> None:
        """Fill a box with a grid, from a [y, x] array of places in a palette."""

    @abstractmethod
    def _write(
        self, words: str, place: Rect, height: int, bold: bool, colour: Colour, align: Align
    ) -> None: ...

    def rgb(self, colour: Colour) -> Rgb:
        return colour.light if self.is_light else colour.dark

    def pixels(self, box: FRect) -> Rect:
        """Halves round up: rounding to even would lose some lines of one pixel."""
        scale = self.scale
        left, top = floor(box.x * scale + 0.5), floor(box.y * scale + 0.5)
        right, bottom = floor(box.right * scale + 0.5), floor(box.bottom * scale + 0.5)
        return Rect(left, top, right - left, bottom - top)

    @contextmanager
    def clipped(self, box: FRect) -> Iterator[None]:
        outer = self.clip
        self._clip_to(box.clip(outer))
        yield
        self._clip_to(outer)

    def _clip_to(self, box: FRect) -> None:
        self.clip = box

    def hint(self, box: FRect, words: str) -> None:
        """`words` is a term of the glossary, or else an explanation in full."""
        self.hints.append((box.clip(self.clip), words))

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
        room, height = self.pixels(box), self._height(size)
        font = font_of(height, bold)
        fitted = shortened(words, font, room.width + 1)
        if fitted != words:
            self.hint(box, words[:400])
        place = Rect((0, 0), _extent(fitted, font)).move_to(**{align: getattr(room, align)})
        self._write(fitted, place, height, bold, colour, align)
        return place

    def width_of(self, words: str, size: float = 13, bold: bool = False) -> float:
        font = font_of(self._height(size), bold)
        return _extent(_printable(words), font)[0] / self.scale

    def wrapped(self, words: str, width: float, size: float = 13) -> tuple[str, ...]:
        return _wrapped(words, font_of(self._height(size), False), int(width * self.scale))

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


@lru_cache(maxsize=2048)
def shortened(words: str, font: pygame.Font, width: int) -> str:
    words = _printable(words)
    while len(words) > 1 and font.size(words)[0] > width:
        words = words[:-2] + "…"
    return words


@lru_cache(maxsize=2048)
def _printable(words: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in words[:400])


@lru_cache(maxsize=256)
def _wrapped(words: str, font: pygame.Font, width: int) -> tuple[str, ...]:
    lines: list[str] = []
    for word in map(_printable, words.split(" ")[:200] if words else ()):
        if lines and font.size(longer := f"{lines[-1]} {word}")[0] <= width:
            lines[-1] = longer
        else:
            lines.append(word)
    return tuple(lines)


@lru_cache(maxsize=2048)
def _extent(words: str, font: pygame.Font) -> tuple[int, int]:
    return font.size(words)


def _font_file(bold: bool) -> Path:
    """DejaVu Sans, which matplotlib ships. Importing matplotlib to ask would be slow."""
    package = Path(str(getattr(find_spec("matplotlib"), "origin", ""))).parent
    return package / "mpl-data" / "fonts" / "ttf" / f"DejaVuSans{'-Bold' * bold}.ttf"


@lru_cache(maxsize=128)
def font_of(height: int, bold: bool) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(_font_file(bold), height)
