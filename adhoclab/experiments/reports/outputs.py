"""The files that are made from a store. Each appears whole, or not at all."""

import csv
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import sha256
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import Any

from adhoclab.experiments.jobs import StoppedError
from adhoclab.experiments.results import Results
from adhoclab.experiments.sources import path_digest
from adhoclab.experiments.store import EPISODES, REPORT
from adhoclab.viz.report.page import Section, render
from adhoclab.viz.report.tables import as_latex

REPRODUCED = "The papers, reproduced"
WRITTEN = ".written.json"  # the name and digest of each file that the last report left

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_episodes(results: Results) -> None:
    """As in RFC 4180, whose line ending makes the writer quote a text with either half of it."""
    numbers = range(len(results.labels))
    fields = {field: None for n in numbers for record in results.records(n) for field in record}
    columns = [*results.labels[0], *(fields or ["seed"]), "version"]
    with (
        _replacing(results.folder / EPISODES) as path,
        path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(map(_as_text, columns))
        for number, labels in enumerate(results.labels):
            for record in results.records(number):
                row = record | labels | {"version": results.version}
                writer.writerow([_as_text(row.get(column)) for column in columns])


def write_section(folder: Path, section: Section, *, owns_page: bool = True) -> Path:
    """One experiment's figures, tables and page."""
    files = {
        f"figures/{picture.name}.{suffix}": content
        for picture in section.pictures
        for suffix, content in picture.files.items()
    }
    files |= {f"tables/{it.name}.tex": _encoded(as_latex(it)) for it in section.tables if it.name}
    return write_page(folder, section.title, [section], files, owns_page=owns_page)


def write_page(
    folder: Path,
    title: str,
    sections: Sequence[Section],
    files: Mapping[str, bytes],
    *,
    owns_page: bool = True,
) -> Path:
    """Replace the last report's files. Any that is not as we wrote it is the user's, and stays.

    With `owns_page`, the page is replaced whatever it holds.
    """
    before = _read_written(folder)
    ours = {name for name, digest in before if path_digest(str(folder / name)) == digest}
    ours |= {REPORT} if owns_page else set()
    wanted = {**files, REPORT: _encoded(render(title, sections))}
    placed: dict[str, bytes] = {}
    for name, content in wanted.items():
        path, digest = PurePosixPath(name), sha256(content).hexdigest()
        for free in chain([name], (str(path.with_stem(f"{path.stem}_{n}")) for n in count(2))):
            place = folder / free
            if free in ours or not os.path.lexists(place) or path_digest(str(place)) == digest:
                placed[free] = content
                break
    after = {(name, sha256(content).hexdigest()) for name, content in placed.items()}
    _write(folder / WRITTEN, json.dumps(sorted(before | after)).encode())  # in case it is killed
    for name, content in placed.items():
        _write(folder / name, content)
    for name in ours.difference(placed):
        if (folder / name).resolve().is_relative_to(folder.resolve()):  # it may come from anyone
            (folder / name).unlink()
    _write(folder / WRITTEN, json.dumps(sorted(after)).encode())
    return folder / list(placed)[-1]


def _read_written(folder: Path) -> set[tuple[str, str]]:
    try:
        pairs = json.loads((folder / WRITTEN).read_bytes())
        return {(str(name), str(digest)) for name, digest in pairs if len(digest) == 64}
    except (OSError, ValueError, TypeError):
        return set()  # then every file is taken for the user's


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _as_text(value: Any) -> Any:
    """A spreadsheet would run a text that looks like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def _write(path: Path, content: bytes) -> None:
    with _replacing(path) as draft:
        draft.write_bytes(content)


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".{path.name}.draft")
    try:
        path.parent.mkdir(exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise StoppedError(f"{path}: {error.strerror}") from None
