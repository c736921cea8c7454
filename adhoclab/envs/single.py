"""One learner's seat, as a Gymnasium environment."""

from dataclasses import replace
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec

from adhoclab.envs import ENTRY_POINT
from adhoclab.envs.driver import Driver, Masks
from adhoclab.scenarios.loading import Overrides, Source
from adhoclab.sim.arrays import Observations
from adhoclab.sim.frame import Role


class LearnerEnv(Driver, gymnasium.Env[Observations, Any]):
    """See docs/environments.md. Any further learners keep the scenario's policy."""

    def __init__(
        self,
        scenario: Source = "foraging",
        overrides: Overrides | None = None,
        render_mode: str | None = None,
        step_cost: float = 0.0,
    ) -> None:
        super().__init__(scenario, overrides, render_mode, [Role.LEARNER], step_cost, most=1)
        self.observation_space = self.layout.space()
        self.action_space = gymnasium.spaces.Discrete(self.action_counts[0])
        arguments = {"scenario": scenario, "overrides": overrides, "render_mode": render_mode}
        arguments["step_cost"] = step_cost  # type: ignore[assignment]
        self.spec = EnvSpec("adhoclab/Scenario-v0", ENTRY_POINT, kwargs=arguments)

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        """`gymnasium.make` sets a spec with no limit on steps, which only the scenario knows."""
        self._spec = spec and replace(spec, max_episode_steps=self.model.setup.max_steps)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        super().reset(seed=seed)
        observations = self.begin(seed, self.np_random)
        return observations[0], self.mask_info(0)

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        observations, reward, terminated, truncated = self.advance([action])
        info = self.results() | self.mask_info(0)
        return observations[0], reward - self.step_cost, terminated, truncated, info

    def action_masks(self) -> Masks:
        """The mask of the next action, under the name that sb3-contrib's MaskablePPO asks for."""
        return self.action_mask(self.seats[0])

    def unpack(self, observation: Observations) -> dict[str, Observations]:
        """The named fields of an observation, or of a batch of them."""
        return self.layout.unpack(observation)
