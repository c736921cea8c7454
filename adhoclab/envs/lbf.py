"""A drop-in for lbforaging's environment. It steps the rules alone, with no Mesa model."""

import operator
from collections.abc import Iterable
from typing import Any, cast

import gymnasium
import numpy as np
from gymnasium import spaces

from adhoclab.envs.driver import Rendering
from adhoclab.scenarios.lbf.world import load_lbf, setup_of
from adhoclab.scenarios.loading import Overrides, Source
from adhoclab.sim.arrays import Ints, Observations, frozen
from adhoclab.sim.frame import Frame, Setup
from adhoclab.sim.lbf import rules
from adhoclab.sim.lbf.generator import lay
from adhoclab.sim.lbf.observation import bounds, observations
from adhoclab.sim.lbf.rules import ACTIONS, LEVEL
from adhoclab.sim.policy import valid_action
from adhoclab.sim.rng import Purpose, generator, stream_from

Joint = tuple[Observations, ...]


class LbfEnv(Rendering, gymnasium.Env[Joint, Any]):
    """See docs/lbf.md. As in lbforaging, the limit on steps is reported as `terminated`."""

    def __init__(
        self, name: Source, overrides: Overrides | None = None, render_mode: str | None = None
    ) -> None:
        super().__init__(render_mode)
        self.scenario = scenario = load_lbf(name, overrides)
        self.n_agents, self.sight = scenario.players, scenario.reach
        self.state = rules.blank_state(scenario.size, scenario.players, scenario.foods)
        self._drawn = scenario.draw(0) if scenario.drawing else None
        box = spaces.Box(
            *bounds(scenario.size, scenario.players, scenario.foods, *scenario.top_levels)
        )
        self.observation_space = cast(Any, spaces.Tuple([box] * self.n_agents))
        self.action_space = spaces.Tuple([spaces.Discrete(ACTIONS) for _ in range(self.n_agents)])
        self._stream = stream_from(np.random.default_rng())
        self._rewards, self._left = np.zeros(self.n_agents), 0
        self.current_step = 0

    @property
    def game_over(self) -> bool:
        return not self._left or self.current_step >= self.scenario.max_steps

    @property
    def field(self) -> Ints:
        """The level of the food on each cell, as [row, column]."""
        return frozen(np.append(self.state.foods[:, LEVEL], np.int32(0))[self.state.field])

    def seed(self, seed: int | None = None) -> None:
        if seed is not None:
            super().reset(seed=seed)
            self._stream = stream_from(generator(seed, Purpose.BOARD))

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Joint, dict[str, Any]]:
        """A seed lays the board that `adhoclab run` has for it, whatever the sight."""
        self.seed(None if seed is None else operator.index(seed))
        if self._drawn:
            self.state = rules.opening(self._drawn)
        else:
            lay(self.state, self.scenario.coop, self._stream)
        self._foods = self.state.foods.copy()
        self._laid = self._left = int(self._foods[:, LEVEL].sum())
        self.current_step = 0
        self.show_start()
        return tuple(observations(self.state, self.sight)), {}

    def step(self, actions: Iterable[Any]) -> tuple[Joint, Any, bool, bool, dict[str, Any]]:
        if self.game_over:
            raise RuntimeError("no episode is running: call reset() first")
        # lbforaging also takes the members of its own enum.
        numbers = [getattr(action, "value", action) for action in actions]
        if len(numbers) != self.n_agents:
            raise ValueError(f"there should be {self.n_agents} actions, not {len(numbers)}")
        joint = [valid_action(number, ACTIONS, seat) for seat, number in enumerate(numbers)]
        self._left -= rules.step(self.state, np.array(joint, np.int32), self._laid, self._rewards)
        self.current_step += 1
        self.show()
        seen = tuple(observations(self.state, self.sight))
        return seen, self._rewards.tolist(), self.game_over, False, {}

    def pictured(self) -> tuple[Setup, Frame]:
        setup = setup_of(self.scenario, self.state._replace(foods=self._foods))
        state, reward = rules.snapshot(self.state), {"reward": 1 - self._left / self._laid}
        return setup, Frame(
            self.current_step, (), not self._left, state, ({},) * self.n_agents, reward
        )
