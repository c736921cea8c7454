"""How a scenario becomes a compiled game, or why it cannot."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from adhoclab.agents.arenas import DRAWN, Arena, Cast, Game
from adhoclab.agents.basic import Random
from adhoclab.agents.foraging import arena as foraging
from adhoclab.agents.lbf import arena as lbf
from adhoclab.agents.pursuit import arena as pursuit
from adhoclab.agents.types.guesses import Guesses
from adhoclab.envs.driver import Driver, seats_in_order
from adhoclab.scenarios.builder import models_of
from adhoclab.sim.arrays import frozen, ints
from adhoclab.sim.foraging.model import opening
from adhoclab.sim.foraging.rules import OFFSETS
from adhoclab.sim.frame import Role
from adhoclab.sim.grid import make_grid
from adhoclab.sim.rng import Purpose, Stream, generator, stream_from

# Settings that every recipe follows, or that change nothing in an environment's episodes.
_FOLLOWED = {
    *("world", "description", "overlays", "expect", "metrics", "types", "size", "max_steps"),
    *("learner", "adversary", "teammates"),
    *(f"teammates.{key}" for key in ("count", "types", "lineup", "noise", "options")),
}


class UncompilableError(Exception):
    """It names the setting that compiled boards cannot follow."""


class Recipe(ABC):
    follows: ClassVar[set[str]]  # a world's own settings. Any other must keep its default
    rules_read_team = True

    def __init__(self, driver: Driver) -> None:
        self.scenario: Any = driver.scenario
        self.driven, setup = len(driver.seats), driver.model.setup
        self.order = [*driver.roles, *(role for role in Role if role not in driver.roles)]
        self.agents: list[Any] = [
            setup.seats[seat] for seat in seats_in_order(setup, self.order)
        ]  # [slot]
        for reason in self.obstacles():
            raise UncompilableError(reason)
        team: Any = self.scenario.teammates
        names: dict[str, Role] = {}
        for agent in self.agents[self.driven :]:
            if agent.role == Role.TEAMMATE:
                names |= dict.fromkeys(team.lineup or team.types, agent.role)
            elif agent.role != Role.PREY:
                names[agent.policy] = agent.role
        self.models = models = models_of(self.scenario, setup, names)
        self.kinds = models.kinds.copy()
        for name in models.plain.values():
            if models.known.types[name].model is not Random:
                raise UncompilableError(f"the {names[name]} {name!r} is played in Python")
            self.kinds[name] = models.random
        self.types = models.families if self.driven < len(self.agents) else None

    def obstacles(self) -> Iterator[str]:
        for prefix, table in (("", self.scenario), ("teammates.", self.scenario.teammates)):
            for key, field in type(table).model_fields.items():
                is_followed = prefix + key in _FOLLOWED | self.follows
                if not is_followed and getattr(table, key) != field.default:
                    yield f"{prefix}{key} is set"

    def cast(self) -> Cast:
        team, is_teammate = self.scenario.teammates, self.slots_of(Role.TEAMMATE)
        kinds = ints([self._kind(agent.policy) for agent in self.agents])
        if team.lineup is None:
            kinds[is_teammate] = DRAWN
        pool = ints([self._kind(name) for name in team.types])
        return Cast(self.driven, kinds, pool, team.noise * is_teammate.astype(float))

    def game(self, seed: int, stream: Stream) -> Game:
        """The opening of `adhoclab run` for this seed. Later ones are drawn from the stream."""
        setup, seats = self.scenario.draw(seed), range(len(self.agents))
        team, streams = (
            np.zeros(len(seats), self.models.format.dtype),
            np.zeros(len(seats), np.uint64),
        )
        order = seats_in_order(setup, self.order)
        for seat in order if self.types or self.rules_read_team else ():
            team[seat] = self.models.format.true(setup, seat, self._kind(setup.seats[seat].policy))[
                0
            ]
        for seat in order[self.driven :]:
            streams[seat] = stream_from(generator(seed, Purpose.POLICY, seat))[0]
        arena = self.arena(setup, team, stream, seed)
        return Game(arena, ints(order), ints(seats), streams)

    @abstractmethod
    def arena(self, setup: Any, team: Guesses, stream: Stream, seed: int) -> Arena:
        """The opening position of a set-up."""

    def slots_of(self, role: Role) -> Any:
        return np.array([agent.role == role for agent in self.agents])

    def _kind(self, policy: str) -> int:
        """Nothing asks the type of a driven seat, and a prey acts at random."""
        return self.kinds.get(policy, self.models.random)


class ForagingRecipe(Recipe):
    follows: ClassVar[set[str]] = {
        *("items", "obstacles", "weight_range", "teammates.parameter_range"),
        "teammates.absence",  # which matters only with turnover
    }

    def obstacles(self) -> Iterator[str]:
        yield from super().obstacles()
        if (
            self.scenario.learner.count
            and min(self.scenario.learner.radius, self.scenario.learner.angle) < 1
        ):
            yield "the learner has a view cone"

    def arena(self, setup: Any, team: Guesses, stream: Stream, seed: int) -> Arena:
        view, streams = opening(setup), (stream, stream_from(generator(seed, Purpose.WORLD)))
        walls = view.board.grid.cells(setup.obstacles)
        return foraging.make_arena(view, walls, team, *streams, self.odds(), self.types is not None)

    def odds(self) -> foraging.Odds:
        scenario, is_teammate = self.scenario, self.slots_of(Role.TEAMMATE)[:, None]
        given = np.array([agent.parameters for agent in self.agents], float)
        lows, highs = (
            np.where(is_teammate, it, given) for it in scenario.teammates.parameter_range
        )
        tables = map(frozen, (lows, highs, ~self.slots_of(Role.ADVERSARY)))
        weights = map(float, scenario.weight_range)
        return foraging.Odds._make(
            [make_grid(scenario.size, OFFSETS), *tables, *weights, scenario.is_roomy]
        )


class LbfRecipe(Recipe):
    follows: ClassVar[set[str]] = {"players", "foods", "coop", "sight"}
    rules_read_team = False

    def obstacles(self) -> Iterator[str]:
        yield from super().obstacles()
        if self.driven < len(self.agents) and self.scenario.reach < max(self.scenario.size) - 1:
            yield "sight is limited, so undriven players need their memories"

    def arena(self, setup: Any, team: Guesses, stream: Stream, seed: int) -> Arena:
        return lbf.make_arena(setup, team, stream, self.scenario.coop, self.types is not None)


class PursuitRecipe(Recipe):
    follows: ClassVar[set[str]] = {"capture", "task"}

    def arena(self, setup: Any, team: Guesses, stream: Stream, seed: int) -> Arena:
        streams = stream, stream_from(generator(seed, Purpose.WORLD))
        is_teammate, draws_task = self.slots_of(Role.TEAMMATE), self.scenario.task == "random"
        return pursuit.make_arena(setup, team, *streams, is_teammate, draws_task)


_RECIPES: dict[str, type[Recipe]] = {
    "foraging": ForagingRecipe,
    "lbf": LbfRecipe,
    "pursuit": PursuitRecipe,
}


def recipe_for(driver: Driver) -> Recipe:
    if (world := driver.scenario.world) not in _RECIPES:
        raise UncompilableError(f"the world is {world}")
    return _RECIPES[world](driver)
