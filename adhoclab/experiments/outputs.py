"""The files that a batch leaves beside its store. Each appears whole, or not at all."""

import csv
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from itertools import chain, count
from pathlib import Path
from typing import Any

from adhoclab.experiments.jobs import StoppedError
from adhoclab.experiments.report import section_of
from adhoclab.experiments.results import Results
from adhoclab.experiments.sources import path_digest
from adhoclab.experiments.store import EPISODES, FIGURES, REPORT, Store
from adhoclab.viz.report.page import Section, render

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_all(store: Store, results: Results) -> Section:
    _write_episodes(results)
    section = section_of(store.sweep, results)
    _write_figures(store, section)
    write_report(results.folder, store.sweep.name, [section])
    return section


def write_report(folder: Path, title: str, sections: Sequence[Section]) -> None:
    with _replacing(folder / REPORT) as path:
        path.write_text(render(title, sections), encoding="utf-8", errors="backslashreplace")


def _write_episodes(results: Results) -> None:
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


def _write_figures(store: Store, section: Section) -> None:
    """Replace the figures of the last report. A file that is not as we wrote it is the user's."""
    folder, written = store.folder / FIGURES, store.figures()
    ours = {name for name, digest in written if path_digest(str(folder / name)) == digest}
    files: dict[str, bytes] = {}
    for picture in section.pictures:
        for suffix, content in picture.files.items():
            stems = chain([picture.name], (f"{picture.name}_{number}" for number in count(2)))
            names = (f"{stem}.{suffix}" for stem in stems)
            files[next(n for n in names if n in ours or not os.path.lexists(folder / n))] = content
    figures = {(name, sha256(content).hexdigest()) for name, content in files.items()}
    store.set_figures(written | figures)  # first, so that a batch killed here knows its own files
    for name, content in files.items():
        with _replacing(folder / name) as path:
            path.write_bytes(content)
    for name in ours.difference(files):
        if Path(name).name == name:  # a store may come from anyone
            (folder / name).unlink()
    store.set_figures(figures)


def _as_text(value: Any) -> Any:
    """A spreadsheet would run a text that looks like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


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
