"""What charts and the timeline need of past frames, in a bounded amount of memory."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import NamedTuple

from adhoclab.sim.arrays import Floats
from adhoclab.viz.drawing.style import Spot

MAX_SAMPLES = 128  # a longer episode keeps every second step, then every fourth, and so on

_step = attrgetter("step")


class Sample(NamedTuple):
    step: int
    metrics: Mapping[str, float]
    beliefs: Mapping[int, Floats]  # by learner: the probabilities that its chart follows


class Event(NamedTuple):
    """A pickup or a capture."""

    step: int
    cell: Spot


class History:
    def __init__(self) -> None:
        self.samples: list[Sample] = []
        self.events: list[Event] = []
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

    def events_in(self, after: float, until: float) -> list[Event]:
        first, last = (bisect_right(self.events, step, key=_step) for step in (after, until))
        return self.events[first:last]
