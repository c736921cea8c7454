"""Colours and shapes. The hues follow the colour-blind-safe palette of Okabe and Ito."""

import math
from functools import lru_cache
from typing import NamedTuple

from adhoclab.sim.frame import Role

Rgb = tuple[int, int, int]
Spot = tuple[float, float]
Shape = tuple[Spot, ...]  # a polygon within the unit square about the origin


class Colour(NamedTuple):
    """As it is in each theme. Only a canvas chooses between them."""

    dark: Rgb
    light: Rgb


PAGE = Colour((13, 17, 26), (255, 255, 255))
CARD = Colour((23, 29, 42), (244, 246, 249))
LINE = Colour((44, 53, 72), (208, 214, 224))
FLOOR = Colour((29, 37, 53), (238, 241, 246))
GRID = Colour((37, 46, 64), (221, 226, 234))
WALL = Colour((84, 96, 122), (134, 144, 164))
MUTED = Colour((146, 158, 180), (88, 98, 118))
TEXT = Colour((236, 240, 247), (20, 25, 36))
INK = Colour((13, 17, 26), (20, 25, 36))  # on yellow
SHADOW = Colour((4, 6, 10), (96, 104, 120))

# Each of these has one meaning: the four roles, a role that is hidden, suspicion, and reward.
BLUE = Colour((86, 180, 233), (0, 114, 178))
GREEN = Colour((32, 190, 146), (0, 140, 102))
RED = Colour((240, 106, 32), (205, 80, 0))
PINK = Colour((222, 140, 186), (190, 90, 148))
GREY = Colour((186, 195, 212), (108, 118, 138))
AMBER = Colour((240, 170, 20), (204, 132, 0))
YELLOW = Colour((240, 228, 120), (236, 200, 60))

_SERIES = (
    Colour((170, 142, 250), (112, 72, 200)),
    Colour((186, 216, 96), (108, 140, 16)),
    Colour((214, 170, 140), (146, 92, 52)),
    Colour((160, 236, 236), (20, 132, 144)),
    Colour((244, 96, 132), (186, 24, 76)),
    Colour((240, 214, 250), (72, 44, 104)),
)


def series(number: int) -> Colour:
    """A colour for each of several types or tasks, which no role has."""
    return mix(_SERIES[number % len(_SERIES)], FLOOR, 0.45 * (number // len(_SERIES) % 2))


@lru_cache(maxsize=1024)
def mix(colour: Colour, other: Colour, share: float) -> Colour:
    def mixed(start: Rgb, end: Rgb) -> Rgb:
        red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
        return red, green, blue

    return Colour(*map(mixed, colour, other))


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
NOSE: Shape = ((1, 0), (-0.6, 0.9), (-0.6, -0.9))
_BARB: Shape = ((0.15, 0.62), (0.15, 0.17), (-1, 0.17))
ARROW: Shape = ((1, 0), *_BARB, *((x, -y) for x, y in _BARB[::-1]))
CROSS = turned(_spokes(*[1, 0.25] * 4), 0.707, 0.707)
DASH: Shape = ((-1, -0.16), (1, -0.16), (1, 0.16), (-1, 0.16))
FAN: Shape = ((-0.8, 0), *((x - 0.8, y) for x, y in arc(-0.09, 0.18, 1.8)))

# Shape tells roles apart as well as colour. None is an agent whose role is hidden.
TOKENS: dict[Role | None, tuple[Shape, Colour]] = {
    Role.LEARNER: (DIAMOND, BLUE),
    Role.TEAMMATE: (CIRCLE, GREEN),
    Role.ADVERSARY: (STAR, RED),
    None: (CIRCLE, GREY),
    Role.ABSENT: (RING, WALL),
}


def token(role: Role | None) -> tuple[Shape, Colour]:
    return TOKENS.get(role, (TRIANGLE, PINK))  # which is for a role of a world's own
