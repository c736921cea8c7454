"""The SQLite file of a batch, and the lock on its folder."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import starmap
from pathlib import Path
from typing import Any

from adhoclab import __version__
from adhoclab.experiments.jobs import Failed, Job, Outcome, Played, StoppedError
from adhoclab.experiments.labels import describe, encodable
from adhoclab.experiments.locks import has_locks
from adhoclab.experiments.sources import MIXED, OUTPUT, RESULTS, Source, first_outdated
from adhoclab.experiments.sweep import Sweep
from adhoclab.sim.errors import BadInputError

EPISODES, REPORT = "episodes.csv", "report.html"
BATCH_LOCK, REPRODUCTION_LOCK = ".batch.lock", ".reproduction.lock"
APPLICATION_ID = int.from_bytes(b"ahlb")
FORMAT = 4
READABLE_FORMATS = (1, 2, 3, 4)  # they hold episodes alike
BUSY_SECONDS = 60  # a reader and the writer wait this long for each other

_TABLES = (
    """experiment (name TEXT, version TEXT, seed INTEGER, episodes INTEGER, baseline TEXT,
        presentation TEXT, spellings TEXT)""",
    "combinations (combination INTEGER PRIMARY KEY, labels TEXT, settings TEXT)",
    """episodes (combination INTEGER, seed INTEGER, result TEXT, metrics TEXT, curves BLOB,
        seconds REAL, PRIMARY KEY (combination, seed))""",
    """failures (combination INTEGER, seed INTEGER, error TEXT, command TEXT,
        PRIMARY KEY (combination, seed))""",
    "sources (kind TEXT, name TEXT, digest TEXT, path TEXT, PRIMARY KEY (kind, name))",
)
_NOT_OURS = {"SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR"}


@contextmanager
def locked(folder: Path, name: str) -> Iterator[None]:
    """Hold a folder. SQLite's lock is portable, and ends with its process however that ends."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
        lock = sqlite3.connect(folder / name, timeout=0)
    except (OSError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", "it is not writable")
        raise BadInputError(f"{folder}: cannot use this as the output folder: {reason}") from None
    with closing(lock):
        if not has_locks(folder / name):
            raise BadInputError(
                f"{folder}: its file system has no file locks, so nothing would keep two batches "
                "from damaging it; choose an --out on another disk, and copy the folder afterwards"
            )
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
    is_lockable = create or has_locks(path)  # or else no batch can be writing there
    address = path if is_lockable else f"{path.absolute().as_uri()}?mode=ro&nolock=1"
    try:
        database = sqlite3.connect(address, timeout=BUSY_SECONDS, uri=not is_lockable)
        with closing(database):
            if not (create and _is_blank(database)):
                _check_format(database, path)
            yield database
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname in _NOT_OURS:
            raise BadInputError(f"{path}: this is damaged, or not a batch's: {error}") from None
        raise StoppedError(f"{path}: {error}") from None


class Store:
    """Writes a sweep's episodes, each lot in one transaction."""

    def __init__(
        self, database: sqlite3.Connection, sweep: Sweep, templates: Sequence[Job], folder: Path
    ) -> None:
        self.database, self.sweep, self.folder = database, sweep, folder
        self.accepted: set[Source] = set()
        self.unsaved: list[Source] = []
        with database:
            database.execute("BEGIN")
            if _is_blank(database):
                self._create()
            if difference := self._difference():
                raise BadInputError(
                    f"{folder}: it holds a different experiment ({difference}); choose a new folder"
                )
            rows = starmap(Source, database.execute("SELECT * FROM sources"))
            self.pinned = {source.key: source for source in rows}
            if source := self._first_changed(templates):
                raise self.refusal(source)
            baseline = json.dumps(sweep.experiment.baseline, default=_plain)
            presentation = json.dumps(sweep.experiment.presentation(), default=_plain)
            spellings = json.dumps(sweep.spellings)
            database.execute(
                "UPDATE experiment "
                "SET name = ?, episodes = ?, baseline = ?, presentation = ?, spellings = ?",
                (encodable(sweep.name), len(sweep.seeds), baseline, presentation, spellings),
            )

    def count(self) -> int:
        query = "SELECT count(*) FROM episodes WHERE seed < ?"
        return int(self.database.execute(query, (self.sweep.seeds.stop,)).fetchone()[0])

    def missing(self, combination: int, seeds: range) -> list[int]:
        query = "SELECT seed FROM episodes WHERE combination = ? AND seed >= ? AND seed < ?"
        rows = self.database.execute(query, (combination, seeds.start, seeds.stop))
        return sorted(set(seeds).difference(seed for (seed,) in rows))

    def pin(self, sources: frozenset[Source]) -> Source | None:
        """Hold the folder to these versions from now on, or else give the one that differs."""
        unseen = sources - self.accepted
        self._hold([source for source in unseen if source.digest == OUTPUT])
        if conflict := self._first_conflict(unseen):
            return conflict
        self._hold([source for source in unseen if source.key not in self.pinned])
        self.accepted |= unseen
        return None

    def refusal(self, source: Source) -> BadInputError:
        pinned = self.pinned.get(source.key, source)
        versions = f" (from {pinned.digest} to {source.digest})" if "." in source.digest else ""
        return BadInputError(
            f"{self.folder}: {source} has changed{versions} since it was used for episodes here; "
            "put it back, or choose a new folder"
        )

    def save(self, outcomes: list[Outcome]) -> None:
        played = [outcome for outcome in outcomes if isinstance(outcome, Played)]
        failed = [
            (*each[:2], encodable(each.error), encodable(self.sweep.command(*each[:2])))
            for each in outcomes
            if isinstance(each, Failed)
        ]
        with self.database as database:
            database.executemany("INSERT INTO episodes VALUES (?, ?, ?, ?, ?, ?)", played)
            database.executemany(
                "DELETE FROM failures WHERE combination = ? AND seed = ?",
                [outcome[:2] for outcome in played],
            )
            database.executemany("REPLACE INTO failures VALUES (?, ?, ?, ?)", failed)
            sources = [tuple(map(encodable, source)) for source in self.unsaved]
            database.executemany("REPLACE INTO sources VALUES (?, ?, ?, ?)", sources)
        self.unsaved = []

    def _hold(self, sources: list[Source]) -> None:
        self.pinned |= {source.key: source for source in sources}
        self.unsaved += sources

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
        if self.database.execute("PRAGMA user_version").fetchone() != (FORMAT,):
            return "played by earlier code of adhoclab"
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

    def _first_changed(self, templates: Sequence[Job]) -> Source | None:
        """A source of the saved episodes that is known to have changed, before any is played."""
        classes = [
            Source("class", name, definition.digest)
            for job in templates
            for name, definition in job.references.inline.items()
        ]
        return self._first_conflict(classes) or first_outdated(self.pinned.values())

    def _first_conflict(self, sources: Iterable[Source]) -> Source | None:
        for source in sorted(sources):
            pinned = self.pinned.get(source.key, source).digest
            if pinned != OUTPUT and (pinned != source.digest or pinned == MIXED):
                return source
        return None


def _first_change(old: Any, new: Any, path: tuple[str, ...] = ()) -> str | None:
    if isinstance(old, dict) and isinstance(new, dict):
        keys = (key for key in old | new if (*path, key) != ("description",))
        changes = (_first_change(old.get(key), new.get(key), (*path, key)) for key in keys)
        return next(filter(None, changes), None)
    is_same = json.dumps(old, sort_keys=True) == json.dumps(new, sort_keys=True)  # as 0 == False
    return None if is_same else f"its {'.'.join(path)} is {old!r}, not {new!r}"


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _is_blank(database: sqlite3.Connection) -> bool:
    return not database.execute("SELECT 1 FROM sqlite_master").fetchone()


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise BadInputError(f"{path}: this is not a batch's results")
    (found,) = database.execute("PRAGMA user_version").fetchone()
    if found not in READABLE_FORMATS:
        raise BadInputError(f"{path}: its format is {found}; this adhoclab reads up to {FORMAT}")
