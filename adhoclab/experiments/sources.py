"""Users' own code, which decides results as much as the settings do."""

import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def digests(settings: dict[str, Any]) -> dict[str, str]:
    """A hash of the file of each `module:Class` in the settings. Rehearsing has imported them."""
    found = {}
    for text in _texts({**settings, "description": None}):
        module, _, name = text.partition(":")
        file = getattr(sys.modules.get(module), "__file__", None)
        if name.isidentifier() and file and Path(file).is_file():
            found[module] = hashlib.sha256(Path(file).read_bytes()).hexdigest()
    return found


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
