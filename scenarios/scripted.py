"""Scripted scenarios for any world with a board: a map, placed agents and expectations."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from string import ascii_letters
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, Strict, field_validator, model_validator

from adhoclab.scenarios.drawing import Drawing, Point
from adhoclab.scenarios.schema import MAX_STEPS, Implied, Scenario, TypeName
from adhoclab.sim.errors import BadInputError, fold, unknown
from adhoclab.sim.frame import Frame, Role, Seat
from adhoclab.sim.settings import AnyCase, EachOnce, Fraction, Section

if TYPE_CHECKING:
    from numpy.random import Generator

MAX_EXPECTATIONS = 1000
_TABLES = {"teammate": "teammates", "learner": "learner", "adversary": "adversary"}  # by role


def _letter(case: Callable[[str], str], word: Any) -> str:
    if not isinstance(word, str) or word.strip() not in set(ascii_letters):
        raise ValueError(f"things on the map are named by one letter, not {word!r}")
    return case(word.strip())


AgentLetter = Annotated[str, BeforeValidator(partial(_letter, str.upper))]
ItemLetter = Annotated[str, BeforeValidator(partial(_letter, str.lower))]
StepNumber = Annotated[int, Field(ge=0, le=MAX_STEPS)]


class Traits(Section):
    """What can be set about one agent. A world may add more."""

    actions: ClassVar[Mapping[str, int]]  # the words of a script

    script: str = ""
    """Actions to play before its policy takes over, such as `"east*3 north"`."""
    type: TypeName | None = None
    """A teammate's type. Left out, it is drawn from `teammates.types`."""

    @field_validator("script", mode="before")
    @classmethod
    def _tidy_script(cls, script: Any) -> Any:
        if isinstance(script, tuple):
            script = " ".join(map(str, script))
        if not isinstance(script, str):
            return script
        runs = cls._runs(script)
        if sum(times for _, times in runs) > MAX_STEPS:
            raise ValueError(f"the script is over the limit of {MAX_STEPS:,} actions")
        return " ".join(word if times == 1 else f"{word}*{times}" for word, times in runs)

    @classmethod
    def _runs(cls, script: str) -> list[tuple[str, int]]:
        runs = []
        spaced = " ".join(fold(script).replace(",", " ").split())
        for run in re.sub(r" ?\* ?", "*", spaced).split():
            word, star, times = run.partition("*")
            if word not in cls.actions:
                raise unknown("action", word, cls.actions)
            if star and not re.fullmatch("[0-9]{1,9}", times):
                raise ValueError(f"a repeat is written like {word}*3, not {run!r}")
            runs.append((word, int(times or 1)))
        return runs

    def plays(self) -> list[int]:
        return [self.actions[word] for word, times in self._runs(self.script) for _ in range(times)]


class Placed(Traits):
    """An agent on the map."""

    teammates_only: ClassVar[tuple[str, ...]] = ("type",)

    role: Annotated[Literal["teammate", "learner", "adversary"], AnyCase] = "teammate"
    """A learner takes its settings from `[learner]`, and an adversary from `[adversary]`."""

    @model_validator(mode="after")
    def _suits_its_role(self) -> Self:
        given = [key for key in self.teammates_only if getattr(self, key)]
        if given and self.role != "teammate":
            advice = f"; set the {self.role} in [{self.role}]" if self.role in _TABLES else ""
            raise ValueError(f"{given[0]} is for teammates{advice}")
        return self


class Expectation(Section):
    """Things that hold together: at `step`, at some step up to `by`, or else at the end."""

    step: StepNumber | None = None
    """It must hold after exactly this many steps."""
    by: StepNumber | None = None
    """It must hold at some step up to this one. With neither key, it must hold at the end."""
    at: Annotated[dict[AgentLetter, Annotated[Point, Strict(False)]], EachOnce] = Field(default={})
    """Where agents stand, as `{ A = [x, y] }`, from [0, 0] at the top left."""
    finished: bool | None = None
    """Whether the task is done."""
    believed: Annotated[dict[AgentLetter, TypeName], EachOnce] = Field(default={})
    """The types that the first learner believes in, as `{ A = "type" }`."""
    suspected: AgentLetter | None = None
    """The agent that the first learner takes for an adversary."""
    confidence: Fraction = 0.5
    """The probability that a belief must exceed."""
    at_least: dict[str, float] = Field(default={})
    """Lower bounds on metrics, such as `{ reward = 2 }`."""
    at_most: dict[str, float] = Field(default={})
    """Upper bounds on metrics."""

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if self.step is not None and self.by is not None:
            raise ValueError("give step or by, not both")
        if not self.model_dump(exclude_defaults=True, exclude={"step", "by", "confidence"}):
            raise ValueError("it expects nothing; add a key such as at or finished")
        return self

    @property
    def deadline(self) -> int | None:
        return self.by if self.step is None else self.step

    def letters(self) -> list[str]:
        """All that it names on the map."""
        return [*self.at, *self.believed, *(self.suspected or "")]

    def misses(self, frame: Frame, setup: Any, scenario: Any) -> Iterator[str]:
        """How a frame falls short, in words."""
        for letter, wanted in self.at.items():
            found = frame.state["positions"][scenario.seat_of(letter)].tolist()
            if found != list(wanted):
                yield f"{letter} is at {found}, not {list(wanted)}"
        if self.finished not in (None, frame.finished):
            yield f"the task is {'' if frame.finished else 'not '}finished"
        for letter, kind in self.believed.items():
            if kind not in setup.believed_types:
                raise unknown("believed type", kind, setup.believed_types)
            column = setup.believed_types.index(kind)
            chance = belief(frame, setup, "types")[scenario.seat_of(letter), column]
            yield from self.doubts(chance, f"{letter} is {kind}")
        if self.suspected:
            chance = belief(frame, setup, "adversary")[scenario.seat_of(self.suspected)]
            yield from self.doubts(chance, f"{self.suspected} is an adversary")
        for bounds, sign, side in ((self.at_least, 1, "under"), (self.at_most, -1, "over")):
            for name, bound in bounds.items():
                if (value := frame.metrics.get(fold(name))) is None:
                    raise unknown("metric", name, frame.metrics)
                if sign * value < sign * bound:
                    yield f"{name} is {value:g}, {side} {bound:g}"

    def doubts(self, chance: float, claim: str) -> Iterator[str]:
        if not chance > self.confidence:
            yield f"the learner's belief that {claim} is {chance:.3g}, not over {self.confidence:g}"


def belief(frame: Frame, setup: Any, name: str) -> Any:
    """A field of the first learner's mind."""
    learners = setup.seats_of(Role.LEARNER)
    if not learners or name not in frame.minds[learners[0]]:
        raise BadInputError("it asks for a belief, but there is no learner that holds one")
    return frame.minds[learners[0]][name]


class ScriptedScenario(Scenario):
    """A world extends this, and narrows `agents` and `expect` to its own kinds."""

    symbols: ClassVar[str] = ""  # those of its maps, besides floor and agents
    legend: ClassVar[str] = "'.' for floor and capital letters for agents"
    unscripted: ClassVar[Placed]  # an agent that is drawn, but has no table
    _secrets: ClassVar[tuple[str, ...]] = ("agents", "changes", "expect", "map", "task", "weights")

    map: str | None = None
    """The board drawn as text, in place of a random one. It sets `size`."""
    agents: Annotated[Mapping[AgentLetter, Placed], EachOnce] = Field(default={})
    """A table for each capital letter on the map."""
    expect: tuple[Expectation, ...] = ()
    """What `adhoclab check` holds the episode to."""

    @field_validator("map", mode="before")
    @classmethod
    def _tidy_map(cls, text: Any) -> Any:
        if isinstance(text, tuple) and all(isinstance(row, str) for row in text):
            text = "\n".join(text)
        if not isinstance(text, str):
            return text
        drawing = Drawing(text)
        drawing.allow_only(cls.symbols, cls.legend)
        return str(drawing)

    @cached_property
    def drawing(self) -> Drawing | None:
        return Drawing(self.map) if self.map else None

    @property
    def placed(self) -> dict[str, Any]:
        """The agents on the map, by letter, in the order of their seats."""
        letters = self.drawing.agents if self.drawing else []
        return {letter: self.agents.get(letter, self.unscripted) for letter in letters}

    def seat_of(self, letter: str) -> int:
        return list(self.placed).index(letter)

    def dressed(self, setup: Any, policies: list[Any]) -> list[Any]:
        """Each seat's policy, behind its agent's script if it has one."""
        from adhoclab.agents.basic import Scripted

        scripts = dict(enumerate(agent.plays() for agent in self.placed.values()))
        return [
            Scripted(policy, scripts[seat]) if scripts.get(seat) else policy
            for seat, policy in enumerate(policies)
        ]

    def draw_roster(self, rng: "Generator") -> list[Seat]:
        """Teammates, adversaries and learners: as on the map, or else with the learners last."""
        if not self.placed:
            learners = [Seat(Role.LEARNER, self.learner.policy)] * self.learner.count
            return [*self.draw_strangers(rng), *learners]
        roster, types = [], iter(self.draw_types(rng))
        for agent in self.placed.values():
            if agent.role == Role.TEAMMATE:
                drawn = next(types)  # even if it has a type, so that setting one changes no other
                roster.append(Seat(Role.TEAMMATE, agent.type or drawn))
            elif agent.role in _TABLES:
                roster.append(Seat(Role(agent.role), self.table_of(agent.role).policy))
        return roster

    def implied(self) -> Iterator[Implied]:
        yield from super().implied()
        if self.drawing:
            yield Implied("size", self.drawing.size, "the map")
        roles = [agent.role for agent in self.placed.values()]
        for role, table in _TABLES.items() if roles else ():
            yield Implied(f"{table}.count", roles.count(role), "the map")

    def letters(self) -> Iterator[tuple[str, str]]:
        """Each letter that the tables name, after the key that names it."""
        yield from (("agents", letter) for letter in self.agents)
        for number, expectation in enumerate(self.expect, 1):
            yield from ((f"expect[{number}]", letter) for letter in expectation.letters())

    @model_validator(mode="after")
    def _names_only_what_is_drawn(self) -> Self:
        drawn = self.drawing.named if self.drawing else {}
        for key, letter in self.letters():
            if letter not in drawn:
                has = f"which has {', '.join(sorted(drawn))}" if drawn else "so draw it there"
                raise ValueError(f"{key}: {letter!r} is not on the map, {has}")
        if self.placed and self.teammates.lineup is not None:
            raise ValueError("teammates.lineup: the map has agents, so give each a type instead")
        if len(self.expect) > MAX_EXPECTATIONS:
            raise ValueError(f"expect: the limit is {MAX_EXPECTATIONS:,} expectations")
        return self
