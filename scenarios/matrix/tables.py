"""Payoff tables as people write them: lists in the scenario, or a spreadsheet's CSV."""

import csv
import io
import re
import reprlib
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from adhoclab.scenarios.files import read_text
from adhoclab.sim.errors import BadInputError, fold, unknown
from adhoclab.sim.matrix.setup import PayoffTable

MAX_PAYOFF = 1e12

_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}")

Rows = list[list[str]]


def checked_table(rows: Any, actions: Sequence[str], replies: Sequence[str]) -> PayoffTable:
    """A row for each action, of a finite number for each reply."""
    if not isinstance(rows, tuple | list):
        raise BadInputError("payoffs should be a list of rows, or the name of a CSV file")
    if len(rows) != len(actions):
        raise BadInputError(f"{len(rows)} rows of payoffs for {len(actions)} actions")
    for number, (action, row) in enumerate(zip(actions, rows, strict=True), 1):
        where = f"row {number} ({action})"
        if not isinstance(row, tuple | list):
            raise BadInputError(f"{where} should be a list of numbers, not {reprlib.repr(row)}")
        if len(row) != len(replies):
            raise BadInputError(
                f"{where} has {len(row)} payoffs; it needs {len(replies)}, one for each reply"
            )
        for reply, payoff in zip(replies, row, strict=True):
            if type(payoff) not in (int, float) or not abs(payoff) <= MAX_PAYOFF:
                raise BadInputError(
                    f"{where}, column {reply!r}: {reprlib.repr(payoff)} should be a finite "
                    f"number such as -1234.5, within ±{MAX_PAYOFF:g}"
                )
    return tuple(tuple(map(float, row)) for row in rows)


def read_table(path: Path, actions: Sequence[str], replies: Sequence[str]) -> PayoffTable:
    """A CSV of payoffs. Where it names its rows or columns, they may come in any order."""
    text = read_text(path)
    try:
        rows, delimiter = _cells(text)
        rows = _in_order(rows, actions, replies)
        payoffs = [[_payoff(cell, delimiter) for cell in row] for row in rows]
        return checked_table(payoffs, actions, replies)
    except (BadInputError, csv.Error) as error:
        raise BadInputError(f"{path}: {error}") from None


def _cells(text: str) -> tuple[Rows, str]:
    """The cells of the table proper, without titles above it or empty margins around it."""
    last_line = text.rstrip().rpartition("\n")[2]
    bare = re.sub(r'"[^"]*"', "", last_line)
    delimiter = next((mark for mark in ";\t|" if mark in bare), ",")
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = [row for cells in reader if any(row := [cell.strip() for cell in cells])]
    for row in rows:
        while not row[-1]:
            row.pop()
    top = next((number for number, row in enumerate(rows) if not _is_title(row)), len(rows))
    rows = rows[top:]
    margin = min((row.index(next(filter(None, row))) for row in rows), default=0)
    return [row[margin:] for row in rows], delimiter


def _is_title(row: list[str]) -> bool:
    return not any(row[:-1]) and _is_word(row[-1])


def _is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not _NUMBER.fullmatch(cell.replace("−", "-"))


def _in_order(rows: Rows, actions: Sequence[str], replies: Sequence[str]) -> Rows:
    """The cells that hold payoffs, in the order of the game's actions and replies."""
    columns = None
    if rows:
        heads = rows[0][-len(replies) :]
        if all(map(_is_word, heads)) or (len(rows) > len(actions) and _same(heads, replies)):
            columns, rows = _places(heads, replies, "column"), rows[1:]
    labels = [row[0] for row in rows]
    wide = all(len(row) > len(replies) for row in rows)
    if rows and (all(map(_is_word, labels)) or (wide and _same(labels, actions))):
        rows = [rows[place][1:] for place in _places(labels, actions, "row")]
    return [
        [row[place] for place in columns] if columns and len(row) == len(columns) else row
        for row in rows
    ]


def _same(written: Sequence[str], names: Sequence[str]) -> bool:
    return sorted(map(name_key, written)) == sorted(map(name_key, names))


def _places(written: Sequence[str], names: Sequence[str], kind: str) -> list[int]:
    """Where each name is written."""
    known = set(map(name_key, names))
    places: dict[str, int] = {}
    for place, label in enumerate(written):
        if name_key(label) not in known:
            raise unknown(kind, label, names)
        if places.setdefault(name_key(label), place) != place:
            raise BadInputError(f"the {kind} {label!r} is there twice")
    if missing := [name for name in names if name_key(name) not in places]:
        raise BadInputError(f"the {kind} {missing[0]!r} is missing")
    return [places[name_key(name)] for name in names]


def name_key(name: str) -> str:
    """What two spellings of a name have in common."""
    return " ".join(unicodedata.normalize("NFC", fold(name)).split())


def _payoff(cell: str, delimiter: str) -> float | str:
    """The number in a cell, or the cell as it is. Semicolons go with decimal commas."""
    plain = cell.replace("−", "-")
    if delimiter == ";":
        if _THOUSANDS.fullmatch(cell):
            raise BadInputError(
                f"{cell!r} may be a decimal or have a thousands separator; "
                "add a last 0 to a decimal, or take the separator out"
            )
        plain = plain.replace(",", ".")
    return float(plain) if _NUMBER.fullmatch(plain) else cell
