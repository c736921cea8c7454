"""On whose behalf a file is being opened, as the call stack tells it."""

import sys
from collections.abc import Iterator
from traceback import walk_stack
from types import FrameType
from typing import NamedTuple

# These open only code and what is made from it, which the module log follows.
_HOUSEKEEPERS = (
    "adhoclab.experiments.sources.",
    "adhoclab.experiments.workers.module_log.",
    "adhoclab.sim.cache.",
    "importlib.metadata.",
    "inspect.",
    "numba.",
    "traceback.",
    "warnings.",
    "zipimport.",
)


class Module(NamedTuple):
    name: str
    path: str


def is_housekeeping() -> bool:
    return any(
        f"{_module_name(frame)}.".startswith(_HOUSEKEEPERS)
        or frame.f_code.co_qualname == "FileFinder._fill_cache"  # an import lists folders
        for frame in _frames()
    )


def module_being_imported() -> Module | None:
    """The innermost one whose top level is running."""
    for frame in _frames():
        name = _module_name(frame)
        if frame.f_code.co_name == "<module>" and name in sys.modules and name != "__main__":
            return Module(name, frame.f_code.co_filename)
    return None


def _frames() -> Iterator[FrameType]:
    return (frame for frame, _ in walk_stack(sys._getframe(1)))


def _module_name(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))
