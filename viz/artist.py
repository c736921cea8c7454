"""What a world supplies in order to be drawn. Layout, charts, playback and export are shared."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.frame import Frame, Role, Setup
from adhoclab.viz.board import Board
from adhoclab.viz.canvas import Canvas
from adhoclab.viz.history import History, Sample
from adhoclab.viz.options import Overlay
from adhoclab.viz.scene import Scene
from adhoclab.viz.style import Colour, Spot
from adhoclab.viz.widgets import Key, Table


class Track(NamedTuple):
    """One line of the chart of beliefs."""

    column: int  # of `Artist.followed`
    name: str
    colour: Colour
    width: float = 2


class Artist(ABC):
    """Draws one episode. With the truth hidden, it may show only what `Scene.knows` allows."""

    moves: ClassVar[Sequence[tuple[int, int]]]  # [action]: its offset
    torus: ClassVar[bool] = False
    size: tuple[int, int]
    overlays: Sequence[Overlay]  # those that it can draw
    reward_title: str
    most_reward: float
    belief_title: str

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.learners = setup.seats_of(Role.LEARNER)

    @abstractmethod
    def draw(self, board: Board, scene: Scene) -> None: ...

    @abstractmethod
    def legend(self, scene: Scene) -> list[Key]: ...

    @abstractmethod
    def events(self, before: Frame, frame: Frame) -> list[Spot]:
        """The cells where a step earned its reward."""

    @abstractmethod
    def verdict(self, scene: Scene) -> list[str]:
        """A headline of what the learner believes, and up to two lines more."""

    @abstractmethod
    def inspect(self, scene: Scene, seat: int) -> list[str]:
        """Up to two lines about one agent."""

    @abstractmethod
    def table(self, canvas: Canvas, scene: Scene) -> Table:
        """The learner's beliefs in full."""

    @abstractmethod
    def followed(self, mind: Fields) -> Floats:
        """The probabilities that are worth a chart, as a flat array. It may be empty."""

    @abstractmethod
    def tracks(self, scene: Scene) -> list[Track]:
        """Which of those to chart, the most important first."""

    def sample(self, frame: Frame) -> Sample:
        beliefs = {seat: self.followed(frame.minds[seat]) for seat in self.learners}
        return Sample(frame.step, frame.metrics, beliefs)

    def remember(self, history: History, before: Frame, frame: Frame) -> None:
        history.add(self.sample(frame), self.events(before, frame))
