"""Stands in for `import lbforaging`: importing this registers its ids with no prefix."""

from typing import Any

from adhoclab.envs.lbf import Action, LbfEnv
from adhoclab.envs.lbf_ids import flat_ids, grid_ids, register_ids

__all__ = ["Action", "ForagingEnv", "register_grid_envs"]

register_ids(flat_ids(), "")


def register_grid_envs() -> None:
    register_ids(grid_ids(), "")


class ForagingEnv(LbfEnv):
    """Is built as lbforaging's class is, with no id."""

    def __init__(
        self,
        players: int,
        min_player_level: Any,
        max_player_level: Any,
        min_food_level: Any,
        max_food_level: Any,
        field_size: tuple[int, int],
        max_num_food: int,
        sight: int,
        max_episode_steps: int,
        force_coop: bool,
        normalize_reward: bool = True,
        grid_observation: bool = False,
        observe_agent_levels: bool = True,
        penalty: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        arguments = locals().copy()
        del arguments["self"], arguments["__class__"]
        super().__init__("lbf", **arguments)
