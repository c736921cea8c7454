"""lbforaging's observations.

The flat one has triples for the foods in sight, the observer, and the others.
"""

from typing import Any

import numpy as np

from adhoclab.sim.arrays import NOTHING, Floats, Ints, Observations, frozen
from adhoclab.sim.compiled import compiled, inlined, natural
from adhoclab.sim.grid import Point, own_first
from adhoclab.sim.lbf.rules import ABSENT, COLUMN, LEVEL, ROW, State
from adhoclab.sim.lbf.setup import LIFTERS, TOP_LEVEL
from adhoclab.sim.lbf.view import LbfView
from adhoclab.sim.observation import Field, Layout, Observer


class LbfObserver(Observer):
    """lbforaging's own observation."""

    def describe(self, model: Any) -> Layout:
        setup = model.setup
        top = max(TOP_LEVEL * LIFTERS, *(it.level for it in (*setup.seats, *setup.items)))
        most = setup.size[1] - 1, setup.size[0] - 1, top
        return Layout(
            foods=Field((len(setup.items), 3), ABSENT, most),
            players=Field((len(setup.seats), 3), ABSENT, most),
        )

    def observe(self, view: LbfView, actions: Ints, seats: Ints, told: Floats) -> Observations:
        foods = max(self.opening.food_count, len(view.foods))
        out = np.empty((len(seats), 3 * (foods + len(view.players))), np.float32)
        observe(view.players, view.foods, self.opening.sight, seats, out)
        return out

    def told(self, setup: Any, seat: int) -> float:
        return float(NOTHING)

    def whole(self, model: Any) -> LbfView:
        players, foods, field, _ = model.state
        return LbfView.of(players, foods, np.zeros(field.shape, bool), 0, 0, 0, len(foods))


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


@compiled
def observe(players: Ints, foods: Ints, sight: int, seats: Ints, out: Observations) -> None:
    """Fill each row of `out`, for `seats` in turn. A sight of 0 is the whole board."""
    room = out.shape[1] // 3 - len(players)  # for foods
    if not sight and len(players) == len(out) == 2:  # the compiler then unrolls the loops
        return _observe_whole(players[:2], foods, room, seats, out[:2])
    if not sight:
        return _observe_whole(players, foods, room, seats, out)
    for place in range(len(out)):
        seat, slot = natural(seats[place]), 0
        row, column = players[seat, ROW], players[seat, COLUMN]
        top, left = max(row - sight, 0), max(column - sight, 0)  # coordinates count from here
        for food in range(len(foods)):
            reach = max(abs(foods[food, ROW] - row), abs(foods[food, COLUMN] - column))
            _write(out, place, slot, foods, food, top, left)
            slot += (foods[food, LEVEL] > 0) & (reach <= sight)
        _pad(out, place, slot, room)
        slot = room
        for rank in range(len(players)):
            _write(out, place, slot, players, own_first(seat, rank), top, left)
            slot += sees(players, seat, own_first(seat, rank), sight)
        _pad(out, place, slot, room + len(players))
    return None


@inlined
def _observe_whole(players: Ints, foods: Ints, room: int, seats: Ints, out: Observations) -> None:
    """Everyone sees the same foods, so they are worked out once."""
    slot = 0
    for food in range(len(foods)):
        _write(out, 0, slot, foods, food, 0, 0)
        slot += foods[food, LEVEL] > 0
    _pad(out, 0, slot, room)
    for place in range(len(out)):
        for rank in range(len(players)):
            _write(out, place, room + rank, players, own_first(seats[place], rank), 0, 0)
    for place in range(1, len(out)):
        at = 0
        while at < 3 * room:  # a triple at a time, as vector code would cost more than it saves
            row, column, level = out[0, at], out[0, at + 1], out[0, at + 2]
            out[place, at], out[place, at + 1], out[place, at + 2] = row, column, level
            at = natural(at + 3)


@inlined
def sees(players: Ints, seat: int, other: int, sight: int) -> bool:
    """At the top and left edges the window for players slides inwards, where food's is clipped."""
    row = players[other, ROW] - max(players[seat, ROW] - sight, 0)
    column = players[other, COLUMN] - max(players[seat, COLUMN] - sight, 0)
    return bool((min(row, column) >= 0) & (max(row, column) <= 2 * sight))


@inlined
def _write(
    out: Observations, place: int, slot: int, triples: Ints, index: int, top: int, left: int
) -> None:
    at = 3 * natural(slot)
    out[place, at + ROW] = triples[index, ROW] - top
    out[place, at + COLUMN] = triples[index, COLUMN] - left
    out[place, at + LEVEL] = triples[index, LEVEL]


@inlined
def _pad(out: Observations, place: int, start: int, stop: int) -> None:
    while start < stop:
        at, start = 3 * natural(start), start + 1
        out[place, at + ROW] = out[place, at + COLUMN] = -1
        out[place, at + LEVEL] = 0
