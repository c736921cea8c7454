"""The keys of a pursuit scenario."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from adhoclab.agents.options import AgentOptions
from adhoclab.agents.pursuit.options import CLASSIC_TYPES, PursuerOptions
from adhoclab.scenarios.pursuit import names
from adhoclab.scenarios.pursuit.scripted import (
    FLANK_NAMES,
    PlacedAnimal,
    PursuitExpectation,
    TypeName,
    flank_name,
)
from adhoclab.scenarios.schema import Implied, Side, Steps
from adhoclab.scenarios.scripted import AgentLetter, ByLetter, ScriptedScenario
from adhoclab.sim.errors import fold
from adhoclab.sim.settings import AnyCase

if TYPE_CHECKING:
    from adhoclab.sim.pursuit.model import PursuitModel

MIN_SIDE = 3  # on a narrower torus, opposite sides of the prey are one cell
PREDATORS = {"surround": 4, "flank": 2}
FLANKERS = ("flanker",)

Count = Annotated[int, Field(ge=0, le=max(PREDATORS.values()))]


def _modelled(types: tuple[str, ...]) -> tuple[str, ...]:
    if strangers := [name for name in types if name not in names.TYPES.entries]:
        raise ValueError(f"only built-in types can be imagined, not {strangers[0]!r}")
    return tuple(dict.fromkeys(types))


def _square(size: Any) -> Any:
    return (size, size) if isinstance(size, int) else size


def _task(task: Any) -> str:
    if type(task) is int and 1 <= task <= len(FLANK_NAMES):
        return FLANK_NAMES[task - 1]
    if not isinstance(task, str):
        raise ValueError(f"should be 1 to {len(FLANK_NAMES)}, a name or 'random', not {task!r}")
    return "random" if fold(task) == "random" else flank_name(task)


class Teammates(AgentOptions):
    count: Count = 3
    """How many there are. By default, as many as the capture needs besides the learners."""
    types: tuple[TypeName, ...] = Field(default=CLASSIC_TYPES, min_length=1)
    """Each teammate's type is drawn from these. To flank, the default is `flanker`."""
    lineup: tuple[TypeName, ...] | None = None
    """Exact types, in place of `count` and the draw."""


class Learner(PursuerOptions):
    count: Count = 1
    """How many there are. Learners are strangers to each other too."""
    policy: Annotated[str, AfterValidator(names.LEARNERS.canonical)] = "plastic"
    """How it acts."""
    types: Annotated[tuple[TypeName, ...], Field(min_length=1), AfterValidator(_modelled)] = (
        CLASSIC_TYPES
    )
    """The types that it has models of, whatever its teammates are. To flank, only `flanker`."""


class PursuitScenario(ScriptedScenario):
    unscripted: ClassVar[PlacedAnimal] = PlacedAnimal.model_construct()

    size: Annotated[tuple[Side, Side], BeforeValidator(_square)] = (10, 10)
    """Width and height of the torus, or one number for both."""
    capture: Annotated[Literal["surround", "flank"], AnyCase] = "surround"
    """Four predators surround the prey, or two flank it in a way that the learner is not told."""
    task: Annotated[str, BeforeValidator(_task)] = "random"
    """The way to flank: its name, its number from 1, or `random`."""
    max_steps: Steps = 10_000
    """The episode is cut short after this many steps."""
    teammates: Teammates = Teammates()
    """The strangers that the learner joins."""
    learner: Learner = Learner()
    """The ad hoc agent."""
    agents: Annotated[Mapping[AgentLetter, PlacedAnimal], ByLetter] = Field(default={})
    """A table for each capital letter on the map."""
    expect: tuple[PursuitExpectation, ...] = ()
    """What `adhoclab check` holds the episode to."""

    def build(self, seed: int) -> "PursuitModel":
        from adhoclab.scenarios.pursuit.cast import build_model, generate

        return build_model(self, generate(self, seed), seed)

    @property
    def cast(self) -> dict[str, Any]:
        return dict(sorted(super().cast.items(), key=lambda placed: placed[1].role == "prey"))

    def implied(self) -> Iterator[Implied]:
        yield from super().implied()
        if roles := Counter(agent.role for agent in self.cast.values()):
            yield Implied("teammates.count", roles["teammate"], "the map")
            yield Implied("learner.count", roles["learner"], "the map")
        elif self.teammates.lineup is not None:
            yield Implied("teammates.count", len(self.teammates.lineup), "teammates.lineup")
        else:
            yield Implied("teammates.count", max(PREDATORS[self.capture] - self.learner.count, 0))
        if self.capture == "flank":
            yield Implied("teammates.types", FLANKERS)
            yield Implied("learner.types", FLANKERS, "capture = 'flank'")

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if min(self.size) < MIN_SIDE:
            width, height = self.size
            raise ValueError(f"size is {width}×{height}; the least is {MIN_SIDE}×{MIN_SIDE}")
        prey = sum(agent.role == "prey" for agent in self.cast.values())
        if self.cast and prey != 1:
            raise ValueError(f"agents: one on the map should have role = 'prey', but {prey} do")
        if self.cast and self.teammates.lineup is not None:
            raise ValueError("teammates.lineup: the map has agents, so give each a type instead")
        teammates, learners = self.teammates.count, self.learner.count
        if teammates + learners != PREDATORS[self.capture]:
            raise ValueError(
                f"teammates.count is {teammates} and learner.count is {learners}, but it takes "
                f"exactly {PREDATORS[self.capture]} predators to {self.capture} the prey"
            )
        if self.capture == "surround" and self.task != "random":
            raise ValueError("task: there is only one way to surround; set capture = 'flank'")
        return self

    @model_validator(mode="after")
    def _can_practise(self) -> Self:
        learner, teammates = self.learner, self.teammates
        if learner.policy == "q-learning" and learner.count and learner.training_episodes:
            types = [agent.type for agent in self.agents.values() if agent.type]
            types += teammates.lineup or teammates.types
            if learner.count > 1 or not names.TYPES.entries.keys() >= set(types):
                raise ValueError(
                    "q-learning can train only beside teammates of built-in types; "
                    "use those, or set learner.training_episodes = 0"
                )
        return self
