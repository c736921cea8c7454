"""Several seats at once, as a PettingZoo environment."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, Space
from pettingzoo import ParallelEnv  # type: ignore[import-untyped]

from adhoclab.envs.driver import Driver
from adhoclab.envs.observations import Observation
from adhoclab.scenarios.loading import Overrides, Source
from adhoclab.sim.errors import fold, unknown
from adhoclab.sim.frame import Role

Infos = dict[str, dict[str, Any]]

_SIGNS = {Role.LEARNER: 1, Role.TEAMMATE: 1, Role.ADVERSARY: -1}  # of the team's reward


class TeamEnv(Driver, ParallelEnv):  # type: ignore[misc]
    """See docs/environments.md. Agents are called learner_0, teammate_0 and so on."""

    def __init__(
        self,
        scenario: Source,
        overrides: Overrides | None,
        render_mode: str | None,
        roles: Iterable[str],
    ) -> None:
        wanted = [fold(role) for role in ([roles] if isinstance(roles, str) else roles)]
        for role in wanted:
            if role not in _SIGNS:
                raise unknown("role", role, map(str, _SIGNS))
        super().__init__(scenario, overrides, render_mode, [r for r in _SIGNS if r in wanted])
        roster = [self.model.players[seat].role for seat in self.seats]
        names = [f"{role}_{roster[:place].count(role)}" for place, role in enumerate(roster)]
        self.possible_agents = names
        self.agents: list[str] = []
        self.observation_spaces = {name: self.observer.space() for name in names}
        self.action_spaces = {
            name: Discrete(self.model.setup.action_count(seat))
            for name, seat in zip(names, self.seats, strict=True)
        }
        self._signs = {name: _SIGNS[role] for name, role in zip(names, roster, strict=True)}
        self._rng = np.random.default_rng()

    def observation_space(self, agent: str) -> Space[Observation]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[np.int64]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        observations = self.begin(seed, self._rng)
        self.agents = names = self.possible_agents.copy()
        return dict(zip(names, observations, strict=True)), {name: {} for name in names}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        names = self.agents
        if names and actions.keys() != self._signs.keys():
            raise ValueError(f"there should be an action for each of {names}, not {list(actions)}")
        observations, reward, terminated, truncated = self.advance([actions[n] for n in names])
        if terminated or truncated:
            self.agents = []
        return (
            dict(zip(names, observations, strict=True)),
            {name: sign * reward for name, sign in self._signs.items()},
            dict.fromkeys(names, terminated),
            dict.fromkeys(names, truncated),
            {name: {} for name in names},
        )
