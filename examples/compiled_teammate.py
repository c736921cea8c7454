"""A foraging teammate type in the compiled form, which is imagined as fast as a built-in one.

adhoclab run foraging-best --set "teammates.types=[l1, examples.compiled_teammate:Central]"
"""

from typing import NamedTuple

import numpy as np


class Central(NamedTuple):
    """Clears the board outwards from a point, leaving what it cannot lift alone."""

    across: float = 0.5  # the point, as shares of the width and height
    down: float = 0.5

    def choose(self, board, state, seat, me, levels):
        x, y = self.across * board.grid.width, self.down * board.grid.height
        best, least = -1, np.inf
        for place in range(state.left[0]):
            item = state.items[place]
            distance = abs(board.item_x[item] - x) + abs(board.item_y[item] - y)
            if board.weights[item] <= me.level and distance < least:
                best, least = item, distance
        return best
