"""lbforaging's rules. The Mesa model and the environments play by them, and the search imagines.

Players and foods are triples of row, column and level, as in lbforaging's observation.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from adhoclab.sim.arrays import Fields, Floats, Ints, frozen, ints
from adhoclab.sim.compiled import compiled, inlined, natural
from adhoclab.sim.grid import EMPTY, Point
from adhoclab.sim.lbf.setup import Item, LbfSeat, LbfSetup

NONE, NORTH, SOUTH, WEST, EAST, LOAD = range(6)
ACTIONS = 6
DOWN = np.array([0, -1, 1, 0, 0, 0])  # [action]: how it changes the row
RIGHT = np.array([0, 0, 0, -1, 1, 0])
ROW, COLUMN, LEVEL = range(3)
ABSENT = (-1, -1, 0)  # the triple of what is unseen or gone
STRIDE = 1 << 15  # row × this + column names a cell of any board, and is quick to take apart


class State(NamedTuple):
    players: Ints  # [seat, triple]
    foods: Ints  # [food, triple], in reading order; the level is 0 once it has gone
    field: Ints  # [row, column]: the number of the food there, or EMPTY
    claims: Ints  # [seat]: scratch


def make_state(size: Point, players: Ints, foods: Ints) -> State:
    field = np.full(size[::-1], EMPTY, np.int32)
    (present,) = foods[:, LEVEL].nonzero()
    field[foods[present, ROW], foods[present, COLUMN]] = present
    return State(ints(players), ints(foods), field, np.zeros(len(players), np.int32))


def blank_state(size: Point, players: int, foods: int) -> State:
    return make_state(size, ints([ABSENT] * players), ints([ABSENT] * foods))


def opening(setup: LbfSetup) -> State:
    return make_state(setup.size, _triples(setup.seats), _triples(setup.items))


def _triples(things: Iterable[LbfSeat | Item]) -> Ints:
    return ints([(*thing.position[::-1], thing.level) for thing in things]).reshape(-1, 3)


def snapshot(state: State) -> Fields:
    positions = frozen(state.players[:, [COLUMN, ROW]])
    return {"positions": positions, "present": frozen(state.foods[:, LEVEL] > 0)}


@compiled
def step(state: State, actions: Ints, laid: int, rewards: Floats) -> int:
    """Play a joint action in place, and return the levels of the food that it collected.

    Each seat's reward is written out, as its share of all the levels that were `laid`.
    """
    if len(actions) == 2:  # the usual case, for which the compiler then unrolls the loops
        _move(state, actions, rewards, natural(2))
    else:
        _move(state, actions, rewards, len(actions))
    collected = 0
    for seat in range(len(actions)):
        food = _food_beside(state, seat) if actions[seat] == LOAD else EMPTY
        if food != EMPTY:
            collected += _load(state, actions, natural(food), laid, rewards)
    return collected


@inlined
def _move(state: State, actions: Ints, rewards: Floats, seats: int) -> None:
    """Each claims a cell, and gets it if no other claims it. So two may swap, or share a cell."""
    players, claims = state.players, state.claims
    for seat in range(seats):
        row, column = _ahead(state, seat, natural(actions[seat]))
        own = players[seat, ROW] * STRIDE + players[seat, COLUMN]
        moves = (state.field[row, column] == EMPTY) & (own >= 0)  # or else it is ABSENT
        claims[seat] = row * STRIDE + column if moves else own
        rewards[seat] = 0
    for seat in range(seats):
        claimants = 0
        for other in range(seats):
            claimants += claims[other] == claims[seat]
        if (claimants == 1) & (claims[seat] >= 0):
            players[seat, ROW], players[seat, COLUMN] = divmod(natural(claims[seat]), STRIDE)


@inlined
def _ahead(state: State, seat: int, action: int) -> tuple[int, int]:
    """Where a move leads, which at an edge is the same cell."""
    height, width = state.field.shape
    row = min(max(state.players[seat, ROW] + DOWN[action], 0), height - 1)
    column = min(max(state.players[seat, COLUMN] + RIGHT[action], 0), width - 1)
    return natural(row), natural(column)


@inlined
def _load(state: State, actions: Ints, food: int, laid: int, rewards: Floats) -> int:
    players, foods = state.players, state.foods
    strength, level = 0, int(foods[food, LEVEL])
    for seat in range(len(players)):
        if actions[seat] == LOAD and distance(players, seat, foods, food) == 1:
            strength += players[seat, LEVEL]
    if strength < level:
        return 0
    for seat in range(len(players)):
        if actions[seat] == LOAD and distance(players, seat, foods, food) == 1:
            rewards[seat] += players[seat, LEVEL] * level / (strength * laid)
    state.field[foods[food, ROW], foods[food, COLUMN]], foods[food, LEVEL] = EMPTY, 0
    return level


@inlined
def _food_beside(state: State, seat: int) -> int:
    """Foods lie so far apart that there is at most one."""
    food = EMPTY
    for move in range(NORTH, LOAD):
        food = max(food, state.field[_ahead(state, seat, move)])
    return food


@inlined
def is_inside(field: Ints, row: int, column: int) -> bool:
    return bool((0 <= row < field.shape[0]) & (0 <= column < field.shape[1]))


@inlined
def is_open(field: Ints, row: int, column: int) -> bool:
    return is_inside(field, row, column) and field[row, column] == EMPTY


@inlined
def cell_of(triples: Ints, index: int, width: int) -> int:
    return int(triples[index, ROW] * width + triples[index, COLUMN])


@inlined
def distance_to(triples: Ints, index: int, row: int, column: int) -> int:
    return int(abs(triples[index, ROW] - row) + abs(triples[index, COLUMN] - column))


@inlined
def distance(these: Ints, this: int, those: Ints, that: int) -> int:
    """Manhattan distance between two triples."""
    return distance_to(these, this, those[that, ROW], those[that, COLUMN])
