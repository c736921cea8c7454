"""What a driven seat observes: named fields, end to end in one array. See docs/environments.md."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple, cast

import numpy as np
from gymnasium.spaces import Box, Space
from numpy.typing import ArrayLike, NDArray

from adhoclab.sim.arrays import Ints
from adhoclab.sim.episode import Episode

Observation = NDArray[np.float32]

NOTHING = -1  # stands for whatever is unseen, gone or yet to happen


class Rows(Enum):
    """What the rows of a field are, and so which of them a seat is given."""

    THINGS = auto()  # all, in order
    SEATS = auto()  # its own, then the others in order
    PRIVATE = auto()  # its own alone


class Field(NamedTuple):
    shape: tuple[int, ...]
    low: ArrayLike
    high: ArrayLike
    rows: Rows = Rows.THINGS


class Observer(ABC):
    """Encodes one episode. Seats that share a view share the work of encoding it."""

    def __init__(self, model: Episode[Any], seats: Sequence[int]) -> None:
        self.fields = self.describe(model)
        self._picks = {seat: self._pick(seat) for seat in seats}
        self._view: Any = None
        self._actions: Any = None

    @abstractmethod
    def describe(self, model: Episode[Any]) -> dict[str, Field]:
        """The fields, which are the same in every episode of a scenario."""

    @abstractmethod
    def encode(self, view: Any, actions: Ints) -> Sequence[ArrayLike]:
        """The value of each field in turn, with a row for every seat."""

    def observe(self, seat: int, view: Any, actions: Ints) -> Observation:
        if view is not self._view or actions is not self._actions:
            self._view, self._actions = view, actions
            self._values = np.concatenate(self.encode(view, actions), axis=None, dtype=np.float32)
        return self._values[self._picks[seat]]

    def space(self) -> Space[Observation]:
        low, high = (
            np.concatenate(
                [np.broadcast_to(getattr(f, end), _given(f)) for f in self.fields.values()],
                axis=None,
                dtype=np.float32,
            )
            for end in ("low", "high")
        )
        return cast(Space[Observation], Box(low, high))

    def unpack(self, observation: Observation) -> dict[str, Observation]:
        shapes = {name: _given(field) for name, field in self.fields.items()}
        ends = np.cumsum([math.prod(shape) for shape in shapes.values()])
        parts = np.split(observation, ends[:-1], axis=-1)
        return {
            name: part.reshape(observation.shape[:-1] + shape)
            for (name, shape), part in zip(shapes.items(), parts, strict=True)
        }

    def _pick(self, seat: int) -> NDArray[np.intp]:
        """Where a seat's observation lies among the encoded values."""
        picks, start = [], 0
        for field in self.fields.values():
            places = np.arange(start, start := start + math.prod(field.shape)).reshape(field.shape)
            if field.rows == Rows.THINGS:
                picks.append(places)
            else:
                picks.append(places[seat])
                if field.rows == Rows.SEATS:
                    picks += places[:seat], places[seat + 1 :]
        return np.concatenate(picks, axis=None)


def _given(field: Field) -> tuple[int, ...]:
    return field.shape[1:] if field.rows == Rows.PRIVATE else field.shape
