"""What an episode leaves behind: its set-up once, and a frame for each step.

Viewer, recording, export and metrics all read these, so live play and replay share one path.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache, cached_property, lru_cache
from typing import Any, ClassVar, Self, cast

from pydantic import TypeAdapter

from adhoclab.sim.arrays import Fields

SEATS = "_seats"  # the field of a frame's state that holds the truth about a team that changes
PICTURE = "_picture"  # of a frame's state or a learner's mind: what a world's `draw` drew


class Role(StrEnum):
    """A world may give a seat a role of its own. Such an agent is known to act at random."""

    TEAMMATE = "teammate"
    ADVERSARY = "adversary"
    LEARNER = "learner"
    ABSENT = "absent"  # the seat is empty


@dataclass(frozen=True)
class Seat:
    """The truth about one agent."""

    role: Role
    policy: str  # a teammate's type, or another agent's policy

    parameters = cast(Any, ())  # not stored here. A world whose agents have some overrides it

    @property
    def is_nature(self) -> bool:
        """Whether its role is the world's own."""
        return not isinstance(self.role, Role)

    def vacated(self) -> Self:
        return replace(self, role=Role.ABSENT, policy="")

    def anonymous(self) -> Self:
        """Without what the others cannot know of it."""
        is_public = self.role not in (Role.ADVERSARY, Role.ABSENT)
        return replace(self, role=self.role if is_public else Role.TEAMMATE, policy="")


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
    is_open: bool = field(default=False, kw_only=True)  # whether agents may come, go and change

    # Not stored here. A world with several tasks overrides both, with properties or `field()`s.
    task_names = cast(tuple[str, ...], ("",))
    task = 0  # the index of the true one
    sees_actions = True  # whether agents see each other's
    learners_are_known = False  # to each other

    def __deepcopy__(self, memo: object) -> "Setup":
        return self  # it holds only plain values

    def is_possible(self) -> bool:
        """Whether the rules can safely be given it. Compiled ones check no indices."""
        return True

    def actions_of(self, seat: int) -> tuple[str, ...]:
        return self.action_names

    def action_count(self, seat: int) -> int:
        return len(self.actions_of(seat))

    def parameters_of(self, seat: int) -> Any:
        """Those that the agent in a seat is told of itself."""
        return ()

    def seats_of(self, role: Role) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.role == role]

    def reseated(self, seat: int, who: Seat) -> Self:
        return replace(self, seats=(*self.seats[:seat], who, *self.seats[seat + 1 :]))

    @property
    def _seat_class(self) -> Any:
        return type(self.seats[0])

    @cached_property
    def seats_text(self) -> str:
        return _adapter(self._seat_class).dump_json(self.seats).decode()

    def at(self, frame: "Frame") -> Self:
        """This set-up, with the seats as they are filled in a frame."""
        if SEATS not in frame.state:
            return self
        return replace(self, seats=_parsed(self._seat_class, frame.state[SEATS]))

    def as_seen(self, frame: "Frame") -> Self:
        """As `at`, for a learner, who knows a seat to be empty once it is seen to miss a turn."""
        seats = [it if it.role == Role.LEARNER else it.anonymous() for it in self.at(frame).seats]
        for seat, action in enumerate(frame.actions):
            if action < 0 and self.sees_actions:
                seats[seat] = seats[seat].vacated()
        return replace(self, seats=tuple(seats))


def fit_on(size: tuple[int, int], points: list[tuple[int, int]]) -> bool:
    """Whether each has a cell of the board to itself."""
    width, height = size
    is_inside = all(0 <= x < width and 0 <= y < height for x, y in points)
    return is_inside and len(set(points)) == len(points)


@cache
def _adapter(kind: Any) -> TypeAdapter[tuple[Seat, ...]]:
    return TypeAdapter(tuple[kind, ...])


@lru_cache(maxsize=8)
def _parsed(kind: Any, text: str) -> tuple[Seat, ...]:
    return _adapter(kind).validate_json(text)


@dataclass(frozen=True)
class Frame:
    """The world after `step` steps. Frame 0 is the opening position and has no actions."""

    step: int
    actions: tuple[int, ...]  # [seat]: those that led here, or -1 for an empty seat
    finished: bool
    state: Fields  # the world's own arrays
    minds: tuple[Fields, ...]  # [seat]: beliefs held now, and the plan behind the last action
    metrics: Mapping[str, float]  # `reward` so far, and the world's own measures


@dataclass(frozen=True)
class Debrief:
    """What the learner made of an episode, for a person to read."""

    headline: str
    rows: list[dict[str, str]]  # a table, by column title
