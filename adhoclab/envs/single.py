"""One learner's seat, as a Gymnasium environment."""

from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec

from adhoclab.envs import ENTRY_POINT
from adhoclab.envs.driver import Driver
from adhoclab.envs.observations import Observation
from adhoclab.scenarios.loading import Overrides, Source
from adhoclab.sim.frame import Role


class LearnerEnv(Driver, gymnasium.Env[Observation, Any]):
    """See docs/environments.md. Any further learners keep the scenario's policy."""

    def __init__(
        self,
        scenario: Source = "foraging",
        overrides: Overrides | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(scenario, overrides, render_mode, [Role.LEARNER], most=1)
        self.observation_space = self.observer.space()
        self.action_space = gymnasium.spaces.Discrete(self.model.setup.action_count(self.seats[0]))
        arguments = {"scenario": scenario, "overrides": overrides, "render_mode": render_mode}
        self.spec = EnvSpec("adhoclab/Scenario-v0", ENTRY_POINT, kwargs=arguments)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        return self.begin(seed, self.np_random)[0], {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        observations, reward, terminated, truncated = self.advance([action])
        return observations[0], reward, terminated, truncated, {}
