"""How each teammate type chooses its target. Live, imagined and estimated teammates all ask here.

The types are those of Albrecht and Stone, "Reasoning about Hypothetical Agent Behaviours and their
Parameters".
"""

import math
from typing import NamedTuple

import numpy as np

from adhoclab.agents.foraging.guesses import Guess, Guesses
from adhoclab.sim.arrays import Floats
from adhoclab.sim.compiled import compiled, inlined, natural
from adhoclab.sim.foraging.rules import NO_ITEM, Board, State, is_present, sees, squared_reach

NOBODY = -1
_ITEM_BITS = 2**11 - 1  # enough for every item's number
_SCORE_FLOOR = 2.0**17  # above any squared distance, so that only minus infinity stays negative
_VECTOR_GAIN, _VECTOR_COST = 4, 16  # when few items are left, visiting only those is quicker


class Taste(NamedTuple):
    """A type, as the score that it gives each item in sight. The highest is its target."""

    far: float = 0.0  # times the squared distance
    heavy: float = 0.0  # times the weight
    too_heavy: float = 0.0  # added unless the item is lighter than its level
    follows: bool = False  # chooses as if it were the agent that it scores highest, by level


TASTES = {
    "l1": Taste(far=1.0, too_heavy=-math.inf),
    "l2": Taste(heavy=1.0, too_heavy=-10.0),
    "l3": Taste(far=-1.0, too_heavy=-math.inf),
    "l4": Taste(heavy=-1.0),
    "f1": Taste(far=1.0, too_heavy=-math.inf, follows=True),
    "f2": Taste(heavy=1.0, too_heavy=-10.0, follows=True),
}
KINDS = {name: kind for kind, name in enumerate(TASTES)}
_TASTES = np.array(list(TASTES.values()), np.dtype(list(Taste.__annotations__.items()), align=True))


class _Gaze(NamedTuple):
    """What an agent can see, and where and how it judges from."""

    eye_x: float
    eye_y: float
    facing: int
    reach: float
    cone: float
    from_x: float
    from_y: float
    level: float
    taste: Taste


@inlined
def choose_target(board: Board, state: State, seat: int, guess: Guess, levels: Floats) -> int:
    """The item that an agent would choose now, or NO_ITEM."""
    taste, grid = _TASTES[natural(guess.kind)], board.grid
    chooser, level = seat, guess.level
    if taste.follows:
        chooser = followed(board, state, seat, guess, levels)
        if chooser == NOBODY:
            return NO_ITEM
        level = levels[chooser]
    eye, origin = natural(state.cells[seat]), natural(state.cells[natural(chooser)])
    gaze = _Gaze(
        eye_x=float(grid.x[eye]),
        eye_y=float(grid.y[eye]),
        facing=state.facing[seat],
        reach=squared_reach(grid, guess.radius),
        cone=guess.cone,
        from_x=float(grid.x[origin]),
        from_y=float(grid.y[origin]),
        level=level,
        taste=Taste(taste.far, taste.heavy, taste.too_heavy, taste.follows),
    )
    best = 0
    if state.left[0] * _VECTOR_GAIN < len(board.weights) + _VECTOR_COST:
        for place in range(state.left[0]):
            best = max(best, _rating(board, gaze, natural(state.items[place])))
    else:
        for item in range(len(board.weights)):
            best = max(best, _rating(board, gaze, item) & -state.present[item])
    return ~best & _ITEM_BITS if best else NO_ITEM


@inlined
def _rating(board: Board, gaze: _Gaze, item: int) -> int:
    """A whole number that orders items by score, then lowest number first, and holds the number.

    It is at most 0 for an item that will not do. Positive floats are ordered as their bits are, and
    a maximum of whole numbers compiles to vector code.
    """
    x, y, weight, taste = board.item_x[item], board.item_y[item], board.weights[item], gaze.taste
    score = taste.far * ((x - gaze.from_x) ** 2 + (y - gaze.from_y) ** 2) + taste.heavy * weight
    score += 0.0 if weight < gaze.level else taste.too_heavy
    in_sight = sees(x - gaze.eye_x, y - gaze.eye_y, gaze.facing, gaze.reach, gaze.cone)
    bits: int = np.float64(score + _SCORE_FLOOR).view(np.int64)  # type: ignore[assignment]
    return ((bits | _ITEM_BITS) - item) & -int(in_sight)


@inlined
def followed(board: Board, state: State, seat: int, guess: Guess, levels: Floats) -> int:
    """The agent in sight that a follower goes by, or NOBODY. A leader follows nobody."""
    taste, grid = _TASTES[natural(guess.kind)], board.grid
    leader, highest = NOBODY, -math.inf
    if taste.follows:
        eye, reach = state.cells[seat], squared_reach(grid, guess.radius)
        for other in range(len(state.cells)):
            cell = state.cells[other]
            dx, dy = grid.x[cell] - grid.x[eye], grid.y[cell] - grid.y[eye]
            score = taste.far * (dx * dx + dy * dy) + taste.heavy * levels[other]
            in_sight = other != seat and sees(dx, dy, state.facing[seat], reach, guess.cone)
            if in_sight and score > highest:
                leader, highest = other, score
    return leader


@inlined
def keep_or_choose(board: Board, state: State, seat: int, guess: Guess, levels: Floats) -> int:
    """A teammate keeps its target until it is gone. With none, it looks again at every step."""
    if guess.target == NO_ITEM or not is_present(state, guess.target):
        guess.target = choose_target(board, state, seat, guess, levels)
    return int(guess.target)


@compiled
def retarget(board: Board, state: State, seat: int, guesses: Guesses, levels: Floats) -> None:
    """Bring the targets of a row of guesses about one seat up to date."""
    for index in range(len(guesses)):
        keep_or_choose(board, state, seat, guesses[index], levels)


@compiled
def target_of(board: Board, state: State, seat: int, guesses: Guesses, levels: Floats) -> int:
    """`choose_target`, for Python to call with a row of one guess."""
    return choose_target(board, state, seat, guesses[0], levels)


@compiled
def leader_of(board: Board, state: State, seat: int, guesses: Guesses, levels: Floats) -> int:
    """`followed`, for Python to call with a row of one guess."""
    return followed(board, state, seat, guesses[0], levels)
