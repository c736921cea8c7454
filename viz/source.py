"""An episode to be shown. Live play and recordings differ only in where the frames come from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from adhoclab.sim.frame import Frame, Setup
from adhoclab.viz.options import Overlay


class Expectation(NamedTuple):
    words: str
    miss: Callable[[Frame], str | None]  # how a frame fails it; empty if met, None if still open


@dataclass(frozen=True)
class Script:
    """What a scenario adds to its picture."""

    agents: Sequence[str] = ()  # [seat]: its letter on the map
    letters: Mapping[tuple[int, int], str] = field(default_factory=dict)  # by starting cell
    expectations: Sequence[Expectation] = ()
    overlays: frozenset[Overlay] | None = None
    terms: Mapping[str, str] = field(default_factory=dict)  # what its types and policies do
    has_adversaries: bool = False  # whether its settings allow any, as a learner is told


class Setting(NamedTuple):
    """One that can be changed in the window. Values are as `--set` takes them."""

    key: str
    value: str
    choices: Sequence[str]


class Score(NamedTuple):
    """How a learner did."""

    name: str
    steps: int
    finished: bool
    reward: float


@dataclass(frozen=True)
class FrameSource:
    title: str
    settings: dict[str, Any]
    seed: int
    setup: Setup
    frames: Iterator[Frame]  # read once, and played only as they are read
    choose: Callable[[int, int], None] | None = None  # sets a seat's next action, if it is live
    description: str = ""
    label: str = ""  # what tells it from the episode beside it
    script: Script = field(default_factory=Script)
    offers: Sequence[Setting] = ()
    legal_actions: Callable[[int], Sequence[int]] | None = None  # a seat's now, if it is live

    def stops_early(self, last: Frame) -> str:
        """What to say if the episode had not ended by its last frame."""
        if last.finished or last.step >= self.setup.max_steps:
            return ""
        return f"The recording was cut short at step {last.step}."


class Origin(Protocol):
    """A scenario, a seed and changes to its settings: enough to play an episode anew."""

    def open(self) -> list[FrameSource]:
        """The episode, and any that it is compared with. This may have to compile."""

    def preview(self) -> FrameSource:
        """The episode at the least cost, for a picture of its opening."""

    def changed(self, key: str, value: str) -> "Origin":
        """With another value of a setting, or of `seed`."""

    def command(self) -> str:
        """The one that watches it."""

    def edited_at(self) -> float:
        """When its file was last written."""

    def rivals(self) -> Iterator[Score]:
        """Play the same seed with each of our learners."""
