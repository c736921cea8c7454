"""The keys of a foraging scenario. The defaults are the paper's setting."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, ClassVar, Self

from pydantic import AfterValidator, Field, model_validator

from adhoclab.agents.foraging.options import AdversaryOptions, LearnerOptions, Range, Share
from adhoclab.agents.options import AgentOptions
from adhoclab.scenarios.foraging import names
from adhoclab.scenarios.foraging.scripted import (
    ITEMS,
    WALL,
    ForagingExpectation,
    PlacedForager,
    TypeName,
    require_reachable,
)
from adhoclab.scenarios.schema import Implied, Side, Steps
from adhoclab.scenarios.scripted import AgentLetter, ByLetter, ItemLetter, ScriptedScenario
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.settings import Fraction

if TYPE_CHECKING:
    from adhoclab.sim.foraging.model import ForagingModel

MAX_AGENTS = 250
MAX_ITEMS = 2000
MAX_DISTANCE_ENTRIES = 500_000_000  # cells × items × planners, at three bytes each

Count = Annotated[int, Field(ge=0, le=MAX_AGENTS)]


def _modelled(types: tuple[str, ...]) -> tuple[str, ...]:
    if strangers := [name for name in types if name not in names.TYPES.entries]:
        raise ValueError(f"only built-in types can be imagined, not {strangers[0]!r}")
    return tuple(dict.fromkeys(types))


BelievedTypes = Annotated[tuple[TypeName, ...], Field(min_length=1), AfterValidator(_modelled)]


class Teammates(AgentOptions):
    count: Count = 5
    """How many there are."""
    types: tuple[TypeName, ...] = Field(default=("l1", "l2"), min_length=1)
    """Each teammate's type is drawn from these."""
    lineup: tuple[TypeName, ...] | None = Field(default=None, max_length=MAX_AGENTS)
    """Exact types, in place of the draw. They set `count`."""
    parameter_range: Range = (0.5, 1.0)
    """Level, radius and angle are each uniform in this range."""
    noise: Fraction = 0.0
    """The chance of a uniform action in place of the chosen one."""


class Adversary(AdversaryOptions):
    count: Count = 1
    """How many there are."""
    policy: Annotated[str, AfterValidator(names.ADVERSARIES.canonical)] = "uct-h"
    """How it acts."""
    types: BelievedTypes = ("l1", "l2")
    """The types that it believes possible. By default, those that teammates are drawn from."""


class Learner(LearnerOptions):
    count: Count = 1
    """How many there are. Learners are strangers to each other too."""
    policy: Annotated[str, AfterValidator(names.LEARNERS.canonical)] = "uct-h"
    """How it acts."""
    estimator: Annotated[str, AfterValidator(names.ESTIMATORS.canonical)] = "oeata-a"
    """How it works out what the others are."""
    types: BelievedTypes = ("l1", "l2")
    """The types that it believes possible. By default, those that teammates are drawn from."""
    radius: Share = 1.0
    """How far it sees, as a share of the board's diagonal."""
    angle: Share = 1.0
    """The width of its view cone, as a share of a full turn."""


class ForagingScenario(ScriptedScenario):
    symbols = WALL + ITEMS
    legend = "'.' for floor, '#' for walls, A to Z for agents, and a to z or 0 to 9 for items"
    unscripted: ClassVar[PlacedForager] = PlacedForager.model_construct()

    size: tuple[Side, Side] = (20, 20)
    """Width and height."""
    items: int = Field(default=20, ge=1, le=MAX_ITEMS)
    """How many there are to collect. Weights are uniform in [0, 1]."""
    obstacles: int = Field(default=10, ge=0)
    """How many cells are walls."""
    max_steps: Steps = 1000
    """The episode is cut short after this many steps."""
    teammates: Teammates = Teammates()
    """The strangers that the learner joins."""
    adversary: Adversary = Adversary()
    """It looks like a teammate, and works against the team."""
    learner: Learner = Learner()
    """The ad hoc agent."""
    weights: Annotated[dict[ItemLetter, Fraction], ByLetter] = Field(default={})
    """The weights of the map's lettered items. One that is left out is drawn."""
    agents: Annotated[Mapping[AgentLetter, PlacedForager], ByLetter] = Field(default={})
    """A table for each capital letter on the map."""
    expect: tuple[ForagingExpectation, ...] = ()
    """What `adhoclab check` holds the episode to."""

    def build(self, seed: int) -> "ForagingModel":
        from adhoclab.scenarios.foraging.generator import generate

        setup = generate(self, seed)  # first, so that an overfull board does not wait for Mesa
        from adhoclab.scenarios.foraging.cast import build_model

        return build_model(self, setup, seed)

    @property
    def agent_count(self) -> int:
        return self.teammates.count + self.adversary.count + self.learner.count

    def implied(self) -> Iterator[Implied]:
        yield from super().implied()
        if self.drawing:
            yield Implied("obstacles", len(self.drawing.find(WALL)), "the map")
            if items := self.drawing.find(ITEMS):
                yield Implied("items", len(items), "the map")
        if roles := Counter(agent.role for agent in self.cast.values()):
            yield Implied("teammates.count", roles["teammate"], "the map")
            yield Implied("adversary.count", roles["adversary"], "the map")
            yield Implied("learner.count", roles["learner"], "the map")
        elif self.teammates.lineup is not None:
            yield Implied("teammates.count", len(self.teammates.lineup), "teammates.lineup")
        for planner in ("adversary", "learner"):
            yield Implied(f"{planner}.types", self._public_types())
            yield Implied(f"{planner}.parameter_range", self.teammates.parameter_range)

    def _public_types(self) -> tuple[str, ...]:
        """What teammates are drawn from. Exact types never narrow it, and are never named in it.

        Where one lies outside, all that can be said is that a teammate may be anything.
        """
        built_in, pool = names.TYPES.entries, self.teammates.types
        exact = {*(self.teammates.lineup or ()), *(agent.type for agent in self.agents.values())}
        if any(name in exact and name not in pool for name in built_in):
            return tuple(built_in)
        return tuple(name for name in built_in if name in pool) or Teammates().types

    def letters(self) -> Iterator[tuple[str, str]]:
        yield from super().letters()
        yield from (("weights", letter) for letter in self.weights)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        agents, cells = self.agent_count, self.size[0] * self.size[1]
        if not 1 <= agents <= MAX_AGENTS:
            raise ValueError(f"there are {agents} agents in all; 1 to {MAX_AGENTS} are allowed")
        if self.items > MAX_ITEMS:
            raise ValueError(f"map: there are {self.items:,} items; the limit is {MAX_ITEMS:,}")
        if self.items + self.obstacles + agents > cells:
            raise self.overfull()
        if 2 * self.items > cells and not self.drawing:
            raise self.overfull()
        planners = self.adversary.count + self.learner.count
        if (entries := cells * self.items * planners) > MAX_DISTANCE_ENTRIES:
            raise ValueError(
                f"cells × items × (learners + adversaries) is {entries:,}; "
                f"the limit is {MAX_DISTANCE_ENTRIES:,}"
            )
        return self

    @model_validator(mode="after")
    def _map_is_playable(self) -> Self:
        if self.cast and self.teammates.lineup is not None:
            raise ValueError("teammates.lineup: the map has agents, so give each a type instead")
        if drawing := self.drawing:
            team = [drawing.named[key] for key, it in self.cast.items() if it.role != "adversary"]
            require_reachable(drawing, team if self.cast and drawing.find(ITEMS) else None)
        return self

    def overfull(self) -> BadInputError:
        width, height = self.size
        return BadInputError(
            f"the board is overfull: {self.items} items, {self.obstacles} obstacles and "
            f"{self.agent_count} agents do not fit {width}×{height} = {width * height} cells with "
            "every item reachable and off the others' sides; use a larger size or fewer of them"
        )
