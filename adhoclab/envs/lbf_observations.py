"""The forms of observation that only the drop-in for lbforaging gives."""

import numpy as np

from adhoclab.sim.arrays import Ints, Observations, frozen
from adhoclab.sim.grid import Point
from adhoclab.sim.lbf.rules import ABSENT, COLUMN, LEVEL, ROW, State
from adhoclab.sim.lbf.view import observe


def observations(state: State, sight: int) -> Observations:
    """For every seat."""
    seats = np.arange(len(state.players), dtype=np.int32)
    out = np.empty((len(seats), 3 * (len(state.foods) + len(seats))), np.float32)
    observe(frozen(state.players), frozen(state.foods), sight, seats, out)
    return out


def grid_observations(players: Ints, field: Ints, sight: int, shows_levels: bool) -> Observations:
    """For every seat, a window on three layers: the players, the foods' levels, and free cells."""
    height, width = field.shape
    layers = np.zeros((3, height + 2 * sight, width + 2 * sight), np.float32)
    agents, foods, access = layers[:, sight:-sight, sight:-sight]
    agents[players[:, ROW], players[:, COLUMN]] = players[:, LEVEL] if shows_levels else 1
    foods[:] = field
    access[:] = (agents == 0) & (field == 0)
    side = 2 * sight + 1
    return np.array([layers[:, y : y + side, x : x + side] for y, x, _ in players.tolist()])


def bounds(
    size: Point, players: int, foods: int, top_player: int, top_food: int
) -> tuple[Observations, Observations]:
    """The least and the most of each number, given the highest levels."""
    corner = size[1] - 1, size[0] - 1
    most = [(*corner, top_food)] * foods + [(*corner, top_player)] * players
    return np.array(ABSENT * len(most), np.float32), np.array(most, np.float32).ravel()
