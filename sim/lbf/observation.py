"""lbforaging's flat observation: triples for the foods in sight, the observer, and the others."""

import numpy as np
from numpy.typing import NDArray

from adhoclab.sim.arrays import Ints
from adhoclab.sim.compiled import compiled, inlined
from adhoclab.sim.grid import Point
from adhoclab.sim.lbf.rules import ABSENT, COLUMN, LEVEL, ROW, State

Observations = NDArray[np.float32]


def observations(state: State, sight: int) -> Observations:
    seats = len(state.players)
    out = np.empty((seats, 3 * (len(state.foods) + seats)), np.float32)
    observe(state, sight, out)
    return out


def bounds(
    size: Point, players: int, foods: int, top_player: int, top_food: int
) -> tuple[Observations, Observations]:
    """The least and the most of each number, given the highest levels."""
    corner = size[1] - 1, size[0] - 1
    most = [(*corner, top_food)] * foods + [(*corner, top_player)] * players
    return np.array(ABSENT * len(most), np.float32), np.array(most, np.float32).ravel()


@compiled
def observe(state: State, sight: int, out: Observations) -> None:
    """Fill `out[seat]` for every seat. Coordinates count from the corner of its window."""
    players, foods = state.players, state.foods
    for seat in range(len(players)):
        row, column, slot = players[seat, ROW], players[seat, COLUMN], 0
        top, left = max(row - sight, 0), max(column - sight, 0)
        for food in range(len(foods)):
            reach = max(abs(foods[food, ROW] - row), abs(foods[food, COLUMN] - column))
            _write(out, seat, slot, foods, food, top, left)
            slot += (foods[food, LEVEL] > 0) & (reach <= sight)
        _pad(out, seat, slot, len(foods))
        _write(out, seat, len(foods), players, seat, top, left)
        slot = len(foods) + 1
        for other in range(len(players)):
            if other != seat and sees(players, seat, other, sight):
                _write(out, seat, slot, players, other, top, left)
                slot += 1
        _pad(out, seat, slot, len(foods) + len(players))


@inlined
def sees(players: Ints, seat: int, other: int, sight: int) -> bool:
    """At the top and left edges the window for players slides inwards, where food's is clipped."""
    row = players[other, ROW] - max(players[seat, ROW] - sight, 0)
    column = players[other, COLUMN] - max(players[seat, COLUMN] - sight, 0)
    return bool((min(row, column) >= 0) & (max(row, column) <= 2 * sight))


@inlined
def _write(
    out: Observations, seat: int, slot: int, triples: Ints, index: int, top: int, left: int
) -> None:
    out[seat, 3 * slot + ROW] = triples[index, ROW] - top
    out[seat, 3 * slot + COLUMN] = triples[index, COLUMN] - left
    out[seat, 3 * slot + LEVEL] = triples[index, LEVEL]


@inlined
def _pad(out: Observations, seat: int, start: int, stop: int) -> None:
    for slot in range(start, stop):
        out[seat, 3 * slot + ROW] = out[seat, 3 * slot + COLUMN] = -1
        out[seat, 3 * slot + LEVEL] = 0
