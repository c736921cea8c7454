"""The SQLite file of a batch, and the lock on its folder."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from adhoclab import __version__
from adhoclab.experiments.jobs import Failed, Outcome, Played, StoppedError
from adhoclab.experiments.sources import digests
from adhoclab.experiments.sweep import Sweep, describe
from adhoclab.sim.errors import BadInputError

RESULTS, EPISODES, REPORT, FIGURES = "results.sqlite", "episodes.csv", "report.html", "figures"
APPLICATION_ID = int.from_bytes(b"ahlb")
FORMAT = 1
BUSY_SECONDS = 60  # a reader and the writer wait this long for each other

_TABLES = (
    "experiment (name TEXT, version TEXT, seed INTEGER, episodes INTEGER, baseline TEXT)",
    "combinations (combination INTEGER PRIMARY KEY, labels TEXT, settings TEXT)",
    """episodes (combination INTEGER, seed INTEGER, result TEXT, metrics TEXT, curves BLOB,
        seconds REAL, PRIMARY KEY (combination, seed))""",
    """failures (combination INTEGER, seed INTEGER, error TEXT, command TEXT,
        PRIMARY KEY (combination, seed))""",
    "sources (combination INTEGER, module TEXT, digest TEXT, PRIMARY KEY (combination, module))",
)
_NOT_OURS = {"SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR"}


@contextmanager
def locked(folder: Path, name: str) -> Iterator[None]:
    """Hold a folder. SQLite's lock is portable, and ends with its process however that ends."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(folder / name, timeout=0)
    except (OSError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", "it is not writable")
        raise BadInputError(f"{folder}: cannot use this as the output folder: {reason}") from None
    with closing(lock):
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            busy = error.sqlite_errorname == "SQLITE_BUSY"
            reason = "another batch is writing here" if busy else f"cannot lock it: {error}"
            raise BadInputError(f"{folder}: {reason}") from None
        yield


def refuse_to_overwrite(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        if (folder / name).exists():
            raise BadInputError(f"{folder}: it holds another {name}; choose a new folder")


@contextmanager
def connect(folder: Path, *, create: bool = False) -> Iterator[sqlite3.Connection]:
    path = folder / RESULTS
    if not create and not path.is_file():
        raise BadInputError(f"{folder}: there is no {RESULTS} here")
    try:
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as database:
            if not (create and _is_blank(database)):
                _check_format(database, path)
            yield database
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname in _NOT_OURS:
            raise BadInputError(f"{path}: this is damaged, or not a batch's: {error}") from None
        raise StoppedError(f"{path}: {error}") from None


class Store:
    """Writes a sweep's episodes, each lot in one transaction."""

    def __init__(self, database: sqlite3.Connection, sweep: Sweep, folder: Path) -> None:
        self.database, self.sweep = database, sweep
        with database:
            database.execute("BEGIN")
            if _is_blank(database):
                self._create()
            if difference := self._difference() or self._note_sources():
                raise BadInputError(
                    f"{folder}: it holds a different experiment ({difference}); choose a new folder"
                )
            database.execute(
                "UPDATE experiment SET name = ?, episodes = ?, baseline = ?",
                (sweep.name, len(sweep.seeds), json.dumps(sweep.experiment.baseline, default=str)),
            )

    def count(self) -> int:
        query = "SELECT count(*) FROM episodes WHERE seed < ?"
        return int(self.database.execute(query, (self.sweep.seeds.stop,)).fetchone()[0])

    def missing(self, combination: int, seeds: range) -> list[int]:
        query = "SELECT seed FROM episodes WHERE combination = ? AND seed >= ? AND seed < ?"
        rows = self.database.execute(query, (combination, seeds.start, seeds.stop))
        return sorted(set(seeds).difference(seed for (seed,) in rows))

    def save(self, outcomes: list[Outcome]) -> None:
        played = [outcome for outcome in outcomes if isinstance(outcome, Played)]
        failed = [
            (*outcome, self.sweep.command(outcome.combination, outcome.seed))
            for outcome in outcomes
            if isinstance(outcome, Failed)
        ]
        with self.database as database:
            database.executemany("INSERT INTO episodes VALUES (?, ?, ?, ?, ?, ?)", played)
            database.executemany(
                "DELETE FROM failures WHERE combination = ? AND seed = ?",
                [outcome[:2] for outcome in played],
            )
            database.executemany("REPLACE INTO failures VALUES (?, ?, ?, ?)", failed)

    def _rows(self) -> list[tuple[int, str, str]]:
        return [
            (number, json.dumps(each.labels), json.dumps(each.scenario.settings()))
            for number, each in enumerate(self.sweep.combinations)
        ]

    def _create(self) -> None:
        self.database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        self.database.execute(f"PRAGMA user_version = {FORMAT}")
        for table in _TABLES:
            self.database.execute(f"CREATE TABLE {table}")
        self.database.execute(
            "INSERT INTO experiment (version, seed) VALUES (?, ?)",
            (__version__, self.sweep.seeds.start),
        )
        self.database.executemany("INSERT INTO combinations VALUES (?, ?, ?)", self._rows())

    def _difference(self) -> str | None:
        """The first thing that would make the stored episodes and the new ones unlike."""
        version, seed = self.database.execute("SELECT version, seed FROM experiment").fetchone()
        if version != __version__:
            return f"played by adhoclab {version}, not {__version__}"
        if seed != self.sweep.seeds.start:
            return f"its first seed is {seed}, not {self.sweep.seeds.start}"
        stored = self.database.execute("SELECT * FROM combinations ORDER BY 1").fetchall()
        if len(stored) != len(self.sweep.combinations):
            return f"it has {len(stored)} combinations, not {len(self.sweep.combinations)}"
        for old, new in zip(stored, self._rows(), strict=True):
            if old[1] != new[1]:
                had, has = (describe(json.loads(row[1])) or "nothing varied" for row in (old, new))
                return f"it has {had} in place of {has}"
            if change := _first_change(json.loads(old[2]), json.loads(new[2])):
                return change
        return None

    def _note_sources(self) -> str | None:
        """Keep the hashes of users' code. Code may be mended until it has a saved episode."""
        edited = """SELECT 1 FROM sources JOIN episodes USING (combination)
            WHERE combination = ? AND module = ? AND digest != ?"""
        for number, combination in enumerate(self.sweep.combinations):
            for module, digest in digests(combination.scenario.settings()).items():
                if self.database.execute(edited, source := (number, module, digest)).fetchone():
                    return f"the module {module} has been edited since"
                self.database.execute("REPLACE INTO sources VALUES (?, ?, ?)", source)
        return None


def _first_change(old: Any, new: Any, path: tuple[str, ...] = ()) -> str | None:
    if isinstance(old, dict) and isinstance(new, dict):
        keys = (key for key in old | new if (*path, key) != ("description",))
        changes = (_first_change(old.get(key), new.get(key), (*path, key)) for key in keys)
        return next(filter(None, changes), None)
    return None if old == new else f"its {'.'.join(path)} is {old!r}, not {new!r}"


def _is_blank(database: sqlite3.Connection) -> bool:
    return not database.execute("SELECT 1 FROM sqlite_master").fetchone()


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise BadInputError(f"{path}: this is not a batch's results")
    (found,) = database.execute("PRAGMA user_version").fetchone()
    if found != FORMAT:
        raise BadInputError(f"{path}: its format is {found}, and this adhoclab reads {FORMAT}")
