"""The keys of a pursuit scenario."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from adhoclab.scenarios import schema
from adhoclab.scenarios.pursuit.scripted import (
    FLANK_NAMES,
    PlacedAnimal,
    PursuitExpectation,
    flank_name,
)
from adhoclab.scenarios.schema import Implied, Size, Steps, Team
from adhoclab.scenarios.scripted import AgentLetter, ScriptedScenario
from adhoclab.sim.errors import fold
from adhoclab.sim.settings import AnyCase, EachOnce

MIN_SIDE = 3  # on a narrower torus, opposite sides of the prey are one cell
PREDATORS = {"surround": 4, "flank": 2}
CLASSIC_TYPES = ("greedy", "teammate-aware", "greedy-probabilistic", "probabilistic-destinations")


def _task(task: Any) -> str:
    if type(task) is int and 1 <= task <= len(FLANK_NAMES):
        return FLANK_NAMES[task - 1]
    if not isinstance(task, str):
        raise ValueError(f"should be 1 to {len(FLANK_NAMES)}, a name or 'random', not {task!r}")
    return "random" if fold(task) == "random" else flank_name(task)


class Learner(schema.Learner):
    count: int = Field(default=1, ge=0, le=max(PREDATORS.values()))
    """How many there are. Learners are strangers to each other too."""
    policy: schema.LearnerName = "plastic"
    """How it acts."""
    types: schema.BelievedTypes = ()
    """The types that it believes possible. By default, the usual ones and any others drawn."""
    iterations: int = Field(default=1000, ge=1, le=1_000_000)
    """Simulations for each decision."""


class PursuitScenario(ScriptedScenario):
    unscripted: ClassVar[PlacedAnimal] = PlacedAnimal.model_construct()

    size: Size = (10, 10)
    """Width and height of the torus, or one number for both."""
    capture: Annotated[Literal["surround", "flank"], AnyCase] = "surround"
    """Four predators surround the prey, or two flank it in a way that the learner is not told."""
    task: Annotated[str, BeforeValidator(_task)] = "random"
    """The way to flank: its name, its number from 1, or `random`."""
    max_steps: Steps = 10_000
    """The episode is cut short after this many steps."""
    teammates: Team = Team()
    """The strangers that the learner joins."""
    learner: Learner = Learner()
    """The ad hoc agent."""
    agents: Annotated[Mapping[AgentLetter, PlacedAnimal], EachOnce] = Field(default={})
    """A table for each capital letter on the map."""
    expect: tuple[PursuitExpectation, ...] = ()
    """What `adhoclab check` holds the episode to."""

    @property
    def placed(self) -> dict[str, Any]:
        return dict(sorted(super().placed.items(), key=lambda placed: placed[1].role == "prey"))

    def implied(self) -> Iterator[Implied]:
        yield from super().implied()
        if not self.placed:
            yield from self.teammates.implied(max(PREDATORS[self.capture] - self.learner.count, 0))
        usual = ("flanker",) if self.capture == "flank" else CLASSIC_TYPES
        drawn = self.teammates.types if "types" in self.teammates.model_fields_set else ()
        yield Implied("teammates.types", usual)
        yield Implied("learner.types", tuple(dict.fromkeys(usual + drawn)))

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if min(self.size) < MIN_SIDE:
            width, height = self.size
            raise ValueError(f"size is {width}×{height}; the least is {MIN_SIDE}×{MIN_SIDE}")
        prey = sum(agent.role == "prey" for agent in self.placed.values())
        if self.placed and prey != 1:
            raise ValueError(f"agents: one on the map should have role = 'prey', but {prey} do")
        teammates, learners = self.teammates.count, self.learner.count
        if teammates + learners != PREDATORS[self.capture]:
            raise ValueError(
                f"teammates.count is {teammates} and learner.count is {learners}, but it takes "
                f"exactly {PREDATORS[self.capture]} predators to {self.capture} the prey"
            )
        if self.capture == "surround" and self.task != "random":
            raise ValueError("task: there is only one way to surround; set capture = 'flank'")
        return self
