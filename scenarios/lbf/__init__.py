"""The world `lbf`: its keys, and how its episodes are drawn."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import Field, model_validator

from adhoclab.scenarios import registry, schema
from adhoclab.scenarios.catalogue import Catalogue
from adhoclab.scenarios.lbf.names import HELD_OUT, MODELLED, TASKS
from adhoclab.scenarios.loading import Overrides, Source, load_scenario
from adhoclab.scenarios.schema import MAX_AGENTS, Implied, Side, Size, Steps
from adhoclab.scenarios.scripted import AgentLetter, Placed, ScriptedScenario
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.frame import Role, Seat
from adhoclab.sim.lbf import (
    ACTION_NAMES,
    LIFTERS,
    MAX_FOOD_CELLS,
    SPACING,
    TOP_LEVEL,
    Item,
    LbfSeat,
    LbfSetup,
    check_room,
    room_for_foods,
)
from adhoclab.sim.settings import EachOnce

if TYPE_CHECKING:
    from numpy.random import Generator

    from adhoclab.sim.lbf.rules import State

MAX_FOODS = 500
PLAYERS = 2  # besides any adversaries, unless the scenario says
DIGITS = "123456789"
_ABOUT = "Level-based foraging by the rules of lbforaging"
_ID = re.compile(
    r"foraging(?:-(#)s)?-(#)x(#)-(#)p-(#)f(-coop)?-v3".replace("#", "[0-9]{1,9}"), re.I
)


class PlacedPlayer(Placed):
    actions: ClassVar[Mapping[str, int]] = {name: at for at, name in enumerate(ACTION_NAMES)}

    level: int = Field(default=1, ge=1, le=9)
    """What it adds to a load."""


class LbfLearner(schema.Learner):
    policy: schema.LearnerName = "helper"
    """How it acts."""
    types: schema.BelievedTypes = ()
    """The types that it believes possible. By default `stranger`, and those that teammates are
    drawn from, unless they are held out."""
    iterations: int = Field(default=420, ge=1, le=1_000_000)
    """Simulations for each decision."""
    depth: int = Field(default=25, ge=1, le=100_000)
    """Steps in a simulation, at most."""


class Lbf(ScriptedScenario):
    setup_class = "adhoclab.sim.lbf:LbfSetup"
    model_class = "adhoclab.sim.lbf.model:LbfModel"
    models = "adhoclab.agents.lbf.learners:LbfModels"
    observer = "adhoclab.sim.lbf.view:LbfObserver"
    boards = "adhoclab.agents.lbf:make_board"
    agent_class = "adhoclab.lbf:LbfAgent"
    least_reward = 0
    symbols: ClassVar[str] = DIGITS
    legend: ClassVar[str] = "'.' for floor, capital letters for players, and a food's level"
    unscripted: ClassVar[PlacedPlayer] = PlacedPlayer.model_construct()

    size: Size = (12, 12)
    """Width and height, or one number for both."""
    players: int = Field(default=PLAYERS, ge=1, le=MAX_AGENTS)
    """How many there are. Those that are neither learners nor adversaries are teammates."""
    foods: int = Field(default=6, ge=1, le=MAX_FOODS)
    """How many are laid."""
    coop: bool = True
    """Whether every food is as heavy as a food may be: the three lowest players' levels."""
    sight: Side | None = None
    """How many cells each way a player sees. Left out, it sees the whole board."""
    max_steps: Steps = 50
    """The episode is cut short after this many steps."""
    learner: LbfLearner = LbfLearner()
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
        team = self.teammates
        if self.drawing:
            yield Implied("foods", len(self.drawing.find(DIGITS)), "the map")
            yield Implied("players", len(self.placed), "the map")
        else:
            count = self._teammate_count()
            yield from team.implied_count(count)
            players = count + self.learner.count + self.adversary.count
            yield Implied("players", players, "teammates.count + learner.count + adversary.count")
        yield from team.implied_types(tuple(MODELLED))
        modelled = (name for name in team.pool(tuple(MODELLED)) if name not in HELD_OUT)
        yield Implied("learner.types", tuple(dict.fromkeys(("stranger", *modelled))))
        # An empty seat cannot be told from one who stands still, so a newcomer looks like a switch.
        yield Implied("learner.switching", min(team.switching + team.turnover, 1))

    def _teammate_count(self) -> int:
        team = self.teammates
        if team.lineup is not None:
            return len(team.lineup)
        if "count" in team.model_fields_set:
            return team.count
        if "players" in self.model_fields_set:
            return max(self.players - self.learner.count - self.adversary.count, 0)
        return max(PLAYERS - self.learner.count, 0)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        width, height = self.size
        if not (self.players and 0 < self.foods <= MAX_FOODS):
            raise ValueError(
                f"there should be 1 to {MAX_AGENTS} players and 1 to {MAX_FOODS} foods, "
                f"not {self.players} and {self.foods}"
            )
        if self.adversary.count == self.players:
            raise ValueError("adversary.count: at least one player should be no adversary")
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

    @classmethod
    def catalogues(cls) -> tuple[Catalogue, ...]:
        return registry.LBF

    @classmethod
    def named(cls, name: str) -> dict[str, Any] | None:
        """An id of lbforaging's, such as Foraging-2s-8x8-2p-2f-coop-v3."""
        if not (match := _ID.fullmatch(name.strip())):
            return None
        sight, height, width, players, foods = (it and int(it) for it in match.groups()[:5])
        table = {"size": [width, height], "players": players, "foods": foods, "sight": sight}
        return {"world": "lbf", "description": _ABOUT, "coop": bool(match[6]), **table}

    def obstacles_to_boards(self, has_types: bool) -> Iterator[str]:
        yield from super().obstacles_to_boards(has_types)
        if has_types and self.reach < max(self.size) - 1:
            yield "sight is limited, so undriven players need their memories"

    def blanked(self, setup: LbfSetup) -> LbfSetup:
        """Types are not told where things begin, since that may be out of sight."""
        seats = (replace(it.anonymous(), position=(0, 0), level=1) for it in setup.seats)
        blank = (replace(it, quantiles=(0.5,) * len(it.quantiles)) for it in seats)
        return replace(setup, seats=tuple(blank), items=())

    def draw_setup(self, seed: int) -> LbfSetup:
        from adhoclab.agents.lbf import PRIORS
        from adhoclab.sim.rng import Purpose, generator

        rng = generator(seed, Purpose.ROSTER)
        quantiles = rng.random((self.players, len(PRIORS))).tolist()
        roster = self.draw_roster(rng)
        board = setup_of(self, self._opening(roster, seed))
        seats = tuple(
            replace(seat, role=who.role, policy=who.policy, quantiles=tuple(hidden))
            for seat, who, hidden in zip(board.seats, roster, quantiles, strict=True)
        )
        return replace(board, seats=seats, **self.common_setup())

    def successor(self, was: LbfSeat, role: Role, rng: "Generator", policy: str) -> LbfSeat:
        """It has habits of its own, and takes over the level, which the foods were drawn for."""
        quantiles = tuple(rng.random(len(was.quantiles)).tolist())
        return replace(was, role=role, policy=policy, quantiles=quantiles)

    def _opening(self, roster: list[Seat], seed: int) -> "State":
        from adhoclab.sim.lbf.rules import blank_state, lay, with_player
        from adhoclab.sim.rng import Purpose, generator, stream_from

        if drawing := self.drawing:
            state = blank_state(self.size, self.players, self.foods)
            state.players[:] = [
                (*drawing.named[name][::-1], it.level) for name, it in self.placed.items()
            ]
            state.foods[:] = [(y, x, int(it)) for (x, y), it in drawing.find(DIGITS).items()]
            return state
        # Adversaries come last, so that the others can lift every food without them.
        rng = generator(seed, Purpose.BOARD)
        state = blank_state(self.size, self.players - self.adversary.count, self.foods)
        lay(state, self.coop, stream_from(rng))
        for seat, who in enumerate(roster):
            if who.role == Role.ADVERSARY:
                state = with_player(state, seat, rng)
        return state


def setup_of(scenario: Lbf, state: "State") -> LbfSetup:
    """A position as a set-up, whose players are nameless teammates."""
    seats = (
        LbfSeat(Role.TEAMMATE, "", (x, y), level, ()) for y, x, level in state.players.tolist()
    )
    items = (Item((x, y), level) for y, x, level in state.foods.tolist())
    return LbfSetup(scenario.max_steps, tuple(seats), scenario.size, tuple(items), scenario.reach)


def load_lbf(source: Source, overrides: Overrides | None = None) -> Lbf:
    if not isinstance(scenario := load_scenario(source, overrides), Lbf):
        raise BadInputError(f"the world should be lbf, as in {TASKS[0]}, not {scenario.world}")
    return scenario


def load_task(source: Source, overrides: Overrides | None = None) -> tuple[Lbf, int]:
    """A scenario, and how many foods its observations list.

    An id may ask for more than fit. lbforaging then lays fewer, and pads the observation.
    """
    table = Lbf.named(source) if isinstance(source, str) else None
    if table and not {"size", "foods"}.intersection(overrides or {}):
        room = room_for_foods(table["size"])
        if 0 < room < table["foods"] <= MAX_FOODS:
            return load_lbf({**table, "foods": room}, overrides), table["foods"]
    scenario = load_lbf(source, overrides)
    return scenario, scenario.foods
