"""Drawing in cells: what the boards of all worlds have in common."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect

from adhoclab.sim.arrays import Floats
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.camera import Lens
from adhoclab.viz.drawing.canvas import Canvas, around
from adhoclab.viz.drawing.style import Colour, Shape, Spot
from adhoclab.viz.instant import Instant
from adhoclab.viz.options import Overlay

SMALLEST_TOKEN = 4.0  # points; on a huge board agents are drawn larger than their cells
SMALLEST_TEXT = 7  # pixels
EFFECT_STEPS = 2.5


class Painter:
    def __init__(self, canvas: Canvas, lens: Lens, size: tuple[int, int], torus: bool) -> None:
        self.canvas, self.lens, self.size, self.torus = canvas, lens, size, torus
        self._near = lens.visible.inflate(3 * lens.cell, 3 * lens.cell)

    def positions(self, instant: Instant) -> list[Spot]:
        """Where each seat is, part of the way through a step. On a torus it takes the short way."""
        start = instant.frame.state["positions"]
        move = instant.following.state["positions"] - start
        if self.torus:
            move = np.where(abs(move) > 1, -np.sign(move), move)
        eased = instant.blend**2 * (3 - 2 * instant.blend)
        return [(x, y) for x, y in (start + move * eased).tolist()]

    def spots(self, cell: Spot) -> list[Spot]:
        """Where a cell is in view: on a torus, something crossing an edge is on both sides."""
        xs, ys = (
            {value % side, (value + 1) % side - 1} if self.torus else {value}
            for value, side in zip(cell, self.size, strict=True)
        )
        spots = (self.lens.spot(x, y) for x in xs for y in ys)
        return [spot for spot in spots if self._near.collidepoint(spot)]

    def stamp(
        self, shape: Shape, cell: Spot, radius: float, colour: Colour, opacity: float = 1
    ) -> None:
        for spot in self.spots(cell):
            self.canvas.stamp(shape, spot, max(radius * self.lens.cell, 1.5), colour, opacity)

    def label(self, words: str, cell: Spot, size: float, colour: Colour = style.PAGE) -> None:
        """Left out when it would be too small to read."""
        if size * self.lens.cell * self.canvas.scale >= SMALLEST_TEXT:
            for spot in self.spots(cell):
                room = around(spot, self.lens.cell)
                self.canvas.text(words, room, size * self.lens.cell, colour, "center", bold=True)

    def path(self, cells: Sequence[Spot], colour: Colour, width: float = 1) -> None:
        self.canvas.path([self.lens.spot(*cell) for cell in cells], colour, width)

    def paint(self, colours: NDArray[np.uint8]) -> None:
        """Fill every cell from a [y, x] array of RGB or RGBA."""
        board, cell, visible = self.lens.board, self.lens.cell, self.lens.visible
        left, top = int((visible.x - board.x) / cell), int((visible.y - board.y) / cell)
        part = colours[
            top : math.ceil((visible.bottom - board.y) / cell),
            left : math.ceil((visible.right - board.x) / cell),
        ]
        rows, columns, channels = part.shape
        small = pygame.image.frombytes(
            part.tobytes(), (columns, rows), "RGBA" if channels == 4 else "RGB"
        )
        # Converted while it is small, so that the large copy needs no conversion.
        same = pygame.Surface(small.size, small.get_flags() & pygame.SRCALPHA, 32)
        same.blit(small)
        place = self.canvas.pixels(
            FRect(board.x + left * cell, board.y + top * cell, columns * cell, rows * cell)
        )
        self.canvas.surface.blit(pygame.transform.scale(same, place.size), place)

    def rule(self) -> None:
        """The lines between cells."""
        board, cell, visible = self.lens.board, self.lens.cell, self.lens.visible
        if cell >= 8:
            hair = 1 / self.canvas.scale
            for x in range(1, self.size[0]):
                self.canvas.box(FRect(board.x + x * cell, visible.y, hair, visible.h), style.GRID)
            for y in range(1, self.size[1]):
                self.canvas.box(FRect(visible.x, board.y + y * cell, visible.w, hair), style.GRID)

    def agent(
        self,
        instant: Instant,
        seat: int,
        cell: Spot,
        facing: Spot | None = None,
        size: float = 0.46,
    ) -> None:
        radius = max(size, SMALLEST_TOKEN / self.lens.cell)
        shape, colour = style.TOKENS[instant.role(seat)]
        outer = radius * (1 if shape is style.CIRCLE else 1.15)
        if seat == instant.look.selected:
            self.stamp(style.CIRCLE, cell, 2.1 * radius, style.TEXT, 0.25)
        if facing:
            nose = cell[0] + facing[0] * outer * 1.02, cell[1] + facing[1] * outer * 1.02
            self.stamp(_arrow(facing), nose, 0.45 * radius, style.TEXT)
        self.stamp(shape, cell, outer, colour)
        if shape is not style.TRIANGLE:
            self.label(str(seat), cell, size * (0.95 if seat < 100 else 0.65))
        for spot in self.spots(cell):
            self.canvas.agents.append((around(spot, radius * self.lens.cell + 1), seat))

    def suspicion(self, cell: Spot, probability: float) -> None:
        """A ring that closes, and a glow that grows, as the learner becomes sure."""
        radius = max(0.7, 1.8 * SMALLEST_TOKEN / self.lens.cell)
        if probability > 0.5:
            for reach in (1.45, 1.9):
                self.stamp(style.CIRCLE, cell, reach * radius, style.AMBER, 0.16 * probability)
        if fortieths := round(probability * 40):
            self.stamp(_ring(fortieths), cell, radius, style.AMBER)

    def search(self, instant: Instant, cells: Sequence[Spot], moves: Sequence[Spot]) -> None:
        """An arrow for each move, whose area is its visits and whose brightness is its value."""
        if not instant.shows(Overlay.SEARCH) or (seat := instant.planner) is None:
            return
        if instant.following is instant.frame:  # that search was made from another cell
            return
        cell, (visits, values) = cells[seat], instant.search(seat)
        for move, count, worth in zip(moves, visits, ranks(visits, values), strict=True):
            if count and any(move):
                tip = cell[0] + move[0], cell[1] + move[1]
                radius = 0.06 + 0.24 * math.sqrt(count / visits.max())
                self.stamp(_arrow(move), tip, radius, style.BLUE, 0.3 + 0.7 * worth)

    def effects(self, instant: Instant, colour: Colour) -> None:
        """A ripple where something was just collected or caught."""
        now = instant.frame.step + instant.blend
        for event in instant.history.events_in(now - EFFECT_STEPS, now):
            age = (now - event.step) / EFFECT_STEPS
            self.stamp(style.CIRCLE, event.cell, 0.6, colour, 0.5 * (1 - age) ** 2)
            self.stamp(_RIPPLE, event.cell, 0.6 + round(age**0.6, 1), colour, 1 - age)


def ranks(visits: Floats, values: Floats) -> list[float]:
    """Values from 0, for the worst action that was tried, to 1 for the best."""
    tried = values[visits > 0]
    if not len(tried) or tried.min() == tried.max():
        return [1.0] * len(values)
    return list(np.clip((values - tried.min()) / np.ptp(tried), 0, 1))


_RIPPLE = style.ring(hole=0.9)


@cache
def _arrow(move: Spot) -> Shape:
    return style.turned(style.ARROW, *move)


@cache
def _ring(fortieths: int) -> Shape:
    return style.ring(fortieths / 40, 0.82)
