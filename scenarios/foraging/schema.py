"""The keys of a foraging scenario. The defaults are the paper's setting."""

from typing import TYPE_CHECKING, Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from adhoclab.agents.foraging.options import AdversaryOptions, LearnerOptions, Range, Share
from adhoclab.agents.options import AgentOptions
from adhoclab.scenarios.foraging import names
from adhoclab.scenarios.schema import Scenario, Side, Steps
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.settings import Fraction

if TYPE_CHECKING:
    from adhoclab.sim.foraging.model import ForagingModel

MAX_AGENTS = 250
MAX_ITEMS = 2000
MAX_DISTANCE_ENTRIES = 500_000_000  # cells × items × planners, at two bytes each

Count = Annotated[int, Field(ge=0, le=MAX_AGENTS)]
TypeName = Annotated[str, AfterValidator(names.TYPES.canonical)]


def _modelled(types: tuple[str, ...]) -> tuple[str, ...]:
    if strangers := [name for name in types if name not in names.TYPES.entries]:
        raise ValueError(f"only built-in types can be imagined, not {strangers[0]!r}")
    return tuple(dict.fromkeys(types))


BelievedTypes = Annotated[tuple[TypeName, ...], Field(min_length=1), AfterValidator(_modelled)]


class Teammates(AgentOptions):
    count: Count = 5
    """How many there are."""
    types: tuple[TypeName, ...] = Field(("l1", "l2"), min_length=1)
    """Each teammate's type is drawn from these."""
    lineup: tuple[TypeName, ...] | None = Field(None, max_length=MAX_AGENTS)
    """Exact types, in place of `count` and the draw."""
    parameter_range: Range = (0.5, 1.0)
    """Level, radius and angle are each uniform in this range."""
    noise: Fraction = 0.0
    """The chance of a uniform action in place of the chosen one."""

    @property
    def size(self) -> int:
        return self.count if self.lineup is None else len(self.lineup)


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


class ForagingScenario(Scenario):
    size: tuple[Side, Side] = (20, 20)
    """Width and height."""
    items: int = Field(20, ge=1, le=MAX_ITEMS)
    """How many there are to collect. Weights are uniform in [0, 1]."""
    obstacles: int = Field(10, ge=0)
    """How many cells are walls."""
    max_steps: Steps = 1000
    """The episode is cut short after this many steps."""
    teammates: Teammates = Teammates()
    adversary: Adversary = Adversary()
    learner: Learner = Learner()

    @model_validator(mode="after")
    def _fits(self) -> Self:
        planners = self.adversary.count + self.learner.count
        agents, cells = self.teammates.size + planners, self.size[0] * self.size[1]
        if not 1 <= agents <= MAX_AGENTS:
            raise ValueError(f"there are {agents} agents in all; 1 to {MAX_AGENTS} are allowed")
        if self.items + self.obstacles + agents > cells or 2 * self.items > cells:
            raise self.overfull()
        if (entries := cells * self.items * planners) > MAX_DISTANCE_ENTRIES:
            raise ValueError(
                f"cells × items × (learners + adversaries) is {entries:,}; "
                f"the limit is {MAX_DISTANCE_ENTRIES:,}"
            )
        return self

    def overfull(self) -> BadInputError:
        agents = self.teammates.size + self.adversary.count + self.learner.count
        width, height = self.size
        return BadInputError(
            f"the board is overfull: {self.items} items, {self.obstacles} obstacles and {agents} "
            f"agents do not fit {width}×{height} = {width * height} cells with every item "
            "reachable and off the others' sides; use a larger size or fewer items"
        )

    @model_validator(mode="after")
    def _assume_what_is_public(self) -> Self:
        """Unless told otherwise, planners know what teammates are drawn from, but not the draw."""
        pool = self.teammates.types
        if not set(self.teammates.lineup or ()) <= set(pool):
            pool = tuple(names.TYPES.entries)
        public = {
            "types": tuple(name for name in names.TYPES.entries if name in pool) or ("l1", "l2"),
            "parameter_range": self.teammates.parameter_range,
        }
        for table in ("adversary", "learner"):
            planner = getattr(self, table).model_copy()
            vars(planner).update(
                {k: v for k, v in public.items() if k not in planner.model_fields_set}
            )
            vars(self)[table] = planner
        return self

    def build(self, seed: int) -> "ForagingModel":
        from adhoclab.scenarios.foraging.cast import build_model
        from adhoclab.scenarios.foraging.generator import generate

        return build_model(self, generate(self, seed), seed)
