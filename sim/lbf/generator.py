"""Random boards, with lbforaging's distribution wherever its own draw finds room for every food."""

import numpy as np

from adhoclab.sim.arrays import Ints
from adhoclab.sim.compiled import compiled, inlined
from adhoclab.sim.grid import EMPTY
from adhoclab.sim.lbf.rules import COLUMN, LEVEL, ROW, State, distance_to
from adhoclab.sim.lbf.setup import LIFTERS, SPACING, TOP_LEVEL
from adhoclab.sim.rng import Stream, below

_FREE_DRAWS = 20  # of a whole board, before its foods are packed on a lattice
_LATTICES = 5  # of knight's moves, each the densest packing that there is
_ANYWHERE = -1


@compiled
def lay(state: State, coop: bool, stream: Stream) -> int:
    """Draw a new board in place, and return the sum of its foods' levels.

    The caller must have checked that there is room, by `setup.check_room`.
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
