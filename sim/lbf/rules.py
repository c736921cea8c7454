"""lbforaging's rules. The Mesa model, the environments and the search all play by them.

Players and foods are triples of row, column and level, as in lbforaging's observation.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from adhoclab.sim.arrays import Fields, Floats, Ints, frozen, ints
from adhoclab.sim.compiled import compiled, inlined, natural
from adhoclab.sim.grid import EMPTY, Point
from adhoclab.sim.lbf import LIFTERS, SPACING, TOP_LEVEL, Item, LbfSeat, LbfSetup
from adhoclab.sim.rng import Stream, below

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


# Random boards, with lbforaging's distribution wherever its own draw finds room for every food.

_FREE_DRAWS = 20  # of a whole board, before its foods are packed on a lattice
_LATTICES = 5  # of knight's moves, each the densest packing that there is
_ANYWHERE = -1


@compiled
def lay(state: State, coop: bool, stream: Stream) -> int:
    """Draw a new board in place, and return the sum of its foods' levels.

    The caller must have checked that there is room, by `check_room`.
    """
    draws, fits = 0, False
    while not fits:
        is_free, draws = draws < _FREE_DRAWS, draws + 1
        _clear(state)
        if is_free:
            _seat_players(state, stream)
        count = _scatter(state, _ANYWHERE if is_free else below(stream, _LATTICES), stream)
        fits = count == len(state.foods)
    if not is_free:
        _seat_players(state, stream)
    return _weigh(state, len(state.foods), coop, stream)


@compiled
def lay_what_fits(state: State, coop: bool, stream: Stream) -> int:
    """Keep the first draw of `lay`, as lbforaging does, and return how many foods found room.

    The board must have a cell for each player, and one that is off the border.
    """
    _clear(state)
    _seat_players(state, stream)
    count = _scatter(state, _ANYWHERE, stream)
    _weigh(state, count, coop, stream)
    return count


def with_player(state: State, seat: int, rng: np.random.Generator) -> State:
    """With one more player, in this seat, whose cell and level are drawn as the others' were."""
    is_free = state.field == EMPTY
    is_free[state.players[:, ROW], state.players[:, COLUMN]] = False
    row, column = rng.choice(np.argwhere(is_free))
    level = 1 + rng.integers(TOP_LEVEL)
    players = np.insert(state.players, seat, (row, column, level), axis=0)
    return state._replace(players=players, claims=np.zeros(len(players), np.int32))


@inlined
def _clear(state: State) -> None:
    for row in range(state.field.shape[0]):
        for column in range(state.field.shape[1]):
            state.field[row, column] = EMPTY
    for food in range(len(state.foods)):
        state.foods[food, LEVEL] = 0


@inlined
def _seat_players(state: State, stream: Stream) -> None:
    players, (height, width), seat = state.players, state.field.shape, 0
    while seat < len(players):
        row, column = below(stream, height), below(stream, width)
        if state.field[row, column] == EMPTY and _is_clear(players, seat, row, column, 1):
            players[seat, ROW], players[seat, COLUMN] = row, column
            players[seat, LEVEL] = 1 + below(stream, TOP_LEVEL)
            seat += 1


@inlined
def _scatter(state: State, lattice: int, stream: Stream) -> int:
    """Rejection sampling, with an insertion sort into reading order. Say how many found room."""
    foods, (height, width), count = state.foods, state.field.shape, 0
    for _ in range(20 * height * width):
        row, column = 1 + below(stream, height - 2), 1 + below(stream, width - 2)
        if lattice == _ANYWHERE:
            allowed = _is_clear(state.players, len(state.players), row, column, 1)
        else:
            allowed = (row + 2 * column) % _LATTICES == lattice
        if allowed and _is_clear(foods, count, row, column, SPACING):
            at, count = count, count + 1
            while at and (foods[at - 1, ROW] - row) * width > column - foods[at - 1, COLUMN]:
                foods[at, ROW], foods[at, COLUMN] = foods[at - 1, ROW], foods[at - 1, COLUMN]
                at -= 1
            foods[at, ROW], foods[at, COLUMN] = row, column
            if count == len(foods):
                break
    for food in range(count):
        state.field[foods[food, ROW], foods[food, COLUMN]] = food
    return count


@inlined
def _weigh(state: State, count: int, coop: bool, stream: Stream) -> int:
    heaviest = lifters = laid = 0
    for level in range(1, TOP_LEVEL + 1):
        for seat in range(len(state.players)):
            if state.players[seat, LEVEL] == level and lifters < LIFTERS:
                heaviest, lifters = heaviest + level, lifters + 1
    for food in range(count):
        state.foods[food, LEVEL] = heaviest if coop else 1 + below(stream, heaviest)
        laid += state.foods[food, LEVEL]
    return laid


@inlined
def _is_clear(triples: Ints, count: int, row: int, column: int, gap: int) -> bool:
    """Whether the first `count` are all at least `gap` away."""
    clear = True
    for index in range(count):
        clear &= distance_to(triples, index, row, column) >= gap
    return clear
