"""A foraging learner: it helps whoever is stuck at an item, or else takes the nearest.

adhoclab run foraging --set learner.policy=examples.learner:Helper
"""

import numpy as np

import adhoclab

LOAD = 4
FACINGS = np.array([(0, -1), (0, 1), (1, 0), (-1, 0)])  # north, south, east, west


class Helper(adhoclab.Walker):
    """A Walker finds the route and loads. All that is left to say is which item."""

    def start(self, view):
        super().start(view)
        self.calls = np.zeros(len(view.weights), bool)

    def observe(self, transition):
        view = transition.after
        faced = view.positions + FACINGS[view.state.facing]
        tugged = faced[transition.actions == LOAD]
        self.calls = (view.item_positions[:, None] == tugged).all(axis=2).any(axis=1)

    def choose(self, view):
        stuck = self.calls & view.present
        items = np.flatnonzero(stuck if stuck.any() else view.present)
        distances = np.abs(view.item_positions[items] - view.positions[self.seat]).sum(axis=1)
        return int(items[distances.argmin()]) if len(items) else -1
