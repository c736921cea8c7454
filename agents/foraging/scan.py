"""The best item in a view cone, found by a scan that compiles to vector code."""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.types.guesses import Guess
from adhoclab.sim.compiled import inlined, natural
from adhoclab.sim.foraging.rules import NO_ITEM, Board, State, sees, squared_reach

_ITEM_BITS = 2**11 - 1  # enough for every item's number
_SCORE_FLOOR = 2.0**17  # above any squared distance, so that only minus infinity stays negative
_VECTOR_GAIN, _VECTOR_COST = 4, 16  # when few items are left, visiting only those is quicker


class TargetScore(NamedTuple):
    far: float  # times the squared distance
    heavy: float  # times the weight
    too_heavy: float  # added unless the item is lighter than `level`
    level: float


class _Gaze(NamedTuple):
    """What an agent can see, and where it judges from."""

    eye_x: float
    eye_y: float
    from_x: float
    from_y: float
    facing: int
    reach: float
    cone: float


@inlined
def best_item(board: Board, state: State, seat: int, me: Guess, by: TargetScore, cell: int) -> int:
    """The item in a seat's sight of highest score, with distances taken from a cell."""
    grid, eye, origin = board.grid, natural(state.cells[seat]), natural(cell)
    places = float(grid.x[eye]), float(grid.y[eye]), float(grid.x[origin]), float(grid.y[origin])
    gaze = _Gaze(*places, state.facing[seat], squared_reach(grid, me.radius), me.cone)
    best = 0
    if state.left[0] * _VECTOR_GAIN < len(board.weights) + _VECTOR_COST:
        for place in range(state.left[0]):
            best = max(best, _rating(board, gaze, by, natural(state.items[place])))
    else:
        for item in range(len(board.weights)):
            best = max(best, _rating(board, gaze, by, item) & -state.present[item])
    return ~best & _ITEM_BITS if best else NO_ITEM


@inlined
def _rating(board: Board, gaze: _Gaze, by: TargetScore, item: int) -> int:
    """A whole number that orders items by score, then lowest number first, and holds the number.

    It is at most 0 for an item that will not do. Positive floats are ordered as their bits are, and
    a maximum of whole numbers compiles to vector code.
    """
    x, y, weight = board.item_x[item], board.item_y[item], board.weights[item]
    score = by.far * ((x - gaze.from_x) ** 2 + (y - gaze.from_y) ** 2) + by.heavy * weight
    score += 0.0 if weight < by.level else by.too_heavy
    in_sight = sees(x - gaze.eye_x, y - gaze.eye_y, gaze.facing, gaze.reach, gaze.cone)
    bits: int = np.float64(score + _SCORE_FLOOR).view(np.int64)  # type: ignore[assignment]
    return ((bits | _ITEM_BITS) - item) & -int(in_sight)
