"""A foraging episode before its first step."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from adhoclab.sim.arrays import Floats
from adhoclab.sim.frame import Frame, Role, Seat, Setup, fit_on

ACTION_NAMES = ("north", "south", "east", "west", "load")
FACINGS = 4


class Parameters(NamedTuple):
    level: float
    radius: float  # how far it sees, as a share of the board's diagonal
    angle: float  # the whole width of its view cone, as a share of a full turn


@dataclass(frozen=True)
class Forager(Seat):
    position: tuple[int, int]  # where it first stood
    facing: int  # the number of a move
    parameters: Parameters = field()

    @property
    def strength(self) -> float:
        return self.parameters.level * (self.role in (Role.TEAMMATE, Role.LEARNER))


@dataclass(frozen=True)
class Item:
    position: tuple[int, int]
    weight: float


@dataclass(frozen=True)
class ForagingSetup(Setup):
    world = "foraging"
    artist = "adhoclab.viz.worlds.foraging:ForagingArtist"
    action_names = ACTION_NAMES

    seats: tuple[Forager, ...]
    size: tuple[int, int]
    obstacles: tuple[tuple[int, int], ...]
    items: tuple[Item, ...]
    heaviest: float = 1.0  # no item of any seed weighs more

    def is_possible(self) -> bool:
        points = [seat.position for seat in self.seats] + [item.position for item in self.items]
        face_somewhere = all(0 <= seat.facing < FACINGS for seat in self.seats)
        return face_somewhere and fit_on(self.size, [*points, *self.obstacles])

    def at(self, frame: Frame) -> Self:
        """It also has the items as they are in the frame, if they were moved or weighed anew."""
        setup, state = super().at(frame), frame.state
        if "weights" not in state:
            return setup
        places = map(tuple, state["item_positions"].tolist())
        return replace(setup, items=tuple(map(Item, places, state["weights"].tolist())))

    def as_seen(self, frame: Frame) -> Self:
        """One who has left is plainly off the board."""
        return self.at(frame)

    @property
    def levels(self) -> Floats:
        return np.array([seat.parameters.level for seat in self.seats], float)
