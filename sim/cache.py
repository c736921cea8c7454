"""The disk cache of compiled code. Nothing in it can change a result or stop a run.

Each specialisation of a function is one file, named after all that went into it and sealed with
a checksum. There is no index for processes to race over, a file that fails its check is compiled
again, and a write that fails is let go. Only adhoclab's own code is kept.
"""

import hashlib
import itertools
import os
import pickle
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.bytecode import FunctionIdentity
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from platformdirs import user_cache_path

_FOLDERS = ("sim", "agents")  # all that our compiled code can draw on
_OURS = tuple(f"adhoclab.{folder}." for folder in _FOLDERS)
_SEAL_BYTES = hashlib.sha256().digest_size


def source_hash(package: Path = Path(__file__).parent.parent) -> str:
    """Numba's own cache misses an edit to a callee or constant in another file."""
    paths = sorted(path for folder in _FOLDERS for path in (package / folder).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]


_LOADED = source_hash()


def is_ours(thing: type | Callable[..., Any]) -> bool:
    return thing.__module__.startswith(_OURS)


class DiskCache(NullCache):
    """Takes the place of Numba's cache for one function."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        if not (path := self._path(signature, context.codegen())):
            return None
        try:
            content = path.read_bytes()
        except OSError:
            return None
        payload = content[_SEAL_BYTES:]
        if content[:_SEAL_BYTES] != _seal(path, payload):
            return None
        return CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, result: Any) -> None:
        path = self._path(signature, result.codegen)
        if not path or result.library.has_dynamic_globals:
            return
        payload = dumps(result._reduce())
        draft = path.with_suffix(f".{secrets.token_hex(8)}")
        with suppress(OSError):
            if source_hash() == _LOADED:  # or else a module may have been imported since the edit
                path.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(_seal(path, payload) + payload)
                draft.replace(path)
        with suppress(OSError):
            draft.unlink()

    def _path(self, signature: Any, codegen: Any) -> Path | None:
        """Where a specialisation is kept, or None if any of its code is a user's."""
        arguments = getattr(signature, "args", signature)
        code: list[Any] = [self.function, *_classes_in(arguments)]
        if not all(map(is_ours, code)):
            return None
        names = [(each.__module__, each.__qualname__) for each in code]
        recipe = repr((_LOADED, names, list(map(str, arguments)), codegen.magic_tuple(), _tools()))
        key = hashlib.sha256(recipe.encode()).hexdigest()[:32]
        root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("adhoclab"))
        return root / _LOADED / f"{self.function.__name__}-{key}.code"


def _seal(path: Path, payload: bytes) -> bytes:
    """It covers the name too, so that one file cannot stand in for another."""
    return hashlib.sha256(path.name.encode() + payload).digest()


def _classes_in(kinds: Any) -> Iterator[type]:
    """The NamedTuples among some of Numba's types. Their methods are compiled in."""
    for kind in kinds:
        if isinstance(kind, numba.types.BaseNamedTuple):
            yield kind.instance_class
        if isinstance(kind, numba.types.BaseTuple):
            yield from _classes_in(kind)


def _tools() -> list[Any]:
    settings = {name: value for name, value in os.environ.items() if name.startswith("NUMBA_")}
    settings.pop("NUMBA_CACHE_DIR", None)
    settings.pop("NUMBA_NUM_THREADS", None)
    libraries = [library.__version__ for library in (llvmlite, numba, np)]
    return [sys.version, libraries, sorted(settings.items())]


def _renumber_symbols() -> None:
    """Numba tells symbols apart by a count from 1, so two processes' code could share a name."""
    FunctionIdentity._unique_ids = itertools.count(secrets.randbits(60))


_renumber_symbols()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renumber_symbols)
