"""A predator that is a small NumPy network. Each set of weights is a type of its own.

adhoclab run examples/networks.toml
"""

from functools import cache

import numpy as np

import adhoclab

MOVES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (0, 0)])  # east, west, south, north, stay


@cache  # a learner builds and copies many, so they share their weights
def layers(seed, units=64):
    """Stands in for a checkpoint: random features, fitted to hold one side of the prey."""
    rng = np.random.default_rng(seed)
    hidden, side = rng.normal(0, 0.7, (3, units)), MOVES[seed % 4]
    offsets = rng.integers(-5, 6, (2000, 2))
    gain = np.abs(offsets - side).sum(1)[:, None] - np.abs(offsets[:, None] + MOVES - side).sum(2)
    features = np.tanh(offsets @ hidden[:2] + hidden[2])
    return hidden, np.linalg.lstsq(features, 3.0 * gain)[0]


class Network(adhoclab.Policy):
    def probabilities(self, view):
        hidden, output = layers(self.briefing.options.options.get("seed", 0))
        odds = np.exp(np.tanh(view.offsets[self.seat] @ hidden[:2] + hidden[2]) @ output)
        return odds / odds.sum()
