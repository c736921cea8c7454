"""Colours and shapes. The hues follow the colour-blind-safe palette of Okabe and Ito."""

import math

from adhoclab.sim.frame import Role

Colour = tuple[int, int, int]
Spot = tuple[float, float]
Shape = tuple[Spot, ...]  # a polygon within the unit square about the origin

PAGE = (13, 17, 26)
CARD = (23, 29, 42)
LINE = (44, 53, 72)
FLOOR = (29, 37, 53)
GRID = (37, 46, 64)
WALL = (84, 96, 122)
MUTED = (146, 158, 180)
TEXT = (236, 240, 247)

BLUE = (86, 180, 233)
GREEN = (32, 190, 146)
RED = (240, 106, 32)
AMBER = (240, 170, 20)
YELLOW = (240, 228, 120)
PINK = (222, 140, 186)
GREY = (186, 195, 212)


def series(number: int) -> Colour:
    """A colour for each of several types, tasks or measures."""
    return (BLUE, PINK, YELLOW, GREEN, GREY, AMBER)[number % 6]


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))
    return red, green, blue


def arc(start: float, turns: float, radius: float = 1.0) -> Shape:
    """Points on a circle. Angles are in turns, clockwise from east."""
    count = max(2, round(abs(turns) * 64))
    angles = ((start + turns * i / count) * math.tau for i in range(count + 1))
    return tuple((radius * math.cos(angle), radius * math.sin(angle)) for angle in angles)


def ring(share: float = 1.0, hole: float = 0.8) -> Shape:
    """A share of a ring, clockwise from the top."""
    return arc(-0.25, share) + arc(share - 0.25, -share, hole)


def turned(shape: Shape, east: float, south: float) -> Shape:
    """A shape that points east, turned to point along a unit offset."""
    return tuple((x * east - y * south, x * south + y * east) for x, y in shape)


def _spokes(*radii: float) -> Shape:
    step = math.tau / len(radii)
    return tuple((r * math.sin(i * step), -r * math.cos(i * step)) for i, r in enumerate(radii))


DISC = arc(0, 1)
CIRCLE = arc(0, 1, 0.86)
DIAMOND = _spokes(1, 1, 1, 1)
STAR = _spokes(*[1, 0.68] * 8)
TRIANGLE: Shape = ((0, -0.9), (0.95, 0.75), (-0.95, 0.75))
SQUARE: Shape = ((-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8))
TILE = tuple(
    (x + math.copysign(0.6, across), y + math.copysign(0.6, down))
    for quarter, (across, down) in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)])
    for x, y in arc(quarter / 4, 0.25, 0.4)
)
RING = ring()
OUTLINE = (*TILE, TILE[0], *((0.84 * x, 0.84 * y) for x, y in (TILE[0], *TILE[::-1])))
ARROW: Shape = ((1, 0), (-0.6, 0.9), (-0.6, -0.9))
DASH: Shape = ((-1, -0.16), (1, -0.16), (1, 0.16), (-1, 0.16))
FAN: Shape = ((-0.8, 0), *((x - 0.8, y) for x, y in arc(-0.09, 0.18, 1.8)))

# Shape tells roles apart as well as colour. None is an agent whose role is hidden.
TOKENS: dict[Role | None, tuple[Shape, Colour]] = {
    Role.LEARNER: (DIAMOND, BLUE),
    Role.TEAMMATE: (CIRCLE, GREEN),
    Role.ADVERSARY: (STAR, RED),
    Role.PREY: (TRIANGLE, PINK),
    None: (CIRCLE, GREY),
}
