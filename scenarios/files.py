"""Finding and reading the TOML files that users write, and the bundled ones."""

import os
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from adhoclab.sim.errors import BadInputError, fold, unknown

MAX_FILE_BYTES = 5_000_000
SCENARIOS = Path(__file__).parent / "bundled"
EXPERIMENTS = Path(__file__).parent / "experiments"


def bundled(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.rglob("*.toml"))}


def locate(source: str | os.PathLike[str], folder: Path, kind: str) -> Path:
    """The file that a bundled name or a path stands for."""
    names, path = bundled(folder), Path(source)
    if isinstance(source, str) and fold(source) in names:
        return names[fold(source)]
    if os.path.lexists(path):
        return path
    if kind == "scenario" and ":" in path.name:
        raise BadInputError(f'{source} is a class; a scenario names it as world = "{source}"')
    if path.suffix or len(path.parts) > 1:
        raise BadInputError(f"{path}: no such file")
    raise unknown(kind, str(source), names)


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInputError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None
    if len(text) > MAX_FILE_BYTES:
        raise BadInputError(f"{path}: the file is over the limit of {MAX_FILE_BYTES:,} characters")
    return text


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        problem = f"{error}{_culprit(text, str(error))}"
        raise BadInputError(f"{path}: this is not valid TOML: {problem}") from None


def _culprit(text: str, message: str) -> str:
    """The line that a parser's message points to, and any look-alike character at that place."""
    if not (place := re.search(r"at line (\d+), column (\d+)", message)):
        return ""
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2])
    symbol = line[column - 1 : column]
    named = "" if symbol.isascii() else f", at a {unicodedata.name(symbol, 'control code').lower()}"
    return f"{named}, in {line.strip()[:80]!r}"
