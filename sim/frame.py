"""What an episode leaves behind: its set-up once, and a frame for each step.

Viewer, recording, export and metrics all read these, so live play and replay share one path.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar, cast

from adhoclab.sim.arrays import Fields


class Role(StrEnum):
    TEAMMATE = "teammate"
    ADVERSARY = "adversary"
    LEARNER = "learner"
    PREY = "prey"


@dataclass(frozen=True)
class Seat:
    """The truth about one agent."""

    role: Role
    policy: str  # a teammate's type, or another agent's policy


@dataclass(frozen=True)
class Setup:
    """The whole truth about an episode before its first step, in plain values.

    Each world extends it. With a seed and the actions, it is enough to replay the episode.
    """

    world: ClassVar[str]
    action_names: ClassVar[tuple[str, ...]]
    artist: ClassVar[str | None] = None  # module:Class, which draws its board

    max_steps: int
    seats: tuple[Seat, ...]
    believed_types: tuple[str, ...] = field(default=(), kw_only=True)  # the columns of a belief

    # Not stored here. A world with several tasks overrides both, with properties or `field()`s.
    task_names = cast(tuple[str, ...], ("",))
    task = 0  # the index of the true one

    def __deepcopy__(self, memo: object) -> "Setup":
        return self  # it holds only plain values

    def action_count(self, seat: int) -> int:
        return len(self.action_names)

    def seats_of(self, role: Role) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.role == role]


@dataclass(frozen=True)
class Frame:
    """The world after `step` steps. Frame 0 is the opening position and has no actions."""

    step: int
    actions: tuple[int, ...]  # [seat]: those that led here
    finished: bool
    state: Fields  # the world's own arrays
    minds: tuple[Fields, ...]  # [seat]: beliefs held now, and the plan behind the last action
    metrics: Mapping[str, float]  # `reward` so far, and the world's own measures


@dataclass(frozen=True)
class Debrief:
    """What the learner made of an episode, for a person to read."""

    headline: str
    rows: list[dict[str, str]]  # a table, by column title
