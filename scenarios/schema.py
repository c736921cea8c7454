"""What the scenarios of every world have in common."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import AfterValidator as After
from pydantic import BeforeValidator, Field, ValidationInfo, create_model, model_validator

from adhoclab.agents.options import AgentOptions, LearnerOptions, SearchOptions
from adhoclab.scenarios.catalogue import Catalogue, resolved, tidy_name
from adhoclab.sim.errors import fold
from adhoclab.sim.frame import Role, Seat, Setup
from adhoclab.sim.settings import AnyCase, EachOnce, Fraction, Section, as_meant

if TYPE_CHECKING:
    from numpy.random import Generator

    from adhoclab.sim.episode import Episode, Reseating

MAX_SIDE = 250
MAX_STEPS = 1_000_000
MAX_AGENTS = 250


@dataclass(frozen=True)
class Choice:
    """Validates a name by the world's catalogue of this kind, or by the scenario's own types."""

    kind: str
    may_be_named: bool = False

    def __call__(self, name: str, info: ValidationInfo, /) -> str:
        context: Any = info.context
        if self.may_be_named and fold(name) in context["types"]:
            return fold(name)
        return str(context["schema"].catalogue(self.kind).canonical(name))


def _task(value: Any) -> int | str:
    if isinstance(value, str) and fold(value) == "random":
        return "random"
    if type(value) is not int or value < 1:
        raise ValueError(f'should be a number from 1, without quotes, or "random", not {value!r}')
    return value


Overlay = Literal["cones", "estimates", "routes", "search", "futures", "trails", "fog"]
Side = Annotated[int, Field(ge=1, le=MAX_SIDE)]
Size = Annotated[tuple[Side, Side], BeforeValidator(lambda it: (it, it) if type(it) is int else it)]
Steps = Annotated[int, Field(ge=1, le=MAX_STEPS)]
Count = Annotated[int, Field(ge=0, le=MAX_AGENTS)]
Task = Annotated[int | str, BeforeValidator(_task)]
TypeName = Annotated[str, After(Choice("teammate type", may_be_named=True))]
Types = Annotated[tuple[TypeName, ...], Field(min_length=1)]
BelievedTypes = Annotated[Types, After(lambda types: tuple(dict.fromkeys(types)))]
LearnerName = Annotated[str, After(Choice("learner", may_be_named=True))]
EstimatorName = Annotated[str, After(Choice("estimator"))]

_CLASS: Any = Annotated[str, After(Choice("teammate type")), Field(description="What it is.")], ...
NamedType: Any = create_model("NamedType", __base__=AgentOptions, **{"class": _CLASS})


class Implied(NamedTuple):
    """A value that follows from other keys, and stands in where its own key is left out."""

    key: str  # `name` or `table.name`
    value: Any
    fixed_by: str | None = None  # the key that it may not contradict; None for a mere default


class Teammates(AgentOptions):
    types: Types = ()
    """Each teammate's type is drawn from these."""
    noise: Fraction = 0.0
    """The chance of a uniform action in place of the chosen one. Learners know it."""
    count: Count = 1
    """How many there are."""
    lineup: tuple[TypeName, ...] | None = Field(default=None, max_length=MAX_AGENTS)
    """Exact types, in place of the draw. They set `count`."""
    switching: Fraction = 0.0
    """The chance, for each teammate and step, that it draws a new type and parameters."""
    turnover: Fraction = 0.0
    """The chance, likewise, that it leaves. A stranger takes its seat some steps later."""
    absence: float = Field(default=10, ge=1)
    """With `turnover`, the mean number of steps for which a seat stays empty."""
    betrayal: Fraction = 0.0
    """The chance, likewise, that it becomes an adversary for good."""

    @property
    def is_open(self) -> bool:
        return bool(self.switching or self.turnover or self.betrayal)

    def pool(self, usual: tuple[str, ...]) -> tuple[str, ...]:
        """The distinct types that are drawn from, in a world that has these unless told."""
        return tuple(dict.fromkeys(self.types if "types" in self.model_fields_set else usual))

    def implied_types(self, usual: tuple[str, ...]) -> Iterator[Implied]:
        yield Implied("teammates.types", usual)
        yield Implied("learner.types", self.pool(usual))
        yield Implied("adversary.types", self.pool(usual))

    def implied_count(self, usual: int) -> Iterator[Implied]:
        if self.lineup is None:
            yield Implied("teammates.count", usual)
        else:
            yield Implied("teammates.count", len(self.lineup), "teammates.lineup")

    def draw(self, count: int, rng: "Generator") -> list[str]:
        drawn = rng.integers(len(self.types), size=count)
        return list(self.lineup or [self.types[index] for index in drawn])


class Adversary(SearchOptions):
    count: Count = 0
    """How many there are. They are strangers to each other too."""
    policy: Annotated[str, After(Choice("adversary"))] = "uct-h"
    """How it acts."""
    types: BelievedTypes = ()
    """The types that it believes possible. By default, those that teammates are drawn from."""
    rollout: Annotated[Literal["guided", "random"], AnyCase] = "random"
    """How `uct-h` plays beyond the tree: at random as in the paper, or by the rollout policy."""


class Learner(LearnerOptions):
    policy: LearnerName = "uct"
    """How it acts."""
    estimator: EstimatorName | None = None
    """How it works out what the others are. By default, the policy's own."""
    types: BelievedTypes = ()
    """The types that it believes possible. By default, those that teammates are drawn from."""
    count: Count = 1
    """How many there are. They are strangers to each other too."""
    switching: Fraction = 0.0
    """The chance of a switch that it reckons with. By default, the teammates' own."""
    betrayal: Fraction = 0.0
    """The chance of a betrayal that `bayes` reckons with. By default, the teammates' own."""


class Scenario(Section):
    """A world, and its validated settings.

    Validating imports neither Mesa nor Numba, so bad input fails fast. So the classes that play
    are named here, as module:Class.
    """

    setup_class: ClassVar[str]  # the truth about an episode, which names its picture
    model_class: ClassVar[str]  # the Mesa model
    models: ClassVar[str]  # what it tells estimators and planners
    observer: ClassVar[str]  # what the RL environments observe
    agent_class: ClassVar[str] = "adhoclab.standalone:Agent"  # its learner, in another's loop
    boards: ClassVar[str | None] = None  # makes a compiled board: see agents/boards.py
    mesa_only: ClassVar[tuple[str, ...]] = (  # settings that compiled boards cannot follow
        *("map", "changes", "adversary.count"),
        *("teammates.switching", "teammates.turnover", "teammates.betrayal"),
    )
    reward_name: ClassVar[str] = "reward"  # what a figure's title may call it
    least_reward: ClassVar[float] = -math.inf  # of an episode, where a figure's intervals stop
    _secrets: ClassVar[tuple[str, ...]] = ("task",)  # settings that agents may not read

    world: str
    """`foraging`, `pursuit`, `matrix`, `lbf`, or `module:Class` for a world of your own."""
    description: str = ""
    """A line for `adhoclab list` and the viewer."""
    overlays: tuple[Annotated[Overlay, AnyCase], ...] | None = None
    """What the viewer draws over the board at first, unless `--overlays` says."""
    max_steps: Steps = 100
    """The episode is cut short after this many steps."""
    teammates: Teammates = Teammates()
    """The strangers that the learner joins."""
    adversary: Adversary = Adversary()
    """It looks like a teammate, and works against the team."""
    learner: Learner = Learner()
    """The ad hoc agent."""
    types: Annotated[Mapping[Annotated[str, After(fold)], NamedType], EachOnce] = Field(default={})
    """Types with names and options of their own."""
    metrics: dict[str, Annotated[str, BeforeValidator(as_meant), After(tidy_name)]] = Field(
        default={}
    )
    """Measures of your own, as `name = "module:function"`. Each is given the Mesa model."""

    @classmethod
    @abstractmethod
    def catalogues(cls) -> tuple[Catalogue, ...]:
        """The names of its learners, estimators, adversaries and types."""

    @classmethod
    @cache
    def catalogue(cls, kind: str) -> Catalogue:
        return next(each for each in cls.catalogues() if each.kind == kind)

    @classmethod
    def named(cls, name: str) -> dict[str, Any] | None:
        """The settings that a name spells out, in a world that has a pattern for names."""
        return None

    @property
    def agent_count(self) -> int:
        return self.teammates.count + self.adversary.count + self.learner.count

    def table_of(self, role: Role) -> Any:
        return self.teammates if role == Role.TEAMMATE else getattr(self, role)

    @abstractmethod
    def draw_setup(self, seed: int) -> Setup:
        """The whole truth about an episode, before its first step."""

    def common_setup(self) -> dict[str, Any]:
        """The fields that every set-up has, other than its seats."""
        return {
            "max_steps": self.max_steps,
            "believed_types": self.learner.types,
            "is_open": self.teammates.is_open,
        }

    def draw_types(self, rng: "Generator") -> list[str]:
        """One for each teammate."""
        return self.teammates.draw(self.teammates.count, rng)

    def draw_strangers(self, rng: "Generator") -> list[Any]:
        """The teammates and the adversaries, in the order of their seats."""
        strangers = [self.newcomer(Role.TEAMMATE, rng, name) for name in self.draw_types(rng)]
        for _ in range(self.adversary.count):  # a seat's number must not betray its role
            adversary = self.newcomer(Role.ADVERSARY, rng, self.adversary.policy)
            strangers.insert(rng.integers(len(strangers) + 1), adversary)
        return strangers

    def newcomer(self, role: Role, rng: "Generator", policy: str) -> Seat:
        """An agent, with whatever else about it is drawn."""
        return Seat(role, policy)

    def successor(self, was: Any, role: Role, rng: "Generator", policy: str) -> Seat:
        """A newcomer in another's place."""
        return replace(was, **vars(self.newcomer(role, rng, policy)))  # type: ignore[no-any-return]

    def build(self, seed: int) -> "Episode[Any]":
        """The Mesa model, at its opening position."""
        setup = self.draw_setup(seed)  # first, so that an impossible board does not wait for Mesa
        from adhoclab.scenarios.builder import build

        return build(self, setup, seed)

    def model(self, setup: Any, policies: Any, seed: int, history: Any = None) -> "Episode[Any]":
        """A world that hides its state keeps the truth of each step in `history`."""
        return resolved(self.model_class)(setup, policies, seed)  # type: ignore[no-any-return]

    def rules(self, setup: Any) -> Any:
        """For planners to simulate by, if they are in plain Python. They hold no secret."""

    @cached_property
    def without_secrets(self) -> Self:
        """The settings that any agent may read: not the task, nor who is who and where."""
        fields = type(self).model_fields
        hidden = {name: fields[name].default for name in self._secrets if name in fields}
        believed = self.learner.types
        hidden["teammates"] = _blanked(self.teammates, lineup=None, types=believed)
        hidden["adversary"] = _blanked(self.adversary, policy="", options={}, types=believed)
        public = self.model_copy(update=hidden)
        vars(public).pop("drawing", None)  # of the map
        return public

    def blanked(self, setup: Any) -> Any:
        """A set-up without its secrets."""
        return replace(setup, task=0, seats=tuple(seat.anonymous() for seat in setup.seats))

    def believed_range(self, role: Role) -> tuple[Any, Any]:
        """Where an agent believes that the others' parameters lie: the lowest and the highest."""
        return 0.0, 1.0

    def task_prior(self, setup: Setup) -> Sequence[float]:
        """The odds that an agent gives each task at first."""
        return (1,) * len(setup.task_names)

    def dressed(self, setup: Any, policies: list[Any]) -> list[Any]:
        """Each seat's policy, in any wrappers that the settings call for."""
        return policies

    def turnover(self, truth: Any, seed: int) -> "Reseating | None":
        """What changes the team after each step, if anything does."""
        from adhoclab.scenarios.turnover import Turnover

        return Turnover(self, truth, seed) if truth.setup.is_open else None

    def most_changes(self) -> dict[tuple[Role, Role], int]:
        """How often in an episode, at most, a seat passes from one role to another, not absence."""
        team = self.teammates
        arrivals = team.count * (self.max_steps // 2) if team.turnover else 0
        betrayals = team.count if team.betrayal else 0
        return {(Role.ABSENT, Role.TEAMMATE): arrivals, (Role.TEAMMATE, Role.ADVERSARY): betrayals}

    def obstacles_to_boards(self, has_types: bool) -> Iterator[str]:
        """Why compiled boards cannot play it, with types in some seats or with all driven."""
        if not self.boards:
            yield f"the world is {self.world}"
        settings = self.settings()
        for key in self.mesa_only:
            table, _, name = key.rpartition(".")
            if (settings.get(table, {}) if table else settings).get(name):
                yield f"{key} is set"

    def settings(self) -> dict[str, Any]:
        """Every setting in plain values, which load back as the same scenario."""
        return self.model_dump(mode="json", exclude_none=True)

    def implied(self) -> Iterator[Implied]:
        yield Implied("learner.switching", self.teammates.switching)
        yield Implied("learner.betrayal", self.teammates.betrayal)

    @model_validator(mode="after")
    def _names_are_new(self) -> Self:
        for name in self.types:
            if ":" in name or name in {
                *self.catalogue("learner").entries,
                *self.catalogue("teammate type").entries,
            }:
                raise ValueError(
                    f"types.{name}: this name is taken, or has a colon; choose another"
                )
        return self

    @model_validator(mode="after")
    def _fill_in_what_is_implied(self) -> Self:
        # Written past pydantic, so that these still count as left out and follow later overrides.
        for key, value, fixed_by in list(self.implied()):
            table, _, name = key.rpartition(".")
            section = self
            if table:  # a copy, since other scenarios may share the table
                section = vars(self)[table] = getattr(self, table).model_copy()
            if name not in section.model_fields_set:
                vars(section)[name] = value
            elif fixed_by and (given := getattr(section, name)) != value:
                given, value = (list(v) if isinstance(v, tuple) else v for v in (given, value))
                raise ValueError(
                    f"{key} is {given}, but {fixed_by} makes it {value}; leave {key} out"
                )
        return self

    @model_validator(mode="after")
    def _has_agents(self) -> Self:
        if not 1 <= (count := self.agent_count) <= MAX_AGENTS:
            raise ValueError(f"there are {count} agents in all; 1 to {MAX_AGENTS} are allowed")
        return self


def _blanked(table: Section, **values: Any) -> Section:
    return table.model_copy(update=values)
