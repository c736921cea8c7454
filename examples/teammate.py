"""A foraging teammate type in plain Python, which the learner infers and imagines as it is.

adhoclab run foraging-best --set "teammates.types=[l1, examples.teammate:Westerner]"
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
