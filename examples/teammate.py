"""A foraging teammate type that no built-in estimator has a model of.

adhoclab run foraging --set "teammates.lineup=[l1, l2, examples.teammate:Westerner]"
"""

import numpy as np

import adhoclab


class Westerner(adhoclab.Walker):
    """Clears the board from the west, leaving what it cannot lift alone."""

    informed = True  # so it is given the truth, in which it finds its own level

    def __init__(self, briefing, truth):
        super().__init__(briefing)
        self.level = truth.setup.seats[self.seat].parameters.level

    def choose(self, view):
        items = np.flatnonzero(view.present & (view.weights <= self.level))
        return int(items[view.item_positions[items, 0].argmin()]) if len(items) else -1
