"""The keys of an `lbf` scenario."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from adhoclab.scenarios import schema
from adhoclab.scenarios.lbf.names import HELD_OUT, MODELLED
from adhoclab.scenarios.schema import MAX_AGENTS, Count, Implied, Side, Size, Steps, Team, TypeName
from adhoclab.scenarios.scripted import AgentLetter, Placed, ScriptedScenario
from adhoclab.sim.lbf.setup import (
    ACTION_NAMES,
    LIFTERS,
    MAX_FOOD_CELLS,
    SPACING,
    TOP_LEVEL,
    check_room,
)
from adhoclab.sim.settings import AnyCase, EachOnce

MAX_FOODS = 500
DIGITS = "123456789"


class PlacedPlayer(Placed):
    actions: ClassVar[Mapping[str, int]] = {name: at for at, name in enumerate(ACTION_NAMES)}

    role: Annotated[Literal["teammate", "learner"], AnyCase] = "teammate"
    """A learner takes its settings from `[learner]`."""
    type: TypeName | None = None
    """A teammate's type. Left out, it is drawn from `teammates.types`."""
    level: int = Field(default=1, ge=1, le=9)
    """What it adds to a load."""

    @model_validator(mode="after")
    def _suits_its_role(self) -> Self:
        if self.type and self.role != "teammate":
            raise ValueError("type is for teammates; a learner's is learner.policy")
        return self


class Learner(schema.Learner):
    count: Count = 1
    """How many there are. Learners are strangers to each other too."""
    policy: schema.LearnerName = "helper"
    """How it acts."""
    types: schema.BelievedTypes = ()
    """The types that it believes possible. By default `stranger`, and those that teammates are
    drawn from, unless they are held out."""
    iterations: int = Field(default=420, ge=1, le=1_000_000)
    """Simulations for each decision."""
    depth: int = Field(default=25, ge=1, le=100_000)
    """Steps in a simulation, at most."""


class LbfScenario(ScriptedScenario):
    symbols: ClassVar[str] = DIGITS
    legend: ClassVar[str] = "'.' for floor, capital letters for players, and a food's level"
    unscripted: ClassVar[PlacedPlayer] = PlacedPlayer.model_construct()

    size: Size = (12, 12)
    """Width and height, or one number for both."""
    players: int = Field(default=2, ge=1, le=MAX_AGENTS)
    """How many there are. Those that are not learners are teammates."""
    foods: int = Field(default=6, ge=1, le=MAX_FOODS)
    """How many are laid."""
    coop: bool = True
    """Whether every food is as heavy as a food may be: the three lowest players' levels."""
    sight: Side | None = None
    """How many cells each way a player sees. Left out, it sees the whole board."""
    max_steps: Steps = 50
    """The episode is cut short after this many steps."""
    teammates: Team = Team()
    """The strangers that the learner joins."""
    learner: Learner = Learner()
    """The ad hoc agent."""
    agents: Annotated[Mapping[AgentLetter, PlacedPlayer], EachOnce] = Field(default={})
    """A table for each capital letter on the map."""

    @property
    def reach(self) -> int:
        """`sight`, as a number."""
        return self.sight or max(self.size)

    @property
    def top_levels(self) -> tuple[int, int]:
        """The highest that a player's level can be, and a food's."""
        if self.drawing:
            foods = self.drawing.find(DIGITS).values()
            return max(agent.level for agent in self.placed.values()), int(max(foods))
        return TOP_LEVEL, TOP_LEVEL * min(self.players, LIFTERS)

    def implied(self) -> Iterator[Implied]:
        yield from super().implied()
        team, learners = self.teammates, self.learner.count
        if self.drawing:
            yield Implied("foods", len(self.drawing.find(DIGITS)), "the map")
            yield Implied("players", len(self.placed), "the map")
        else:
            count = team.count if "count" in team.model_fields_set else self.players - learners
            count = max(count, 0) if team.lineup is None else len(team.lineup)
            yield from team.implied(count)
            yield Implied("players", count + learners, "teammates.count + learner.count")
        drawn = team.types if "types" in team.model_fields_set else tuple(MODELLED)
        yield Implied("teammates.types", tuple(MODELLED))
        believed = ("stranger", *(name for name in drawn if name not in HELD_OUT))
        yield Implied("learner.types", tuple(dict.fromkeys(believed)))

    @model_validator(mode="after")
    def _fits(self) -> Self:
        width, height = self.size
        if not (0 < self.players <= MAX_AGENTS and 0 < self.foods <= MAX_FOODS):
            raise ValueError(
                f"there should be 1 to {MAX_AGENTS} players and 1 to {MAX_FOODS} foods, "
                f"not {self.players} and {self.foods}"
            )
        if (entries := self.foods * width * height) > MAX_FOOD_CELLS:
            raise ValueError(f"foods × cells is {entries:,}; the limit is {MAX_FOOD_CELLS:,}")
        if not self.drawing:
            check_room(self.size, self.players, self.foods)
            return self
        foods = self.drawing.find(DIGITS)
        for x, y in foods:
            if not (0 < x < width - 1 and 0 < y < height - 1):
                raise ValueError(f"map: the food at [{x}, {y}] is on the border, where none lies")
        for (x, y), (u, v) in combinations(foods, 2):
            if abs(x - u) + abs(y - v) < SPACING:
                raise ValueError(
                    f"map: the foods at [{x}, {y}] and [{u}, {v}] should be {SPACING} steps apart"
                )
        return self
