"""How functions are compiled and cached.

Compiled code never allocates: Python makes the arrays and hands them in. That lets Numba's
reference counting be switched off, which would otherwise cost more than the rules themselves.
"""

import hashlib
import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import overload, register_jitable
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True}


def compiled(function: Function) -> Function:
    """Compile a function that Python calls, and keep the result on disk."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    if folder := _cache_folder():
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        dispatcher.enable_caching()
        numba.config.CACHE_DIR = usual
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """Compile a function into its compiled callers. From Python it runs as plain Python."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


@inlined
def natural(number: int) -> int:
    """A number known not to be negative, which spares each use as an index a test of its sign."""
    return int(number & 0x7FFFFFFF)


def operation(function: Function) -> Function:
    """Make `function(tables, ...)` compile to the method of that name on a NamedTuple."""

    @overload(function, jit_options=_OPTIONS, strict=False)
    def method_of(tables: Any, *_: Any) -> Any:
        return getattr(tables.instance_class, function.__name__)

    return function


def cpu_seconds() -> float:
    """A clock of this thread's CPU time that stands still while Numba compiles."""
    return time.thread_time() - _compiler.seconds


def on_first_compile(announce: Callable[[], None]) -> None:
    """Call `announce` once, if something turns out not to be in the cache."""
    event.register("numba:compile", _Announcer(announce))


class _CompilerClock(event.Listener):
    """Adds up the CPU time spent inside the compiler, whose lock is taken recursively."""

    seconds = 0.0
    depth = 0

    def on_start(self, _: event.Event) -> None:
        if self.depth == 0:
            self.started = time.thread_time()
        self.depth += 1

    def on_end(self, _: event.Event) -> None:
        self.depth -= 1
        if self.depth == 0:
            self.seconds += time.thread_time() - self.started


class _Announcer(event.Listener):
    def __init__(self, announce: Callable[[], None]) -> None:
        self.pending = [announce]

    def on_start(self, _: event.Event) -> None:
        if self.pending:
            self.pending.pop()()

    def on_end(self, _: event.Event) -> None:
        pass


_compiler = _CompilerClock()
event.register("numba:compiler_lock", _compiler)


@cache
def _cache_folder() -> Path | None:
    """A writable folder named after every compiled source, or None.

    Numba's own cache misses an edit to a callee in another file, and would run the old code.
    """
    package = Path(__file__).parent.parent
    paths = sorted(path for part in ("sim", "agents") for path in (package / part).rglob("*.py"))
    sources = b"".join(text for path in paths if b"sim.compiled" in (text := path.read_bytes()))
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("adhoclab"))
    folder = root / hashlib.sha256(sources).hexdigest()[:16]
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None
