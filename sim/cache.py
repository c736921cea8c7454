"""Where compiled code is kept, under a hash of all that went into it."""

import hashlib
import os
import pickle
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from platformdirs import user_cache_path

_LIBRARIES = {"adhoclab", "collections", "numba", "numpy"}  # these are covered by their versions


@cache
def cache_folder() -> Path | None:
    """A writable folder named after every source that compiled code can draw on, or None.

    Numba's own cache misses an edit to a callee or constant in another file, and runs the old code.
    """
    package = Path(__file__).parent.parent
    paths = sorted(path for part in ("sim", "agents") for path in (package / part).rglob("*.py"))
    sources = b"".join(path.read_bytes() for path in paths)
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("adhoclab"))
    folder = root / hashlib.sha256(sources).hexdigest()[:16]
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None


@cache
def version_of(classes: tuple[type, ...]) -> str:
    """A hash of the code of some classes as they were loaded, and of all that the code reads.

    It is empty if they are all adhoclab's own.
    """
    if all(kind.__module__.startswith("adhoclab.") for kind in classes):
        return ""
    digest, seen = hashlib.sha256(), set()
    waiting: list[Any] = list(classes)
    while waiting:
        value = getattr(part := waiting.pop(), "py_func", part)
        if isinstance(value, FunctionType | type | ModuleType):
            if value in seen:
                continue
            seen.add(value)
        plain, parts = _anatomy(value)
        digest.update(pickle.dumps(plain))
        waiting += parts
    return digest.hexdigest()[:16]


def _anatomy(value: Any) -> tuple[Any, list[Any]]:
    """What a value is in itself, and the values that it refers to."""
    if isinstance(value, CodeType):
        return (value.co_code, value.co_names), list(value.co_consts)
    if isinstance(value, type):
        methods = [member for member in vars(value).values() if isinstance(member, FunctionType)]
        return (value.__module__, value.__qualname__, getattr(value, "_fields", ())), methods
    if isinstance(value, FunctionType):
        if value.__module__ is None or value.__module__.partition(".")[0] in _LIBRARIES:
            return value.__qualname__, []
        names, scopes, parts = value.__code__.co_names, [value.__globals__], []
        for scope in scopes:  # which grows, to follow `module.name`
            for part in (scope[name] for name in names if name in scope):
                if not isinstance(part, ModuleType):
                    parts.append(part)
                elif all(vars(part) is not known for known in scopes):
                    scopes.append(vars(part))
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return value.__qualname__, [value.__code__, value.__defaults__, *cells, *parts]
    return getattr(value, "__name__", value), []
