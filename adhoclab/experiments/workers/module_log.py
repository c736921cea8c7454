"""The code that a worker has loaded, hashed as it is loaded."""

import os
import re
import sys
from collections import defaultdict
from functools import cache
from importlib import import_module
from importlib.machinery import ExtensionFileLoader, SourceFileLoader, SourcelessFileLoader
from importlib.metadata import version
from pathlib import Path
from types import CodeType
from zipimport import zipimporter

from adhoclab.experiments.jobs import Job
from adhoclab.experiments.sources import (
    MIXED,
    Key,
    Kind,
    Source,
    code_digest,
    find_module,
    path_digest,
    tree_digest,
)

PRODUCT = "adhoclab"
PLAYING_PARTS = ("agents", "experiments", "scenarios", "sim")
LIBRARIES = ("mesa", "networkx", "numba", "numpy", "scipy")  # ours, whose results may change

_STANDARD_FOLDERS = {Path(os.__file__).parent, Path(sys.base_prefix, "DLLs")}
_OTHER_LOADERS = ExtensionFileLoader | SourcelessFileLoader | zipimporter


class ModuleLog:
    """Combinations share a worker's imports, yet code that has only failed may still be mended.

    So a source counts once a combination that loaded it has played an episode, or once code that
    counts mentions its name, which covers an import that found it already loaded.
    """

    def __init__(self) -> None:
        self.preloaded = {name.partition(".")[0] for name in sys.modules} | {*LIBRARIES}
        self.named: set[str] = set()  # packages that settings name: a user's, even if installed
        self.checked = set(sys.modules)
        self.sources = {source.key: source for source in _product()}
        self.counted: set[Key] = set(self.sources)
        self.loaded: defaultdict[int, set[Key]] = defaultdict(set)  # by combination
        self.words: dict[Key, set[str]] = {}
        self.combination = 0

    def install(self) -> None:
        """Users' modules are compiled from the very bytes that are hashed, never from bytecode."""
        usual = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            if name.partition(".")[0] == PRODUCT and ("module", name) in self.sources:
                self._note(Source("module", name, code_digest(loader.get_data(loader.path))))
            elif self.kind_of(name, loader.path) == "module":
                code = loader.get_data(loader.path)
                self._note_module(name, loader.path, code)
                return loader.source_to_code(code, loader.path)
            return usual(loader, name)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]

    def begin(self, job: Job) -> None:
        self._scan()
        self.combination = job.combination
        self.named |= {re.split("[.:]", name)[0] for name in job.references.names}
        for name, definition in job.references.inline.items():
            self._note(Source("class", name, definition.digest), definition.pickled)

    def played(self, job: Job) -> list[Source]:
        """Everything that counts, now that the job has played an episode."""
        self._scan()
        self.counted |= self.loaded[job.combination]
        mentioned = _words(" ".join(job.references.names).encode())
        while waiting := self.sources.keys() - self.counted:
            mentioned = mentioned.union(*(self.words.get(key, ()) for key in self.counted))
            if not (found := {key for key in waiting if _last_word(key[1]) in mentioned}):
                break
            self.counted |= found
        return [source for key, source in self.sources.items() if key in self.counted]

    def _scan(self) -> None:
        """Note installed libraries, and users' modules that are compiled or in a zip file."""
        for name in sys.modules.keys() - self.checked:
            self.checked.add(name)
            spec = getattr(sys.modules[name], "__dict__", {}).get("__spec__")
            if not (spec and spec.has_location):
                continue
            kind, loader = self.kind_of(name, spec.origin), spec.loader
            parent = sys.modules.get(name.rpartition(".")[0])
            if kind == "library" and not getattr(parent, "__file__", None):
                self._note(_library(name, Path(spec.origin)))
            elif kind == "module" and isinstance(loader, _OTHER_LOADERS):
                self._note_module(name, spec.origin, loader.get_data(spec.origin))

    def kind_of(self, name: str, path: str) -> Kind | None:
        """A user's module, part of an installed library, or part of Python or of what we need."""
        package, folders = name.partition(".")[0], Path(path).absolute().parents
        if package in self.preloaded:
            return None
        if any(map(_holds_libraries, folders)):
            return "module" if package in self.named else "library"
        return "module" if _STANDARD_FOLDERS.isdisjoint(folders) else None

    def _note_module(self, name: str, path: str, code: bytes) -> None:
        file = Path(path).absolute()
        place = str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file)
        if (spec := find_module(name)) and spec.origin == path:
            self._note(Source("module", name, code_digest(code), place), code)
        else:  # loaded by its path, under a name that other files may have
            self._note(Source("file", place, path_digest(path)), code)

    def _note(self, source: Source, code: bytes = b"") -> None:
        if self.sources.setdefault(source.key, source).digest != source.digest:
            self.sources[source.key] = source._replace(digest=MIXED)
        self.loaded[self.combination].add(source.key)
        if source.key not in self.words:
            self.words[source.key] = _words(code)


def _product() -> list[Source]:
    """Every module that may play, loaded or not, and the libraries that they play with."""
    sources = [Source("library", name, version(name)) for name in LIBRARIES]
    files = {PRODUCT: Path(str(sys.modules[PRODUCT].__file__))}
    for package in (f"{PRODUCT}.{part}" for part in PLAYING_PARTS):
        root = Path(import_module(package).__path__[0])
        for file in root.rglob("*.py"):
            name = ".".join([package, *file.relative_to(root).with_suffix("").parts])
            files[name.removesuffix(".__init__")] = file
    return sources + [
        Source("module", name, code_digest(file.read_bytes()))
        for name, file in files.items()
        if file.is_file()  # an editor's lock is a link to nowhere
    ]


def _library(name: str, file: Path) -> Source:
    files = file.parent.rglob("*.py") if file.stem == "__init__" else [file]
    return Source("library", name, tree_digest(file.parent, files))


@cache
def _holds_libraries(folder: Path) -> bool:
    installed = folder.name in ("site-packages", "dist-packages")
    return installed or (os.fspath(folder) in sys.path and any(folder.glob("*.dist-info")))


def _words(code: bytes) -> set[str]:
    return set(re.findall(r"\w+", code.decode(errors="replace")))


def _last_word(name: str) -> str:
    return re.split(r"\W", name.removesuffix(".py"))[-1]
