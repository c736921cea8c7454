"""The files that settings name, as a worker has found them."""

import os
import sys
from pathlib import Path
from typing import Any

from adhoclab.experiments.jobs import Job
from adhoclab.experiments.sources import ABSENT, MIXED, OUTPUT, Source, is_path_like, path_digest


class FileLog:
    """Hashes them before and after each job. An audit hook tells outputs from inputs."""

    def __init__(self) -> None:
        self.digests: dict[str, str] = {}  # by the text that names the file
        self.texts: dict[Path, set[str]] = {}  # by absolute path
        self.completions: dict[str, set[str]] = {}  # such as "model": "model.zip"

    def begin(self, job: Job) -> None:
        if job.references.paths and not self.texts:
            sys.addaudithook(self._audit)
        for text in job.references.paths:
            self._check(text)

    def played(self, job: Job) -> list[Source]:
        """The files that the job names. A word that names none is taken for a mere word."""
        named = job.references.paths
        texts = set(named).union(*(self.completions.get(text, ()) for text in named))
        found = (Source("file", text, self._check(text)) for text in texts)
        return [each for each in found if each.digest != ABSENT or is_path_like(each.name)]

    def outputs(self) -> list[Source]:
        return [Source("file", *item) for item in self.digests.items() if item[1] == OUTPUT]

    def _check(self, text: str) -> str:
        self.texts.setdefault(_absolute(text), set()).add(text)
        if self.digests.get(text) != OUTPUT:
            digest = path_digest(text)
            if self.digests.setdefault(text, digest) != digest:
                self.digests[text] = MIXED
        return self.digests[text]

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "os.rename":
            self._written(_absolute(arguments[1]))
        elif event == "open" and not isinstance(arguments[0], int):
            writing = arguments[2] & (os.O_WRONLY | os.O_RDWR)
            (self._written if writing else self._read)(_absolute(arguments[0]))

    def _written(self, path: Path) -> None:
        for place in (path, *path.parents):
            self.digests |= dict.fromkeys(self.texts.get(place, ()), OUTPUT)

    def _read(self, path: Path) -> None:
        """A loader may add the suffix that a setting leaves out."""
        for text in list(self.texts.get(path.parent / path.stem, ())) if path.suffix else ():
            if (whole := text + path.suffix) not in self.completions.setdefault(text, set()):
                self.completions[text].add(whole)
                self._check(whole)


def _absolute(path: Any) -> Path:
    return Path(os.path.abspath(os.path.expanduser(os.fsdecode(path))))
