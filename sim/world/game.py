"""What a world states: a partially observable stochastic game, given as a generative model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

if TYPE_CHECKING:
    from numpy.random import Generator

Method = TypeVar("Method", bound=Callable[..., Any])


def _default(method: Method) -> Method:
    vars(method)["is_default"] = True
    return method


def defines(game: "Game", method: str) -> bool:
    """Whether a game has its own form of a method. The default need never be called."""
    return not hasattr(getattr(type(game), method), "is_default")


def names_targets(kind: type) -> bool:
    """Whether it has `targets(state, seat)` and `toward(state, seat, target)`.

    `Game` declares neither, since a world may have a setting that is called `targets`.
    """
    return all(callable(getattr(kind, method, None)) for method in ("targets", "toward"))


class Game(ABC):
    """Only `start` and `step` are required. See docs/your-own-world.md."""

    parameters: ClassVar[Mapping[str, tuple[float, float]]] = {}  # the range of each
    sees_actions: ClassVar[bool] = True
    sees_reward: ClassVar[bool] = True  # false only in matrix games, whose payoffs are hidden
    empty_seat_action: ClassVar[str | None] = None  # what the rules play for one who has left
    reward_scale: ClassVar[float] = 1.0  # about what a good episode earns

    @abstractmethod
    def start(self, rng: "Generator") -> Any:
        """The opening state: a NamedTuple of numbers and tuples."""

    @abstractmethod
    def step(
        self, state: Any, actions: tuple[int, ...], task: int, rng: "Generator"
    ) -> tuple[Any, float]:
        """The next state, and the team's reward."""

    @_default
    def is_finished(self, state: Any) -> bool:
        return False

    @_default
    def observe(self, state: Any, seat: int) -> Any:
        """What a seat sees: a NamedTuple like a state."""
        return state

    @_default
    def legal_actions(self, state: Any, seat: int) -> Iterable[int] | None:
        """The actions that a seat may take. With None, all of them."""
        return None

    @_default
    def guided_action(self, state: Any, seat: int, task: int) -> int | None:
        """The rollout policy: how a planner plays beyond its tree. With None, at random."""
        return None

    def features(self, state: Any) -> Any:
        """What Q-learning tells views apart by."""
        return state
