"""The keys of a foraging scenario. The default board and team are the paper's."""

from collections.abc import Iterator, Mapping
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from adhoclab.scenarios import schema
from adhoclab.scenarios.foraging.changes import MAX_CHANGES, Change, latecomers, require_possible
from adhoclab.scenarios.foraging.scripted import (
    ITEMS,
    WALL,
    ForagingExpectation,
    PlacedForager,
    require_reachable,
)
from adhoclab.scenarios.schema import Count, Implied, Side, Steps
from adhoclab.scenarios.scripted import AgentLetter, ItemLetter, ScriptedScenario
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.settings import AnyCase, EachOnce, Section, Share

MAX_ITEMS = 2000
MAX_DISTANCE_ENTRIES = 500_000_000  # cells × items × planners, at three bytes each
MAX_HYPOTHESES = 20_000_000  # held by all planners together, at under a hundred bytes each
MAX_WEIGHT = 4  # an item has four sides, and a level is at most 1
LEADERS = ("l1", "l2")
PUBLISHED = (*LEADERS, "l3", "l4", "f1", "f2")


def _ascending(bounds: tuple[float, float]) -> tuple[float, float]:
    if bounds[0] > bounds[1]:
        raise ValueError(f"a range is [lowest, highest], not {list(bounds)}")
    return bounds


Range = Annotated[tuple[Share, Share], AfterValidator(_ascending)]
Weight = Annotated[float, Field(ge=0, le=MAX_WEIGHT)]


class OeataOptions(Section):
    estimators: int = Field(default=100, ge=1, le=10_000)
    """N: estimators for each agent and type. `pomcp` keeps as many particles in all."""
    tolerance: int = Field(default=2, ge=0)
    """ξ: an estimator goes when its run of misses exceeds this."""
    mutation: float = Field(default=0.2, ge=0, le=1)
    """m: the share of new estimators that are uniform, not drawn from the bags."""
    aggregate: Annotated[Literal["mean", "median", "mode"], AnyCase] = "mean"
    """How a set of estimators becomes one estimate."""
    suspicion: Annotated[Literal["forgiving", "printed"], AnyCase] = "forgiving"
    """`printed` never clears a suspect, as in the paper's text."""


class BayesOptions(Section):
    erratic: float = Field(default=0.10, ge=0, lt=0.5)
    """The prior that an agent is an adversary that heads for no item."""
    disguised: float = Field(default=0.05, ge=0, lt=0.5)
    """The prior that it is an adversary that plays a teammate. With both at 0, it trusts all."""


class Teammates(schema.Teammates):
    types: schema.Types = LEADERS
    """Each teammate's type is drawn from these."""
    parameter_range: Range = (0.5, 1.0)
    """Level, radius and angle are each uniform in this range."""


class Adversary(schema.Adversary):
    count: Count = 1
    """How many there are. They are strangers to each other too."""
    parameter_range: Range = (0.5, 1.0)
    """The range that it believes parameters lie in. By default, the teammates' own."""
    types: schema.BelievedTypes = ()
    """The types that it believes possible. By default, the built-in ones that may be drawn."""
    rollout: Annotated[Literal["guided", "random"], AnyCase] = "random"
    """How `uct-h` plays beyond the tree: at random as in the paper, or getting in the way."""
    imagines: Annotated[Literal["leaders", "obstacles"], AnyCase] = "leaders"
    """What it takes the others for. With `obstacles`, the paper's text, it walks at random."""


class Learner(schema.Learner):
    policy: schema.LearnerName = "uct-h"
    """How it acts."""
    estimator: schema.EstimatorName = "oeata-a"
    """How it works out what the others are. `plastic` and `oracle` have their own by default."""
    parameter_range: Range = (0.5, 1.0)
    """The range that it believes parameters lie in. By default, the teammates' own."""
    level: Share = 1.0
    """What it can lift alone."""
    radius: Share = 1.0
    """How far it sees, as a share of the board's diagonal."""
    angle: Share = 1.0
    """The width of its view cone, as a share of a full turn."""
    particles: int = Field(default=3000, ge=10, le=50_000)
    """How many `bayes` starts with, for each agent and type."""
    oeata: OeataOptions = OeataOptions()
    """How `oeata-a` and `oeata` learn."""
    bayes: BayesOptions = BayesOptions()
    """What `bayes` believes at first."""

    @property
    def particles_each(self) -> int:
        return self.oeata.estimators


class ForagingScenario(ScriptedScenario):
    symbols = WALL + ITEMS
    legend = "'.' for floor, '#' for walls, A to Z for agents, and a to z or 0 to 9 for items"
    unscripted: ClassVar[PlacedForager] = PlacedForager.model_construct()

    size: tuple[Side, Side] = (20, 20)
    """Width and height."""
    items: int = Field(default=20, ge=1, le=MAX_ITEMS)
    """How many there are to collect."""
    weight_range: Annotated[tuple[Weight, Weight], AfterValidator(_ascending)] = (0.0, 1.0)
    """Weights are uniform in this range, as far as the honest agents can lift them together."""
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
    weights: Annotated[dict[ItemLetter, Weight], EachOnce] = Field(default={})
    """The weights of the map's lettered items. One that is left out is drawn."""
    agents: Annotated[Mapping[AgentLetter, PlacedForager], EachOnce] = Field(default={})
    """A table for each capital letter on the map."""
    changes: tuple[Change, ...] = Field(default=(), max_length=MAX_CHANGES)
    """Agents that leave, arrive, switch type or betray the team, each at a given step."""
    expect: tuple[ForagingExpectation, ...] = ()
    """What `adhoclab check` holds the episode to."""

    @property
    def is_open(self) -> bool:
        return bool(self.changes or self.teammates.is_open)

    @property
    def is_roomy(self) -> bool:
        """Whether items get a way right round them where they can, since agents will wait there."""
        return self.weight_range[1] > 1

    @property
    def latecomers(self) -> list[int]:
        """The seats of the map's agents that start off the board."""
        late = latecomers(self.changes)
        return [seat for seat, letter in enumerate(self.placed) if letter in late]

    def implied(self) -> Iterator[Implied]:
        yield from super().implied()
        if self.drawing:
            yield Implied("obstacles", len(self.drawing.find(WALL)), "the map")
            if items := self.drawing.find(ITEMS):
                yield Implied("items", len(items), "the map")
        if not self.placed:
            yield from self.teammates.implied_count(5)
        built_in, pool = self._public_types(), self.teammates.types
        own = tuple(name for name in dict.fromkeys(pool) if name not in built_in)
        yield Implied("adversary.types", built_in or LEADERS)
        yield Implied("learner.types", built_in + own)
        for planner in ("adversary", "learner"):
            yield Implied(f"{planner}.parameter_range", self.teammates.parameter_range)
        if self.learner.policy in ("plastic", "oracle"):
            yield Implied("learner.estimator", self.learner.policy)
        else:
            yield Implied("learner.estimator", "oeata-a")

    def _public_types(self) -> tuple[str, ...]:
        """The built-in types that may be drawn. Exact types never narrow it, and are never named.

        Where one lies outside, all that can be said is that a teammate may be anything.
        """
        built_in, pool = self.catalogue("teammate type").entries, self.teammates.types
        scripted = (agent.type for agent in (*self.agents.values(), *self.changes))
        exact = {*(self.teammates.lineup or ()), *scripted}.intersection(built_in)
        if not exact.issubset(pool):
            return (
                PUBLISHED
                if {*exact, *pool}.isdisjoint(built_in.keys() - PUBLISHED)
                else (*built_in,)
            )
        return tuple(name for name in built_in if name in pool)

    def letters(self) -> Iterator[tuple[str, str]]:
        yield from super().letters()
        yield from (("weights", letter) for letter in self.weights)
        yield from ((f"changes[{n}]", it.agent) for n, it in enumerate(self.changes, 1) if it.agent)

    @model_validator(mode="after")
    def _changes_can_happen(self) -> Self:
        require_possible(self.changes, self.placed, self.teammates.turnover > 0)
        return self

    @model_validator(mode="after")
    def _fits(self) -> Self:
        agents, cells = self.agent_count, self.size[0] * self.size[1]
        if self.items > MAX_ITEMS:
            raise ValueError(f"map: there are {self.items:,} items; the limit is {MAX_ITEMS:,}")
        if self.items + self.obstacles + agents > cells:
            raise self.overfull()
        if 2 * self.items > cells and not self.drawing:
            raise self.overfull()
        planners = self._most_adversaries() + self.learner.count
        if (entries := cells * self.items * planners) > MAX_DISTANCE_ENTRIES:
            raise ValueError(
                f"cells × items × (learners + adversaries) is {entries:,}; "
                f"the limit is {MAX_DISTANCE_ENTRIES:,}"
            )
        if (held := self._hypotheses()) > MAX_HYPOTHESES:
            raise ValueError(
                f"the learners and adversaries would hold {held:,} hypotheses and search nodes; "
                f"the limit is {MAX_HYPOTHESES:,}. Use fewer of them, particles or iterations"
            )
        return self

    def _most_adversaries(self) -> int:
        betrayals = sum(change.event == "betray" for change in self.changes)
        return self.adversary.count + (
            self.teammates.count if self.teammates.betrayal else betrayals
        )

    def _hypotheses(self) -> int:
        learner, adversary, agents = self.learner, self.adversary, self.agent_count
        joint = min(learner.particles_each * agents, 20_000 // len(learner.types))
        each = {"bayes": learner.particles, "pomcp": joint}.get(
            learner.estimator, learner.particles_each
        )
        return sum(
            planners
            * (
                agents * (len(it.types) * max(count, 128) + min(it.iterations, 1000))
                + it.iterations
            )
            for it, planners, count in (
                (learner, learner.count, each),
                (adversary, self._most_adversaries(), 0),
            )
        )

    @model_validator(mode="after")
    def _map_is_playable(self) -> Self:
        if drawing := self.drawing:
            team = [drawing.named[key] for key, it in self.placed.items() if it.role != "adversary"]
            require_reachable(drawing, team if self.placed and drawing.find(ITEMS) else None)
        return self

    def overfull(self) -> BadInputError:
        width, height = self.size
        return BadInputError(
            f"the board is overfull: {self.items} items, {self.obstacles} obstacles and "
            f"{self.agent_count} agents do not fit {width}×{height} = {width * height} cells with "
            "every item reachable and off the others' sides; use a larger size or fewer of them"
        )
