"""lbforaging's keyword arguments, and their values for one of its ids."""

import re
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from adhoclab.scenarios.lbf import MAX_FOODS, Lbf, load_task
from adhoclab.scenarios.loading import Overrides, Source, validate
from adhoclab.scenarios.schema import MAX_AGENTS, Side, Size, Steps
from adhoclab.sim.arrays import Ints, ints
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.lbf import LIFTERS, MAX_LEVEL, TOP_LEVEL
from adhoclab.sim.settings import Section

_GRID = re.compile("^foraging-grid(?=-.*-v3$)", re.I)
_DRAWING = {  # the arguments that say how a board is drawn
    *("players", "field_size", "max_num_food", "force_coop"),
    *("min_player_level", "max_player_level", "min_food_level", "max_food_level"),
}

Level = Annotated[int, Field(ge=1, le=MAX_LEVEL)]
# One level for all, or one for each.
Levels = Annotated[tuple[Level, ...], BeforeValidator(lambda it: (it,) if np.isscalar(it) else it)]
Flag = Annotated[bool, Field(strict=False)]  # as 0 and 1 are taken for it


class Arguments(Section):
    players: int = Field(ge=1, le=MAX_AGENTS)
    min_player_level: Levels = (1,)
    max_player_level: Levels = (TOP_LEVEL,)
    min_food_level: Levels = (1,)
    max_food_level: Levels | None = None  # the sum of the three lowest players' levels
    field_size: Size  # rows and columns
    max_num_food: int = Field(ge=1, le=MAX_FOODS)
    sight: Side
    max_episode_steps: Steps
    force_coop: Flag
    normalize_reward: Flag = True
    grid_observation: Flag = False
    observe_agent_levels: Flag = True
    penalty: float = 0.0

    @property
    def has_usual_levels(self) -> bool:
        least = self.min_player_level == self.min_food_level == (1,)
        return least and self.max_player_level == (TOP_LEVEL,) and self.max_food_level is None

    def levels(self, name: str) -> Ints:
        """One of the four bounds on levels, with a number for each player or food."""
        count = self.players if "player" in name else self.max_num_food
        levels = getattr(self, name)
        if len(levels) not in (1, count):
            raise ValueError(f"{name} should be one number or {count}, not {len(levels)}")
        return ints(np.broadcast_to(levels, count))

    @model_validator(mode="after")
    def _fits(self) -> Self:
        rows, columns = self.field_size
        if min(rows, columns) < 3:
            raise ValueError("field_size should be at least 3 each way, as food is off the border")
        if self.players > rows * columns:
            raise ValueError(f"{self.players} players do not fit on {rows}×{columns}")
        weakest, lightest = self.levels("min_player_level"), self.levels("min_food_level")
        if (weakest > self.levels("max_player_level")).any():
            raise ValueError("min_player_level should be at most max_player_level")
        if self.max_food_level is not None:
            if (lightest > self.levels("max_food_level")).any():
                raise ValueError("min_food_level should be at most max_food_level")
        elif lightest.max() > heaviest_food(weakest) and not self.force_coop:
            raise ValueError(
                f"min_food_level should be at most {heaviest_food(weakest)}, which the weakest "
                "team can lift, unless max_food_level is given"
            )
        return self


def heaviest_food(player_levels: Ints) -> int:
    return int(np.sort(player_levels)[:LIFTERS].sum())


def load_arguments(
    name: Source, overrides: Overrides | None, given: dict[str, Any]
) -> tuple[Lbf, Arguments]:
    """Those that are `given` replace the ones that an id or a scenario implies."""
    is_grid = False
    if isinstance(name, str) and _GRID.match(name):
        name, is_grid = _GRID.sub("Foraging", name), True
    scenario, foods = load_task(name, overrides)
    table: dict[str, Any] = {
        "players": scenario.players,
        "field_size": scenario.size[::-1],
        "max_num_food": foods,
        "sight": scenario.reach,
        "max_episode_steps": scenario.max_steps,
        "force_coop": scenario.coop,
        "grid_observation": is_grid,
    }
    if scenario.drawing:
        if clashes := _DRAWING.intersection(given):
            raise BadInputError(f"{min(clashes)} cannot be given with a map, which fixes the board")
        table["max_player_level"], table["max_food_level"] = scenario.top_levels
    return scenario, validate(Arguments, table | given, "lbf_env", Path())
