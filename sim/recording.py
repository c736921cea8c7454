"""Recordings: gzipped lines of JSON, a header and then a frame each. See docs/recordings.md."""

import gzip
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, TypeAdapter, ValidationError

from adhoclab.sim.arrays import Fields
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.frame import Frame, Setup

FORMAT = "adhoclab-recording"
VERSION = 1
MAX_FILE_BYTES = 500_000_000
MAX_LINE_BYTES = 200_000_000

StrPath = str | os.PathLike[str]
Parsed = TypeVar("Parsed")

_GZIP_MAGIC = b"\x1f\x8b"
_MALFORMED = (ValueError, TypeError, OverflowError, RecursionError)


@dataclass(frozen=True)
class Recording:
    settings: dict[str, Any]  # the scenario, as plain values that are never loaded
    seed: int
    setup: Setup
    frames: list[Frame]  # [step]
    complete: bool  # false if the frames stop before the episode did


class AlteredError(BadInputError):
    """A line of a recording is not as it was written."""

    def __init__(self, path: StrPath, step: int, found: Frame | None = None) -> None:
        super().__init__(f"{path}: step {step} was altered or damaged after it was recorded")
        self.step = step
        self.found = found  # what the line says now, if it can be read


class _Array(BaseModel, defer_build=True):
    dtype: Annotated[str, Field(pattern=r"^(bool|u?int(8|16|32|64)|float(16|32|64))$")]
    shape: list[NonNegativeInt]
    data: list[Any]


# What differs from the frame before. None stands for a field that has gone.
_Changes = dict[str, _Array | bool | int | float | str | None]


class _Line(BaseModel, defer_build=True):
    step: int
    actions: tuple[int, ...]
    finished: bool
    state: _Changes
    minds: list[_Changes]
    metrics: dict[str, float]


class Header(BaseModel, defer_build=True):
    format: Literal["adhoclab-recording"]
    version: Literal[1]
    world: str
    seed: NonNegativeInt
    settings: dict[str, Any]
    setup: dict[str, Any]


def write_recording(
    path: StrPath, settings: dict[str, Any], seed: int, setup: Setup, frames: Iterable[Frame]
) -> None:
    """Write frames as they come. A file already at `path` is replaced only once all are in."""
    target = Path(os.path.realpath(path))
    draft = Path(f"{target}.{os.getpid()}.partial") if os.path.exists(target) else target
    header = {"format": FORMAT, "version": VERSION, "world": setup.world, "seed": seed}
    plain_setup = TypeAdapter(type(setup)).dump_python(setup, mode="json")
    header |= {"settings": settings, "setup": plain_setup}
    with _writing(path):
        file = draft.open("xb")
        packed = gzip.GzipFile("", "wb", 6, file, mtime=0)
    try:
        try:
            for line in map(_sealed, chain([header], _records(frames))):
                _check_room(path, len(line), file.tell())
                with _writing(path):  # only here, since an agent may raise an OSError too
                    packed.write(line)
                    packed.flush()  # so that a run which is killed leaves every step that it played
        finally:
            with _writing(path), file:
                packed.close()
        with _writing(path):
            draft.replace(target)
    finally:
        if draft != target:
            draft.unlink(missing_ok=True)


@contextmanager
def _writing(path: StrPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInputError(f"{path}: cannot write the recording: {error.strerror}") from None


def _check_room(path: StrPath, line: int, written: int) -> None:
    """Write nothing that reading would refuse. A line takes no more room once it is packed."""
    if line >= MAX_LINE_BYTES or written + line > MAX_FILE_BYTES:
        raise BadInputError(
            f"{path}: a recording holds up to {MAX_FILE_BYTES:,} bytes and {MAX_LINE_BYTES:,} a "
            f"step, and one of {line:,} does not fit; return less from mind(), or lower max_steps"
        )


def _records(frames: Iterable[Frame]) -> Iterator[dict[str, Any]]:
    before: list[Fields] = []
    for frame in frames:
        now = [frame.state, *frame.minds]
        state, *minds = map(_changes, before or [{}] * len(now), now)
        yield {
            "step": frame.step,
            "actions": frame.actions,
            "finished": bool(frame.finished),
            "state": state,
            "minds": minds,
            "metrics": {name: float(value) for name, value in frame.metrics.items()},
        }
        before = now


def _changes(before: Fields, now: Fields) -> dict[str, Any]:
    changes: dict[str, Any] = {str(name): None for name in before if name not in now}
    for name, value in now.items():
        old = before.get(name)
        if value is not old and not np.array_equal(value, old):  # type: ignore[arg-type]
            changes[str(name)] = _stored(value)
    return changes


def _stored(value: Any) -> Any:
    """A number, text or array of numbers, for JSON. Anything else is left out."""
    if isinstance(value, str):
        return value
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    if array.dtype.kind not in "biuf":
        return None
    if array.itemsize > 8:
        array = array.astype(np.float64)
    if array.ndim == 0:
        return array.item()
    data = array.view(np.uint8) if array.dtype == bool else array
    return {"dtype": array.dtype.name, "shape": array.shape, "data": data.tolist()}


def _compact(record: dict[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode()


def _sealed(record: dict[str, Any]) -> bytes:
    text = _compact(record)
    return b'%s,"crc":%d}\n' % (text[:-1], zlib.crc32(text))


def _unsealed(line: bytes) -> tuple[dict[str, Any], bool]:
    """A line's record, and whether it is as it was written."""
    record = json.loads(line)
    if not isinstance(record, dict):
        raise TypeError("a line of a recording is a JSON object")
    return record, record.pop("crc", None) == zlib.crc32(_compact(record))


def _lines(path: StrPath) -> Iterator[bytes]:
    """The lines of a recording, packed or not, for as long as they can be read."""
    with open(path, "rb") as file:
        if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
            raise BadInputError(f"{path}: the file is over the limit of {MAX_FILE_BYTES:,} bytes")
        source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MAGIC) else file
        try:
            while line := source.readline(MAX_LINE_BYTES):
                yield line
        except EOFError:
            return
        except (zlib.error, gzip.BadGzipFile):
            yield b"damaged\n"  # unlike a cut, this must not pass for the end


def is_recording(path: StrPath) -> bool:
    """Whether a file says that it is a recording, of any version."""
    try:
        return os.path.isfile(path) and FORMAT.encode() in next(_lines(path), b"")[:100]
    except OSError:
        return False


def read_header(path: StrPath) -> Header:
    if not is_recording(path):
        problem = "this is not an adhoclab recording" if os.path.exists(path) else "no such file"
        raise BadInputError(f"{path}: {problem}")
    try:
        record, intact = _unsealed(next(_lines(path)))
    except _MALFORMED:
        raise BadInputError(f"{path}: the recording's header is cut short or damaged") from None
    if (version := record.get("version")) != VERSION:
        raise BadInputError(
            f"{path}: the recording is in format {version!r}, and this adhoclab reads format "
            f"{VERSION}; a newer recording needs a newer adhoclab"
        )
    if not intact:
        raise AlteredError(path, 0)
    return parse(Header, record, path)


def parse(kind: type[Parsed], record: dict[str, Any], path: StrPath) -> Parsed:
    """Part of the header, as a class of plain values."""
    try:
        return TypeAdapter(kind).validate_python(record)
    except ValidationError as error:
        key = ".".join(map(str, error.errors()[0]["loc"]))
        raise BadInputError(f"{path}: the recording's {key} cannot be read") from None


def read_frames(path: StrPath, seats: int) -> Iterator[Frame]:
    """Each whole frame in turn. Raises AlteredError on reaching one that is not as written."""
    frame = Frame(-1, (), False, {}, ({},) * seats, {})
    lines = _lines(path)
    next(lines)
    for step, line in enumerate(filter(bytes.strip, lines)):
        if len(line) >= MAX_LINE_BYTES:
            raise BadInputError(f"{path}: step {step} is over {MAX_LINE_BYTES:,} bytes, the limit")
        try:
            record, intact = _unsealed(line)
            frame = _following(frame, _Line.model_validate(record))
        except _MALFORMED:
            if not line.endswith(b"\n"):
                return  # the file was cut in this line
            raise AlteredError(path, step) from None
        if not intact or frame.step != step:
            raise AlteredError(path, step, frame)
        yield frame


def _following(before: Frame, line: _Line) -> Frame:
    state = _updated(before.state, line.state)
    minds = tuple(_updated(*pair) for pair in zip(before.minds, line.minds, strict=True))
    return Frame(line.step, line.actions, line.finished, state, minds, line.metrics)


def _updated(before: Fields, changes: _Changes) -> Fields:
    if not changes:
        return before
    fields = dict(before)
    for name, value in changes.items():
        if value is None:
            fields.pop(name, None)
        elif isinstance(value, _Array):
            fields[name] = np.array(value.data, value.dtype).reshape(value.shape)
        else:
            fields[name] = value
    return fields
