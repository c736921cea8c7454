"""The doors to the environments, which need the `rl` extra only when they are opened."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from adhoclab.scenarios.loading import Overrides, Source

if TYPE_CHECKING:
    from adhoclab.envs.lbf import LbfEnv
    from adhoclab.envs.parallel import TeamEnv
    from adhoclab.envs.single import LearnerEnv


def gym_env(
    scenario: Source = "foraging",
    overrides: Overrides | None = None,
    render_mode: str | None = None,
) -> "LearnerEnv":
    """A Gymnasium environment in the learner's seat, among our teammates and adversary."""
    from adhoclab.envs.single import LearnerEnv

    return LearnerEnv(scenario, overrides, render_mode)


def lbf_env(
    name: Source, overrides: Overrides | None = None, render_mode: str | None = None
) -> "LbfEnv":
    """A drop-in for lbforaging's environment with this id, such as Foraging-8x8-2p-2f-coop-v3."""
    from adhoclab.envs.lbf import LbfEnv

    return LbfEnv(name, overrides, render_mode)


def parallel_env(
    scenario: Source = "foraging",
    overrides: Overrides | None = None,
    render_mode: str | None = None,
    roles: Iterable[str] = ("learner", "teammate"),
) -> "TeamEnv":
    """A PettingZoo environment with an agent for each seat that has one of these roles."""
    from adhoclab.envs.parallel import TeamEnv

    return TeamEnv(scenario, overrides, render_mode, roles)
