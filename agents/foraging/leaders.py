"""The built-in teammate types, which differ only in how they choose a target.

Six are those of Albrecht and Stone, "Reasoning about Hypothetical Agent Behaviours and their
Parameters".
"""

import math
from typing import NamedTuple

from adhoclab.agents.foraging.scan import TargetScore, best_item
from adhoclab.agents.foraging.walking import NOBODY
from adhoclab.agents.types.guesses import Guess
from adhoclab.sim.arrays import Floats
from adhoclab.sim.compiled import inlined
from adhoclab.sim.foraging.rules import NO_ITEM, Board, State, sees, squared_reach
from adhoclab.sim.grid import AWAY


class Leader(NamedTuple):
    """Takes the item in sight of highest score."""

    far: float = 0.0  # times the squared distance
    heavy: float = 0.0  # times the weight
    too_heavy: float = 0.0  # added unless the item is lighter than its level
    follows: bool = False  # chooses as if it were the agent that it scores highest, by level

    def choose(self, board: Board, state: State, seat: int, me: Guess, levels: Floats) -> int:
        judge, level = seat, me.level
        if self.follows:
            judge = _followed(self, board, state, seat, me, levels)
            if judge == NOBODY:
                return NO_ITEM
            level = levels[judge]
        score = TargetScore(self.far, self.heavy, self.too_heavy, level)
        return best_item(board, state, seat, me, score, state.cells[judge])

    def follow(self, board: Board, state: State, seat: int, me: Guess, levels: Floats) -> int:
        return _followed(self, board, state, seat, me, levels) if self.follows else NOBODY


L1 = Leader(far=1.0, too_heavy=-math.inf)
L2 = Leader(heavy=1.0, too_heavy=-10.0)
L3 = Leader(far=-1.0, too_heavy=-math.inf)
L4 = Leader(heavy=-1.0)
L5, L6 = Leader(far=-1.0), Leader(far=1.0)  # ours: these two count on help
F1, F2, F3 = (leader._replace(follows=True) for leader in (L1, L2, L5))


@inlined
def _followed(it: Leader, board: Board, state: State, seat: int, me: Guess, levels: Floats) -> int:
    grid, leader, highest = board.grid, NOBODY, -math.inf
    eye, reach = state.cells[seat], squared_reach(grid, me.radius)
    for other in range(len(state.cells)):
        cell = state.cells[other]
        dx, dy = grid.x[cell] - grid.x[eye], grid.y[cell] - grid.y[eye]
        score = it.far * (dx * dx + dy * dy) + it.heavy * levels[other]
        is_better = other != seat and cell != AWAY and score > highest
        if is_better and sees(dx, dy, state.facing[seat], reach, me.cone):
            leader, highest = other, score
    return leader
