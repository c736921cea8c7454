"""What a learner does while those in sight can lift nothing that it knows of."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from adhoclab.sim.arrays import Ints, ints
from adhoclab.sim.lbf.rules import COLUMN, DOWN, LEVEL, LOAD, NONE, NORTH, RIGHT, ROW
from adhoclab.sim.lbf.view import LbfView
from adhoclab.sim.policy import Briefing, Policy

_SIGHT = 2  # that it counts on, in choosing where to look from
_PATIENCE = 12  # steps at one food, before it tries the next
_HESITATION = 0.5  # the chance that it gives way, after a step in which it got nowhere


class Searcher(Policy[LbfView]):
    """Explores, then waits at the first food in reading order, where others like it will come."""

    def __init__(self, briefing: Briefing[None]) -> None:
        super().__init__(briefing)
        self.waited, self.last = 0, [-1, -1]

    def act(self, view: LbfView) -> int:
        here = view.players[self.seat, :LEVEL].tolist()
        is_stuck, self.last = here == self.last, here
        if view.unexplored.any() or not len(view.foods):
            goal = self._viewpoint(view)
        else:
            goal = view.foods[self.waited // _PATIENCE % len(view.foods), :LEVEL]
            if abs(goal - here).sum() == 1:
                self.waited += 1
                return LOAD
        if is_stuck and self.rng.random() < _HESITATION:
            return int(self.rng.integers(LOAD))
        taken = [*view.foods[:, :LEVEL].tolist(), *view.players[:, :LEVEL].tolist()]
        (width, height), gaps = view.size, {}
        for move in range(NORTH, LOAD):
            row, column = here[ROW] + DOWN[move], here[COLUMN] + RIGHT[move]
            if 0 <= row < height and 0 <= column < width and [row, column] not in taken:
                gaps[move] = (
                    np.hypot(goal[ROW] - row, goal[COLUMN] - column) + self.rng.random() / 9
                )
        return min(gaps, key=gaps.__getitem__, default=NONE)

    def _viewpoint(self, view: LbfView) -> Ints:
        """The cell that shows the most that is new, for the steps that it takes."""
        worth = view.unexplored | (not view.unexplored.any())
        windows = sliding_window_view(np.pad(worth, _SIGHT), (2 * _SIGHT + 1,) * 2)
        rows, columns = np.indices(worth.shape)
        row, column, _ = view.players[self.seat]
        steps = abs(rows - row) + abs(columns - column)
        rates = windows.sum(axis=(2, 3)) * (steps > 0) / (steps + 1)
        rates[view.foods[:, ROW], view.foods[:, COLUMN]] = 0
        return ints(np.unravel_index(rates.argmax(), rates.shape))
