"""The choices that the command line offers. Nothing heavy is imported here."""

from enum import StrEnum
from pathlib import Path

from adhoclab.sim.errors import BadInputError, fold

PAGE_SIZE = (1280, 720)  # a larger picture is this one magnified
SMALLEST_SIZE, LARGEST_SIZE = (640, 360), (3840, 2160)
DEFAULT_SPEED = 5  # steps a second
FORMATS = {"gif": 1, "mp4": 6, "png": 1, "pdf": 1, "svg": 1}  # and their usual pictures to a step


class Overlay(StrEnum):
    CONES = "cones"
    ESTIMATES = "estimates"
    ROUTES = "routes"
    SEARCH = "search"
    FUTURES = "futures"
    TRAILS = "trails"
    FOG = "fog"


class Theme(StrEnum):
    DARK = "dark"
    LIGHT = "light"


DEFAULT_OVERLAYS = frozenset({Overlay.ROUTES, Overlay.SEARCH, Overlay.FOG})


def format_of(out: Path) -> str:
    if (kind := fold(out.suffix).removeprefix(".")) not in FORMATS:
        raise BadInputError(f"{out}: the name should end in .gif, .mp4, .png, .pdf or .svg")
    return kind
