"""One instant of an episode, and how the person has chosen to look at it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.frame import Frame, Role, Setup
from adhoclab.viz.drawing.camera import Camera
from adhoclab.viz.history import History, Reason
from adhoclab.viz.options import DEFAULT_OVERLAYS, Overlay, Theme
from adhoclab.viz.source import Score, Script

STRANGERS = (Role.TEAMMATE, Role.ADVERSARY)  # the roles that a learner has to work out

_SEARCH_KEYS = ("visits", "values")
_SIGHT_KEYS = ("seen", "explored")


@dataclass
class Look:
    overlays: frozenset[Overlay] = DEFAULT_OVERLAYS
    truth: bool = True  # whether to show what the learner cannot know
    beliefs: bool = True  # whether to show what it makes of the rest
    theme: Theme = Theme.DARK
    board_only: bool = False
    selected: int | None = None
    learner: int = 0  # which of the learners' minds is shown, counting from 0
    scroll: int = 0  # rows of the table above its top
    camera: Camera = field(default_factory=Camera)


@dataclass
class Game:
    """A person's turn in a learner's seat."""

    seat: int
    may_accuse: bool
    accused: set[int] = field(default_factory=set)
    rivals: list[Score] = field(default_factory=list)  # filled in after the end
    is_over: bool = False
    is_scoring: bool = False


@dataclass(frozen=True)
class Instant:
    setup: Setup
    history: History
    look: Look
    frame: Frame
    following: Frame  # the next frame, or this one again if there is none
    blend: float = 0  # how far the agents have moved towards it, from 0 to 1
    script: Script = field(default_factory=Script)
    game: Game | None = None

    def __post_init__(self) -> None:
        now = self.setup.at if self.look.truth else self.setup.as_seen  # a team may change
        object.__setattr__(self, "setup", now(self.frame))

    @property
    def selected(self) -> int | None:
        """The inspected seat, if this episode has it: the one beside it may have more."""
        seat = self.look.selected
        return seat if seat in self.present else None

    @cached_property
    def present(self) -> list[int]:
        """The seats that are filled."""
        return [seat for seat, it in enumerate(self.setup.seats) if it.role != Role.ABSENT]

    @cached_property
    def learner(self) -> int | None:
        """The seat whose beliefs are shown."""
        learners = self.setup.seats_of(Role.LEARNER)
        return learners[self.look.learner % len(learners)] if learners else None

    @cached_property
    def belief(self) -> Fields:
        mind = {} if self.learner is None else self.frame.minds[self.learner]
        return mind if self.look.beliefs else {key: mind[key] for key in _SIGHT_KEYS if key in mind}

    @cached_property
    def reasons(self) -> list[Reason]:
        """What has moved that belief of late, the oldest first."""
        if self.learner is None or not self.look.beliefs:
            return []
        return self.history.reasons_until(self.learner, self.frame.step)

    @property
    def is_last(self) -> bool:
        return self.frame.finished or self.frame.step >= self.setup.max_steps

    def label(self, seat: int) -> str:
        """An agent's letter on the map, or else its number."""
        return self.script.agents[seat] if seat < len(self.script.agents) else str(seat)

    def named(self, *seats: int) -> str:
        if len(seats) > 4:
            return f"{len(seats)} agents"
        *most, last = map(self.label, seats)
        return f"agents {', '.join(most)} and {last}" if most else f"agent {last}"

    @property
    def learner_name(self) -> str:
        alone = len(self.setup.seats_of(Role.LEARNER)) == 1
        return "The learner" if alone else f"Learner {self.label(self.learner or 0)}"

    @cached_property
    def planner(self) -> int | None:
        """The seat whose search is shown: the selected one if it has any, or else the learner."""
        for seat in (self.selected, self.learner):
            if seat is not None and all(
                np.shape(self.plan(seat).get(key, ())) == (self.setup.action_count(seat),)
                for key in _SEARCH_KEYS  # a user's agent may mean something else by them
            ):
                return seat
        return None

    def search(self, seat: int) -> Floats:
        """A row of visits and a row of values."""
        return np.array([np.nan_to_num(self.plan(seat)[key]) for key in _SEARCH_KEYS], float)

    def knows(self, seat: int) -> bool:
        """Whether a seat's role and type may be shown."""
        return self.look.truth or not self.is_stranger(seat)

    def is_stranger(self, seat: int) -> bool:
        """To the learner whose beliefs are shown."""
        if (role := self.setup.seats[seat].role) == Role.LEARNER:
            return seat != self.learner and not self.setup.learners_are_known
        return role in STRANGERS

    def role(self, seat: int) -> Role | None:
        return self.setup.seats[seat].role if self.knows(seat) else None

    def plan(self, seat: int) -> Fields:
        """The mind behind the move that a seat is about to make, or made last of all."""
        return self.following.minds[seat] if self.look.truth or seat == self.learner else {}

    def shows(self, overlay: Overlay) -> bool:
        """Fog is part of hiding the truth."""
        return overlay in self.look.overlays or (overlay == Overlay.FOG and not self.look.truth)
