"""The files that a batch leaves beside its store. Each appears whole, or not at all."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from adhoclab.experiments.jobs import StoppedError
from adhoclab.experiments.results import Results
from adhoclab.experiments.store import EPISODES, FIGURES, REPORT
from adhoclab.viz.report.page import Section, render

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_episodes(results: Results) -> None:
    numbers = range(len(results.labels))
    fields = {field: None for n in numbers for record in results.records(n) for field in record}
    columns = [*results.labels[0], *(fields or ["seed"]), "version"]
    with (
        _replacing(results.folder / EPISODES) as path,
        path.open("w", encoding="utf-8", newline="") as file,
    ):
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        for number, labels in enumerate(results.labels):
            shared = {key: _as_text(value) for key, value in labels.items()}
            shared["version"] = results.version
            writer.writerows(record | shared for record in results.records(number))


def write_figures(folder: Path, section: Section) -> None:
    for picture in section.pictures:
        for suffix, content in picture.files.items():
            with _replacing(folder / FIGURES / f"{picture.name}.{suffix}") as path:
                path.write_bytes(content)


def write_report(folder: Path, title: str, sections: Sequence[Section]) -> None:
    with _replacing(folder / REPORT) as path:
        path.write_text(render(title, sections), encoding="utf-8")


def _as_text(value: Any) -> Any:
    """A spreadsheet would run a label that looks like a formula."""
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
