"""Several seats at once, as a PettingZoo environment."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, Space
from pettingzoo import ParallelEnv  # type: ignore[import-untyped]

from adhoclab.envs.driver import Driver
from adhoclab.scenarios.loading import Overrides, Source
from adhoclab.sim.arrays import Observations

Infos = dict[str, dict[str, Any]]


class TeamEnv(Driver, ParallelEnv):  # type: ignore[misc]
    """See docs/environments.md. Agents are called learner_0, teammate_0 and so on."""

    def __init__(
        self,
        scenario: Source,
        overrides: Overrides | None,
        render_mode: str | None,
        roles: Iterable[str],
        step_cost: float = 0.0,
    ) -> None:
        super().__init__(scenario, overrides, render_mode, roles, step_cost)
        self.possible_agents = self.names.copy()
        self.agents: list[str] = []
        self.observation_spaces: dict[str, Space[Observations]] = {
            name: self.layout.space() for name in self.names
        }
        self.action_spaces = dict(zip(self.names, map(Discrete, self.action_counts), strict=True))
        self.state_space = self.state_layout().space()
        self._signs = dict(zip(self.names, self.signs, strict=True))
        self._rng: np.random.Generator | None = None  # until it is seeded, so that copies differ

    def state(self) -> Observations:
        return self.whole_state()

    def observation_space(self, agent: str) -> Space[Observations]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[np.int64]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observations], Infos]:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        observations = self.begin(seed, self._rng or np.random.default_rng())
        self.agents = names = self.possible_agents.copy()
        return dict(zip(names, observations, strict=True)), {name: {} for name in names}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observations], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        names = self.agents
        if self._begun and not (names or actions):  # as some wrappers step once more
            return {}, {}, {}, {}, {}
        if names and actions.keys() != self._signs.keys():
            raise ValueError(f"there should be an action for each of {names}, not {list(actions)}")
        observations, reward, terminated, truncated = self.advance([actions[n] for n in names])
        results = self.results()
        if terminated or truncated:
            self.agents = []
        return (
            dict(zip(names, observations, strict=True)),
            {name: sign * (reward - self.step_cost) for name, sign in self._signs.items()},
            dict.fromkeys(names, terminated),
            dict.fromkeys(names, truncated),
            {name: results.copy() for name in names},
        )
