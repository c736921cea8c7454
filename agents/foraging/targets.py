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
_TIE = 1e-9  # of two equal items, the lower number wins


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
    facing, reach = state.facing[seat], squared_reach(grid, guess.radius)
    target, highest = NO_ITEM, -math.inf
    for place in range(state.left[0]):
        item = natural(state.items[place])
        cell, weight = natural(board.item_cells[item]), board.weights[item]
        x, y = grid.x[cell], grid.y[cell]
        score = taste.far * ((x - grid.x[origin]) ** 2 + (y - grid.y[origin]) ** 2)
        score += taste.heavy * weight + (0.0 if weight < level else taste.too_heavy) - _TIE * item
        if score > highest:
            better = sees(x - grid.x[eye], y - grid.y[eye], facing, reach, guess.cone)
            target, highest = (item, score) if better else (target, highest)
    return target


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
    if guess.target == NO_ITEM or not is_present(board, state, guess.target):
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
