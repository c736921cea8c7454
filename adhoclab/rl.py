"""The doors to the environments, which need the `rl` extra only when they are opened."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from adhoclab.scenarios.loading import Overrides, Source

if TYPE_CHECKING:
    from gymnasium.vector import AutoresetMode

    from adhoclab.envs.lbf import LbfEnv
    from adhoclab.envs.parallel import TeamEnv
    from adhoclab.envs.single import LearnerEnv
    from adhoclab.envs.vector import LearnerBoards, TeamBoards


def gym_env(
    scenario: Source = "foraging",
    overrides: Overrides | None = None,
    render_mode: str | None = None,
    *,
    step_cost: float = 0.0,
) -> "LearnerEnv":
    """A Gymnasium environment in the learner's seat, among our teammates and adversary."""
    from adhoclab.envs.single import LearnerEnv

    return LearnerEnv(scenario, overrides, render_mode, step_cost)


def lbf_env(
    name: Source,
    overrides: Overrides | None = None,
    render_mode: str | None = None,
    **arguments: Any,
) -> "LbfEnv":
    """A drop-in for lbforaging's environment with this id, such as Foraging-8x8-2p-2f-coop-v3.

    It takes lbforaging's keyword arguments, such as `sight` and `grid_observation`.
    """
    from adhoclab.envs.lbf import LbfEnv

    return LbfEnv(name, overrides, render_mode, **arguments)


def parallel_env(
    scenario: Source = "foraging",
    overrides: Overrides | None = None,
    render_mode: str | None = None,
    roles: Iterable[str] = ("learner", "teammate"),
    *,
    step_cost: float = 0.0,
) -> "TeamEnv":
    """A PettingZoo environment with an agent for each seat that has one of these roles."""
    from adhoclab.envs.parallel import TeamEnv

    return TeamEnv(scenario, overrides, render_mode, roles, step_cost)


def vector_env(
    scenario: Source,
    count: int,
    overrides: Overrides | None = None,
    roles: Iterable[str] = ("learner", "teammate"),
    *,
    threads: int = 1,
    step_cost: float = 0.0,
) -> "TeamBoards":
    """`count` boards that step in one call, with an agent for each seat of these roles."""
    from adhoclab.envs.vector import TeamBoards

    return TeamBoards(scenario, count, overrides, roles, threads, step_cost)


def gym_vector_env(
    scenario: Source,
    count: int,
    overrides: Overrides | None = None,
    *,
    threads: int = 1,
    step_cost: float = 0.0,
    autoreset_mode: "AutoresetMode | str" = "NextStep",
) -> "LearnerBoards":
    """The same boards, as a Gymnasium vector environment in the learner's seat."""
    from adhoclab.envs.vector import LearnerBoards

    return LearnerBoards(count, scenario, overrides, step_cost, threads, autoreset_mode)
