"""The code and files that decide episodes as much as the settings do, and their digests."""

import hashlib
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.machinery import ModuleSpec
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

from adhoclab.experiments import inline

RESULTS = "results.sqlite"
MAX_FOLDER_FILES = 1000  # a folder with more is a place, such as /tmp, and not a checkpoint

# In place of a digest.
ABSENT = "absent"
MIXED = "mixed"  # one worker has seen two versions
OUTPUT = "output"  # episodes write to it, so it does not decide them

Kind = Literal["module", "class", "file", "listing", "library"]
Key = tuple[Kind, str]

_CLASS_NAME = re.compile(r"\w+(\.\w+)*:\w+")
_PATH = re.compile(r".*([/\\].*|\.[A-Za-z]\w*)")


class Source(NamedTuple):
    kind: Kind
    name: str
    digest: str
    path: str = ""  # where a user's module was found

    @property
    def key(self) -> Key:
        return self.kind, self.name

    def __str__(self) -> str:
        return f"the {self.kind} {self.name}"


class References(NamedTuple):
    """What a scenario's settings name outside themselves."""

    names: tuple[str, ...]  # module:Name
    paths: tuple[str, ...]  # texts that may name a file or a folder
    inline: dict[str, inline.Definition]  # the names that a worker cannot import


def references(settings: dict[str, Any], known: dict[str, inline.Definition]) -> References:
    """`known` keeps the inline definitions from one call to the next."""
    texts = list(texts_in(settings))
    names = tuple(dict.fromkeys(text for text, _ in texts if _CLASS_NAME.fullmatch(text)))
    paths = tuple(dict.fromkeys(text for text, free in texts if free or is_path_like(text)))
    for name in set(names).difference(known):
        module, _, attribute = name.partition(":")
        exists = hasattr(sys.modules.get(module), attribute)
        if exists and (module == "__main__" or find_module(module) is None):
            known[name] = inline.define(name)
    return References(names, paths, {name: known[name] for name in names if name in known})


def is_path_like(text: str) -> bool:
    return bool(_PATH.fullmatch(text))


def texts_in(settings: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    """Each text but the description, and whether it is inside a table of free options."""
    return _texts({**settings, "description": None})


def _texts(value: Any, free: bool = False) -> Iterator[tuple[str, bool]]:
    if isinstance(value, str):
        yield value, free
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(inner, free or key == "options")


def first_outdated(sources: Iterable[Source]) -> Source | None:
    """A module or file of which this machine has another version. Nothing is imported."""
    for source in sorted(sources):
        if source.kind == "module":
            spec = find_module(source.name)
            path = Path((spec and spec.origin) or source.path)
            now = code_digest(path.read_bytes()) if os.path.isfile(path) else ABSENT
        elif source.kind == "file" and source.digest != OUTPUT:
            now = path_digest(source.name)
        elif source.kind == "listing" and source.digest != OUTPUT:
            now = listing_digest(Path(source.name))
        else:
            continue
        if now not in (ABSENT, source.digest):
            return source
    return None


def find_module(name: str) -> ModuleSpec | None:
    """Where a new process would find a module, looking in the current folder as well."""
    parent, here = name.rpartition(".")[0], os.getcwd()
    if parent:
        package = find_module(parent) if parent != "adhoclab" else sys.modules[parent].__spec__
        folders = package.submodule_search_locations if package else None
    else:
        folders = sys.path if here in sys.path else [here, *sys.path]
    for finder in sys.meta_path if folders else ():
        with suppress(KeyError):  # a namespace package inside one that is not imported
            if spec := finder.find_spec(name, folders):
                return spec
    return None


def code_digest(code: bytes) -> str:
    """Git may change line endings from one machine to another."""
    return hashlib.sha256(code.replace(b"\r\n", b"\n")).hexdigest()


def path_digest(text: str) -> str:
    """Of the contents of a file, or of the files in a folder. It is ABSENT for anything else."""
    path = Path(os.path.abspath(os.path.expanduser(text)))
    with suppress(OSError, ValueError):
        if path.is_file():
            return _file_digest(path)
        if files := folder_files(path):
            return tree_digest(path, files)
    return ABSENT


def folder_files(path: Path) -> list[Path]:
    """The files under an absolute path. A place such as the current folder has none."""
    with suppress(OSError, ValueError):
        if not Path.cwd().is_relative_to(path):
            files = list(islice(_files_in(path), MAX_FOLDER_FILES + 1))
            return files if len(files) <= MAX_FOLDER_FILES else []
    return []


def listing_of(path: Path) -> Path:
    """Stands for a file and its like in one folder: run/*.pt for run/best.pt."""
    return path.parent / f"*{path.suffix}"


def listing_digest(listing: Path) -> str:
    """Of the names that a listing stands for, which change when a newer checkpoint appears."""
    with suppress(OSError):
        alike = (path for path in listing.parent.iterdir() if path.suffix == listing.suffix)
        names = sorted(path.name for path in alike if not _is_left_out(path))
        return hashlib.sha256(ascii(names).encode()).hexdigest()
    return ABSENT


def tree_digest(root: Path, files: Iterable[Path]) -> str:
    listing = sorted((file.relative_to(root).as_posix(), _file_digest(file)) for file in files)
    return hashlib.sha256(ascii(listing).encode()).hexdigest()


def _files_in(root: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not _is_left_out(Path(folder, name))]
        if RESULTS in names:
            folders.clear()
        else:
            paths = (Path(folder, name) for name in names if not name.startswith("."))
            yield from filter(Path.is_file, paths)


def _is_left_out(path: Path) -> bool:
    """Hidden files, bytecode and batches' own folders decide no episode."""
    return path.name.startswith((".", "__pycache__")) or os.path.exists(path / RESULTS)


def _file_digest(path: Path) -> str:
    status = path.stat()
    return _hashed(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=10 * MAX_FOLDER_FILES)
def _hashed(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
