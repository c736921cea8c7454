"""What a world asks of an agent, and all that it tells it."""

import operator
from abc import ABC
from bisect import bisect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from adhoclab.sim.arrays import Fields, Ints
from adhoclab.sim.compiled import cpu_seconds
from adhoclab.sim.frame import Setup

NO_ACTION = -1  # that of an empty seat, or one that went unseen
ROUNDING = 1e-4  # how far from 1 the sum of some probabilities may be

View = TypeVar("View")
Options = TypeVar("Options", covariant=True)


class IllegalActionError(ValueError):
    """An agent chose an action that it has, but may not take now."""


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
    legal: list[int] = field(default_factory=list)  # its choices now, kept up to date for it
    world: Any = None  # with its settings, and nothing hidden
    parameters: Any = ()  # its own

    def __post_init__(self) -> None:
        if not self.legal:
            self.legal.extend(range(self.actions))


class _Briefed:
    """Reads the briefing's field of the same name, unless the object has one of its own."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, agent: Any, owner: type) -> Any:
        return self if agent is None else getattr(agent.briefing, self.name)


@dataclass(frozen=True, slots=True)
class Transition(Generic[View]):
    """One step, as an agent witnessed it."""

    before: View
    actions: Ints  # [seat]
    after: View
    reward: float | None  # None where the world keeps it from this agent
    hides_actions: bool = False  # so that NO_ACTION does not show a seat to be empty


class Moment(NamedTuple):
    """The whole truth after a step."""

    setup: Setup
    state: Any
    actions: Ints  # those that led to it
    reward: float


@dataclass
class Truth:
    """The truth, which only informed agents are given. It also has each field of its set-up."""

    setup: Setup  # as it is now, if the team changes
    _policies: list["Policy[Any]"] = field(default_factory=list)  # [seat], once all are built
    _history: list[Moment] = field(default_factory=list)  # [step], for the general engine's oracle

    def minds(self) -> list[Fields]:
        return [policy.mind() for policy in self._policies]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "setup":
            raise AttributeError(name)
        return getattr(self.setup, name)


class Observer(Generic[View]):
    """Something that follows an episode: the common part of policies and estimators.

    A subclass that sets `informed` is built with a second argument, the world's hidden truth.
    One that sets `sees_payoff` is told the reward even where that gives the task away.
    """

    informed: ClassVar[bool] = False
    sees_payoff: ClassVar[bool] = False
    world: Any = _Briefed()
    parameters: Any = _Briefed()
    only_in: ClassVar[str | None] = None  # the world that it is written for, if only one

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
    """Chooses one seat's actions. A subclass defines `act`, or else `probabilities`."""

    def act(self, view: View) -> int:
        probabilities = self.checked_probabilities(view)
        if 1 in probabilities:  # which spares a draw
            return probabilities.index(1)
        ends = list(accumulate(probabilities))
        return bisect(ends, self.rng.random() * ends[-1], hi=len(ends) - 1)

    def probabilities(self, view: View) -> ArrayLike:
        """The chance of each action."""
        raise NotImplementedError

    def checked_act(self, view: View) -> int:
        action, legal = self.act(view), self.briefing.legal
        if type(action) is int and action in legal:
            return action
        name = type(self).__name__
        return legal_action(valid_action(action, self.briefing.actions, name), legal, name)

    def checked_probabilities(self, view: View) -> list[float]:
        """Those of illegal actions are shared among the rest."""
        name, count, legal = type(self).__name__, self.briefing.actions, self.briefing.legal
        chances = valid_probabilities(self.probabilities(view), count, name)
        if len(legal) == count:
            return chances
        if not (total := sum(chances[action] for action in legal)):
            raise IllegalActionError(
                f"{name}.probabilities() gives no chance to a legal action, of {legal}"
            )
        return [chance / total * (action in legal) for action, chance in enumerate(chances)]


class Nobody(Policy[View]):
    """Holds an empty seat."""

    def act(self, view: View) -> int:
        return NO_ACTION


def valid_action(action: int, count: int, player: int | str) -> int:
    """Compiled rules do not check their indices. `player` is a seat or a name."""
    if hasattr(action, "__index__") and 0 <= (action := operator.index(action)) < count:
        return action
    error = ValueError if isinstance(action, int) else TypeError
    name = f"seat {player}" if isinstance(player, int) else player
    raise error(f"{name} played {action!r}; actions are 0 to {count - 1}")


def legal_action(action: int, legal: Sequence[int], name: str) -> int:
    if action not in legal:
        raise IllegalActionError(
            f"{name} played {action}, but the legal actions are now {list(legal)}"
        )
    return action


def legal_or_first(action: int, legal: Sequence[int]) -> int:
    """What is played for an agent that ignores its mask, in training and afterwards alike."""
    return action if action in legal else legal[0]


def valid_probabilities(chances: ArrayLike, count: int, name: str) -> list[float]:
    given = np.asarray(chances, float)
    values: list[float] = given.tolist()
    if given.shape != (count,) or not (abs(sum(values) - 1) < ROUNDING and min(values) >= 0):
        raise ValueError(
            f"{name}.probabilities() should give {count} numbers from 0 that sum to 1, not {values}"
        )
    return values
