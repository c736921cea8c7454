"""Checks on whole episodes, which an agent and a world must both pass."""

import copy
import dataclasses
import pickle
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from adhoclab.sim.episode import Episode

Build = Callable[[], "Episode[Any]"]


class ConformanceError(AssertionError):
    """A class broke a contract. The message says which, where, and the usual cause."""


def repeats(build: Build, steps: int) -> Iterator[str]:
    for step, what in _departures(_played(build(), steps), _played(build(), steps)):
        yield (
            f"two runs differ in {what} at step {step}. "
            "Draw only from self.rng, and keep nothing in the class or module between episodes."
        )


def leaves_frames_alone(build: Build, steps: int) -> Iterator[str]:
    frames, copies = zip(*((f, copy.deepcopy(f)) for f in frames_of(build(), steps)), strict=True)
    for step, what in _departures(frames, copies):
        yield (
            f"{what} of step {step} changed afterwards. "
            "Frames keep the arrays that mind() returns: give copies."
        )


def copies(build: Build, steps: int) -> Iterator[str]:
    try:
        yield from _continues_alike(build, steps, "copy", copy.deepcopy)
    except _CannotDuplicateError as error:
        yield f"it cannot be copied: {error}. Keep open files and generators out of the object."


def pickles(build: Build, steps: int) -> Iterator[str]:
    try:
        yield from _continues_alike(build, steps, "pickle", _through_a_pickle)
    except _CannotDuplicateError as error:
        yield (
            f"it cannot be pickled: {error}. "
            "Define each class at the top of a module, under its own name, and keep no lambda."
        )


class _CannotDuplicateError(Exception):
    """As opposed to an error in the user's own code, which propagates."""


def _continues_alike(
    build: Build, steps: int, noun: str, duplicate: Callable[[Any], Any]
) -> Iterator[str]:
    model = build()
    _played(model, min(3, steps - 1))
    try:
        twin = duplicate(model)
    except (AttributeError, TypeError, pickle.PicklingError) as error:
        raise _CannotDuplicateError(error) from None
    for step, what in _departures(_played(twin, steps), _played(model, steps)):
        yield (
            f"a {noun} of the model and its original differ in {what} at step {step}. "
            "Keep all state in the object, and none in closures, the class or the module."
        )


def _through_a_pickle(model: Any) -> Any:
    return pickle.loads(pickle.dumps(model))


def frames_of(model: "Episode[Any]", steps: int) -> Iterator[Any]:
    for frame in model.frames():
        yield frame
        if frame.step >= steps:
            return


def _played(model: "Episode[Any]", steps: int) -> list[Any]:
    return [copy.deepcopy(frame) for frame in frames_of(model, steps)]


def _departures(frames: Any, others: Any) -> Iterator[tuple[int, str]]:
    for frame, other in zip(frames, others, strict=False):  # `finished` differs first
        yield from ((frame.step, what) for what in differences(frame, other))


def differences(one: Any, other: Any, path: str = "") -> Iterator[str]:
    """The dotted names of the values that differ, in nested records, tables and lists."""
    ours, theirs = _parts(one), _parts(other)
    if ours is None or theirs is None:
        one, other = np.asarray(one), np.asarray(other)
        numbers = one.dtype.kind == other.dtype.kind == "f"
        if not np.array_equal(one, other, equal_nan=numbers):
            yield path
        return
    for key in {**ours, **theirs}:
        inner = path if isinstance(key, int) else f"{path}.{key}".lstrip(".")
        yield from differences(ours.get(key), theirs.get(key), inner)


def _parts(value: Any) -> Mapping[Any, Any] | None:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, tuple | list):
        return dict(zip(getattr(value, "_fields", range(len(value))), value, strict=True))
    return value if isinstance(value, Mapping) else None
