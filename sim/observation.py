"""What a driven seat observes: named fields, end to end in one array. See docs/environments.md."""

import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from adhoclab.sim.arrays import NOTHING, Floats, Ints, Observations
from adhoclab.sim.frame import Role
from adhoclab.sim.policy import Briefing


class Field(NamedTuple):
    shape: tuple[int, ...]
    low: ArrayLike
    high: ArrayLike


class Layout(dict[str, Field]):
    """The fields of an array, in order."""

    @property
    def width(self) -> int:
        return sum(math.prod(field.shape) for field in self.values())

    def space(self) -> Any:
        from gymnasium.spaces import Box  # which only the environments need

        low, high = (
            np.concatenate(
                [np.broadcast_to(getattr(field, end), field.shape) for field in self.values()],
                axis=None,
                dtype=np.float32,
            )
            for end in ("low", "high")
        )
        return Box(low, high)

    def unpack(self, array: Observations) -> dict[str, Observations]:
        ends = np.cumsum([math.prod(field.shape) for field in self.values()])
        parts = np.split(array, ends[:-1], axis=-1)
        return {
            name: part.reshape(array.shape[:-1] + field.shape)
            for (name, field), part in zip(self.items(), parts, strict=True)
        }


class Observer(ABC):
    """Encodes the views of one episode. It needs no model, so a seated policy can have one."""

    def __init__(self, opening: Any) -> None:
        self.opening = opening

    @abstractmethod
    def describe(self, model: Any) -> Layout:
        """The fields, which are the same in every episode of a scenario."""

    @abstractmethod
    def observe(self, view: Any, actions: Ints, seats: Ints, told: Floats) -> Observations:
        """A row for each of these seats, given the last actions and what each is `told`."""

    def for_seat(self, model: Any, seat: int) -> "Observer":
        """The observer of one seat, whose views may have a form of their own."""
        return self

    def told(self, setup: Any, seat: int) -> Any:
        """The last numbers, which a seat alone observes: by default a teammate's true task."""
        return float(setup.task if setup.seats[seat].role == Role.TEAMMATE else NOTHING)

    def public(self, options: Any) -> float:
        """What a learner is told, from its own table of the scenario."""
        return float(NOTHING)

    def briefed(self, briefing: Briefing[Any]) -> Any:
        """What stands in for `told`, for a policy that is not informed."""
        return self.public(briefing.options)

    def whole(self, model: Any) -> Any:
        """A view from which nothing is out of sight."""
        return model.views[0]

    def is_all_public(self, model: Any) -> bool:
        """Whether every seat has the same view, and sees every action."""
        return all(view is model.views[0] for view in model.views)

    def has_masks(self, model: Any) -> bool:
        """Whether an action can be illegal."""
        return False
