"""The choices that the command line offers. Nothing heavy is imported here."""

from enum import StrEnum
from pathlib import Path

from adhoclab.sim.errors import BadInputError, fold

DEFAULT_SPEED = 5  # steps a second
FORMATS = {"gif": 1, "mp4": 6, "png": 1}  # with their usual number of pictures to a step


class Overlay(StrEnum):
    CONES = "cones"
    ESTIMATES = "estimates"
    ROUTES = "routes"
    SEARCH = "search"
    FOG = "fog"


DEFAULT_OVERLAYS = frozenset(Overlay) - {Overlay.CONES, Overlay.ESTIMATES}


def format_of(out: Path) -> str:
    if (kind := fold(out.suffix).removeprefix(".")) not in FORMATS:
        raise BadInputError(f"{out}: the name should end in .gif, .mp4 or .png")
    return kind
