"""What a world asks of an agent, and all that it tells it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from adhoclab.sim.arrays import Fields, Ints
from adhoclab.sim.compiled import cpu_seconds

View = TypeVar("View")
Options = TypeVar("Options", covariant=True)


@dataclass
class Effort:
    """What an agent's thinking has cost so far."""

    simulated_steps: int = 0
    seconds: float = 0.0  # of CPU time, in searches
    estimating: float = 0.0  # seconds of CPU time, in updating its belief

    @contextmanager
    def timed(self) -> Iterator[None]:
        started = cpu_seconds()
        yield
        self.seconds += cpu_seconds() - started


@dataclass(frozen=True)
class Briefing(Generic[Options]):
    """What an agent knows before it has seen anything. It holds no hidden value."""

    seat: int
    seats: int  # how many agents there are
    actions: int  # it chooses from 0 to actions - 1
    options: Options  # its own table of the scenario
    rng: np.random.Generator  # its only source of randomness
    effort: Effort = field(default_factory=Effort)


@dataclass(frozen=True, slots=True)
class Transition(Generic[View]):
    """One step, as an agent witnessed it."""

    before: View
    actions: Ints  # [seat]
    after: View
    reward: float | None  # None where the world keeps it from this agent


class Observer(Generic[View]):
    """Something that follows an episode: the common part of policies and estimators.

    A subclass that sets `informed` is built with a second argument, the world's hidden truth.
    One that sets `sees_payoff` is told the reward even where that gives the task away.
    """

    informed: ClassVar[bool] = False
    sees_payoff: ClassVar[bool] = False

    def __init__(self, briefing: Briefing[Any]) -> None:
        self.briefing = briefing
        self.seat = briefing.seat
        self.rng = briefing.rng

    def start(self, view: View) -> None:
        """See the opening position."""

    def observe(self, transition: Transition[View]) -> None:
        """See what a step did."""

    def mind(self) -> Fields:
        """Beliefs and plans, for frames and metrics. The arrays must not change afterwards."""
        return {}


class Policy(Observer[View], ABC):
    """Chooses one seat's actions."""

    @abstractmethod
    def act(self, view: View) -> int: ...
