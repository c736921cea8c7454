"""An episode of a `World`, before its first step."""

from collections import namedtuple
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Self, cast

from adhoclab.sim.frame import Role, Seat, Setup

VIEW = "_view."  # begins the name of each field of a learner's view, in its mind in a frame


@dataclass(frozen=True)
class Member(Seat):
    parameters: tuple[float, ...] = ()

    def anonymous(self) -> Self:
        return replace(super().anonymous(), parameters=())


@dataclass(frozen=True, kw_only=True)
class WorldSetup(Setup):
    """It names its world, and is all that a picture needs: a recording opens without the code."""

    artist = "adhoclab.viz.worlds.plain:PlainArtist"
    learners_are_known = True

    seats: tuple[Member, ...] = field(kw_only=False)  # the learners come first
    world: str = field()  # type: ignore[misc]  # module:Class
    action_names: tuple[str, ...] = field()  # type: ignore[misc]  # a teammate's
    learner_action_names: tuple[str, ...] | None = None  # where they differ
    task_names: tuple[str, ...] = field()
    task: int = field()
    parameter_names: tuple[str, ...] = ()
    parameter_ranges: tuple[tuple[float, float], ...] = ()
    size: tuple[int, int] | None  # of its grid, if it has one
    sees_actions: bool = True
    has_secrets: bool = False  # whether its state or its picture may show what is hidden

    def actions_of(self, seat: int) -> tuple[str, ...]:
        is_learner = self.seats[seat].role == Role.LEARNER
        return (is_learner and self.learner_action_names) or self.action_names

    def parameters_of(self, seat: int) -> Any:
        return named(self.parameter_names, self.seats[seat].parameters)


def named(names: tuple[str, ...], values: Iterable[float]) -> Any:
    """Parameters as a NamedTuple."""
    return _parameters_class(names)._make(values)


@cache
def _parameters_class(names: tuple[str, ...]) -> Any:
    kind: Any = cast(Any, namedtuple)("Parameters", names)
    kind.__reduce__ = lambda self: (named, (names, tuple(self)))  # no module has the class
    return kind
