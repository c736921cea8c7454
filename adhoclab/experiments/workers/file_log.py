"""The files that a worker's episodes read, and those that their settings name."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from adhoclab.experiments.jobs import Job
from adhoclab.experiments.sources import (
    ABSENT,
    MIXED,
    OUTPUT,
    Key,
    Source,
    folder_files,
    is_path_like,
    listing_digest,
    listing_of,
    path_digest,
)
from adhoclab.experiments.workers.callers import is_housekeeping, module_being_imported
from adhoclab.experiments.workers.module_log import ModuleLog
from adhoclab.experiments.workers.stopwatch import Stopwatch

_EVENTS = {"open", "os.listdir", "os.scandir", "os.mkdir", "os.remove", "os.rename"}
_SYSTEM_FOLDERS = {Path("/etc"), Path("/proc"), Path("/sys")}  # they describe the machine
_NO_DESCRIPTOR = -1  # in an event, where a path does not start from an open folder


class FileLog:
    """An audit hook sees what Python opens. Each input is hashed before and after it is used.

    What a combination reads counts once it has played an episode, so a file that has only caused
    failures may be mended. What a module reads as it is imported also counts when the module does.
    """

    def __init__(self, modules: ModuleLog, watch: Stopwatch) -> None:
        self.modules, self.watch = modules, watch
        self.home = Path.cwd()
        self.is_hooked = False
        self.combination = 0
        self.digests: dict[Key, str] = {}
        self.keys_at: defaultdict[Path, set[Key]] = defaultdict(set)  # a path has many spellings
        self.read_in: defaultdict[int, set[Key]] = defaultdict(set)  # by combination
        self.read_on_import: defaultdict[str, set[Key]] = defaultdict(set)  # by module
        self.unchecked: set[Key] = set()  # read since the last reply
        self.contents: dict[Key, list[Key]] = {}  # of each named folder, when it was first seen
        self.listed: set[Path] = set()
        self.made: set[Path] = set()  # folders, in which everything is the episodes' own
        self.editable: set[Path] = set()  # opened for both reading and writing
        self.written: set[Path] = set()  # with the folders and listings that hold them
        self.unreported: set[Path] = set()  # written since the last reply

    def begin(self, job: Job) -> None:
        self.combination = job.combination
        # The hook slows Python a little, and built-in classes read no files.
        if (job.references.names or job.references.paths) and not self.is_hooked:
            sys.addaudithook(self._audit)
            self.is_hooked = True
        for key in _named(job):
            if key not in self.contents:
                self.contents[key] = [self._key(file) for file in folder_files(self._path(key))]
                self._check(self.contents[key])
        self._check(_named(job))

    def played(self, job: Job, modules: Iterable[Source]) -> list[Source]:
        """Every input that counts, now that the job has played an episode with these modules."""
        named = _named(job)
        for key in _named(job):
            if self.digests[key] == OUTPUT:  # a folder's other files are still inputs
                named += self.contents[key]
        self._check([*named, *self.unchecked])
        self.unchecked = set()
        keys = {key for key in named if self.digests[key] != ABSENT or is_path_like(key[1])}
        keys |= self.read_in[job.combination]
        for module in modules:
            keys |= self.read_on_import[module.name]
        return [Source(*key, self.digests[key]) for key in keys]

    def outputs(self) -> list[Source]:
        """Also those that only this worker writes, since another may have read them."""
        keys = {key for key, digest in self.digests.items() if digest == OUTPUT}
        for path in filter(os.path.exists, self.unreported):
            keys |= {self._key(path), self._listing_key(path)}
        self.unreported = set()
        return [Source(*key, OUTPUT) for key in keys]

    def _check(self, keys: Iterable[Key]) -> None:
        for key in keys:
            path = self._path(key)
            self.keys_at[path].add(key)
            if path in self.written or self.digests.get(key) == OUTPUT:
                self.digests[key] = OUTPUT
                continue
            digest = listing_digest(path) if key[0] == "listing" else path_digest(str(path))
            if self.digests.setdefault(key, digest) != digest:
                self.digests[key] = OUTPUT if path in self.editable else MIXED

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or isinstance(arguments[0], int) or is_housekeeping():
            return
        path = _absolute(arguments[0] or os.curdir)
        if event == "open":
            self._opened(path, flags=arguments[2])
        elif event in ("os.listdir", "os.scandir"):
            self.listed.add(path)
        elif event == "os.mkdir" and not os.path.exists(path):
            self.made.add(path)
        elif event == "os.remove" and arguments[1] == _NO_DESCRIPTOR:
            self._wrote(path)
        elif event == "os.rename":
            self._wrote(path)
            self._wrote(_absolute(arguments[1]))

    def _opened(self, path: Path, flags: int) -> None:
        if flags & (os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND):
            self._wrote(path)
            return
        if flags & os.O_RDWR:  # as numpy.memmap opens a file that it may never change
            self.editable.add(path)
        is_own = path in self.written or not self.made.isdisjoint(path.parents)
        if not is_own and _SYSTEM_FOLDERS.isdisjoint(path.parents) and not os.path.isdir(path):
            self._read(path)

    def _wrote(self, path: Path) -> None:
        self.unreported.add(path)
        places = [path, *path.parents]
        for place in [*places, *map(listing_of, places)]:
            self.written.add(place)
            self.digests |= dict.fromkeys(self.keys_at.get(place, ()), OUTPUT)

    def _read(self, path: Path) -> None:
        module = module_being_imported()
        if module and self.modules.kind_of(*module) != "module":  # a library's settings and caches
            return
        # Code that looked through a folder might have chosen another file, had there been one.
        places = (place for place in (path, *path.parents) if not self.home.is_relative_to(place))
        chosen = [place for place in places if place.parent in self.listed]
        keys = {self._key(path), *map(self._listing_key, chosen)}
        with self.watch.paused():
            self._check(keys)
        self.unchecked |= keys
        self.read_in[self.combination] |= keys
        if module:
            self.read_on_import[module.name] |= keys

    def _key(self, path: Path) -> Key:
        """From the batch's folder where possible, so that a project can move."""
        is_inside = path.is_relative_to(self.home)
        return "file", (path.relative_to(self.home) if is_inside else path).as_posix()

    def _listing_key(self, path: Path) -> Key:
        return "listing", self._key(listing_of(path))[1]

    def _path(self, key: Key) -> Path:
        return _absolute(self.home / os.path.expanduser(key[1]))


def _named(job: Job) -> list[Key]:
    """Any text in the options may be a path. One that names no file is taken for a mere word."""
    return [("file", text) for text in job.references.paths]


def _absolute(path: Any) -> Path:
    return Path(os.path.abspath(os.fsdecode(path)))
