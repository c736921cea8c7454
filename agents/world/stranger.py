"""The default model of a teammate, in any world that names targets."""

from typing import Any

import numpy as np

from adhoclab.sim.arrays import Floats
from adhoclab.sim.policy import Policy, valid_action


class Stranger(Policy[Any]):
    """Heads for one of the world's targets, and now and then slips or changes its mind.

    Both rates are low enough that a few steps show its target, and high enough that a teammate
    who takes another route, or turns to another target, is soon understood again.
    """

    NOISE = 0.1
    FICKLENESS = 0.05

    target: Any = None

    def probabilities(self, view: Any) -> Floats:
        count, targets = self.briefing.actions, list(self.world.targets(view, self.seat))
        if not targets:
            return np.full(count, 1 / count)
        if self.target not in targets or self.rng.random() < self.FICKLENESS:
            self.target = targets[int(self.rng.random() * len(targets))]
        action = valid_action(self.world.toward(view, self.seat, self.target), count, "toward()")
        chances = np.full(count, self.NOISE / count)
        chances[action] += 1 - self.NOISE
        return chances
