"""The little that charts, trails, the log and the timeline need of past frames."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import NamedTuple, TypeVar

from adhoclab.sim.arrays import Floats
from adhoclab.viz.drawing.style import Spot

MAX_SAMPLES = 128  # a longer episode keeps every second step, then every fourth, and so on
MAX_REASONS = 300  # that are looked back over
SUSPICION = "suspicion"

Dated = TypeVar("Dated")

_step = attrgetter("step")


class Sample(NamedTuple):
    step: int
    metrics: Mapping[str, float]
    beliefs: Mapping[int, Floats]  # by learner: the probabilities that its chart follows


class Event(NamedTuple):
    """A pickup or a capture."""

    step: int
    cell: Spot


class Notice(NamedTuple):
    """An agent came, went or changed."""

    step: int
    seat: int
    words: str
    is_secret: bool  # then it is the truth, and otherwise what a learner can tell of it


class Reason(NamedTuple):
    """Something that agents did, and what it did to a belief."""

    step: int
    seats: tuple[int, ...]  # the subject of `words`; none for the team as a whole
    words: str
    answer: str  # the belief that moved: a type, a task, or SUSPICION; empty for mere news
    before: float
    after: float

    @property
    def change(self) -> float:
        return self.after - self.before


class Outcome(NamedTuple):
    """How an expectation was settled."""

    step: int
    miss: str  # empty if it was met


class History:
    def __init__(self) -> None:
        self.samples: list[Sample] = []
        self.events: list[Event] = []
        self.notices: list[Notice] = []
        self.reasons: defaultdict[int, list[Reason]] = defaultdict(list)  # by learner
        self.outcomes: dict[int, Outcome] = {}  # by expectation
        # [step][seat]: the true ones under None, and under a learner those that it saw
        self.positions: defaultdict[int | None, list[Floats]] = defaultdict(list)
        self.actions: list[tuple[int, ...]] = []  # [step][seat]
        self._stride = 1

    def add(self, sample: Sample, cells: Iterable[Spot]) -> None:
        self.events.extend(Event(sample.step, cell) for cell in cells)
        if sample.step % self._stride == 0:
            self.samples.append(sample)
        if len(self.samples) > MAX_SAMPLES:
            self.samples, self._stride = self.samples[::2], self._stride * 2

    def before(self, step: int) -> list[Sample]:
        samples = self.samples  # the planning thread may replace the list
        return samples[: bisect_left(samples, step, key=_step)]

    def reasons_until(self, learner: int, step: int) -> list[Reason]:
        end = bisect_right(reasons := self.reasons[learner], step, key=_step)
        return reasons[max(end - MAX_REASONS, 0) : end]

    def events_in(self, after: float, until: float) -> list[Event]:
        return _between(self.events, after, until)

    def notices_in(self, after: float, until: float) -> list[Notice]:
        return _between(self.notices, after, until)


def _between(dated: list[Dated], after: float, until: float) -> list[Dated]:
    first, last = (bisect_right(dated, step, key=_step) for step in (after, until))
    return dated[first:last]
