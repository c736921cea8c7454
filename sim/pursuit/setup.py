"""A pursuit episode before its first step."""

from dataclasses import dataclass, field

from adhoclab.sim.frame import Seat, Setup

ACTION_NAMES = ("east", "west", "south", "north", "stay")


@dataclass(frozen=True)
class Animal(Seat):
    position: tuple[int, int]


@dataclass(frozen=True)
class Task:
    """A way to catch the prey: a predator at each of these offsets from it."""

    name: str
    offsets: tuple[tuple[int, int], ...]


SURROUND = (Task("surround", ((1, 0), (-1, 0), (0, 1), (0, -1))),)
FLANKS = (
    Task("north-south", ((0, -1), (0, 1))),
    Task("east-west", ((1, 0), (-1, 0))),
    Task("northeast-southwest", ((1, -1), (-1, 1))),
    Task("northwest-southeast", ((-1, -1), (1, 1))),
)


@dataclass(frozen=True)
class PursuitSetup(Setup):
    world = "pursuit"
    artist = "adhoclab.viz.worlds.pursuit:PursuitArtist"
    action_names = ACTION_NAMES

    seats: tuple[Animal, ...]  # teammates, then learners, then the prey
    size: tuple[int, int]
    tasks: tuple[Task, ...]  # those that are possible; classic pursuit has only one
    task: int = field()  # the index of the true one

    @property
    def task_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(task.name for task in self.tasks)
