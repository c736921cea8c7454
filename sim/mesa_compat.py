"""Mesa, imported without side effects, and where its versions differ. Import it from here."""

import inspect
import multiprocessing
from typing import Any

_start_method = multiprocessing.get_start_method(allow_none=True)
import mesa  # noqa: E402

# Importing Mesa 3.3 forces `spawn`, under which a script with no main guard respawns for ever.
multiprocessing.set_start_method(_start_method, force=True)

__all__ = ["in_batch_run", "mesa", "release"]


def in_batch_run() -> bool:
    """Whether `mesa.batch_run` is among the callers. It tells a model in no other way."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__") != mesa.batch_run.__module__:
        frame = frame.f_back
    return frame is not None


def release(model: Any) -> None:
    """Mesa 3.3 numbers agents in a global table, which would keep every model alive."""
    getattr(mesa.Agent, "_ids", {}).pop(model, None)
