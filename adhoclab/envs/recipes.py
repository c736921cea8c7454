"""How a scenario becomes compiled boards, or why it cannot."""

from typing import Any

import numpy as np

from adhoclab.agents.basic import Random
from adhoclab.agents.boards import DRAWN, Board, Lineup, Opening
from adhoclab.envs.driver import Driver, seats_in_order
from adhoclab.scenarios.builder import models_of
from adhoclab.scenarios.catalogue import resolved
from adhoclab.sim.arrays import ints
from adhoclab.sim.frame import Role, Setup
from adhoclab.sim.rng import Purpose, Stream, generator, stream_from


class UncompilableError(Exception):
    """It names the setting that compiled boards cannot follow."""


class Recipe:
    def __init__(self, driver: Driver) -> None:
        self.scenario: Any = driver.scenario
        self.driven, setup = len(driver.seats), driver.model.setup
        self.order = [*driver.roles, *(role for role in Role if role not in driver.roles)]
        self.agents = [setup.seats[seat] for seat in self._seats(setup)]  # [slot]
        self.has_types = self.driven < len(self.agents)
        self.task_count = len(setup.task_names)
        for reason in self.scenario.obstacles_to_boards(self.has_types):
            raise UncompilableError(reason)
        names = self._undriven_policies()
        self.models = models = models_of(self.scenario, setup, names)
        self.kinds = models.kinds.copy()
        for name in models.types_in_python():
            raise UncompilableError(f"the {names[name]} {name!r} is played in Python")
        for name in models.plain.values():
            if models.known.types[name].model is Random:
                self.kinds[name] = models.random

    @property
    def types(self) -> Any:
        return self.models.families if self.has_types else None

    def lineup(self) -> Lineup:
        team = self.scenario.teammates
        is_teammate = np.array([agent.role == Role.TEAMMATE for agent in self.agents])
        kinds = ints([self._kind(agent.policy) for agent in self.agents])
        if team.lineup is None:
            kinds[is_teammate] = DRAWN
        pool = ints([self._kind(name) for name in team.types])
        draws_task = getattr(self.scenario, "task", None) == "random"
        tasks = self.task_count if draws_task else 0
        return Lineup(self.driven, kinds, pool, is_teammate, float(team.noise), tasks)

    def board(self, seed: int, stream: Stream) -> Board:
        """The opening of `adhoclab run` for this seed. Later ones are drawn from the stream."""
        setup = self.scenario.draw_setup(seed)
        seats = self._seats(setup)
        kinds = [self._kind(agent.policy) for agent in setup.seats]
        opening = Opening(
            self.scenario, setup, seed, seats, kinds, stream, self.has_types, self.models
        )
        scene, workspace = resolved(self.scenario.boards)(opening)
        streams = np.zeros(len(seats), np.uint64)
        for seat in seats[self.driven :]:
            streams[seat] = stream_from(generator(seed, Purpose.POLICY, seat))[0]
        tasks, actions = np.zeros(len(seats)), np.zeros(len(seats), np.int32)
        return Board(scene, workspace, ints(seats), tasks, actions, streams)

    def _seats(self, setup: Setup) -> list[int]:
        """[slot]: by role, with the driven ones first."""
        nature = [seat for seat, agent in enumerate(setup.seats) if agent.is_nature]
        return seats_in_order(setup, self.order) + nature

    def _undriven_policies(self) -> dict[str, Role]:
        team = self.scenario.teammates
        names: dict[str, Role] = {}
        for agent in self.agents[self.driven :]:
            if agent.role == Role.TEAMMATE:
                names |= dict.fromkeys(team.lineup or team.types, agent.role)
            elif not agent.is_nature:
                names[agent.policy] = agent.role
        return names

    def _kind(self, policy: str) -> int:
        """Nothing asks the type of a driven seat, and one that is nobody's acts at random."""
        return self.kinds.get(policy, self.models.random)
