"""The teammate of matrix games, and what they tell the learners that know no world."""

from typing import Any

import numpy as np

from adhoclab.sim.arrays import Bools, Floats
from adhoclab.sim.matrix.game import MatrixView, best_replies
from adhoclab.sim.policy import Briefing, Policy, Truth


def one_of(allowed: Bools | Floats, rng: np.random.Generator) -> int:
    """A uniform draw from the places that are not zero."""
    (places,) = allowed.nonzero()
    return int(places[0 if len(places) == 1 else int(rng.random() * len(places))])


class FictitiousPlay(Policy[MatrixView]):
    """The teammate: it knows the task, and best-responds to the learner's recent actions."""

    informed = True
    only_in = "matrix"

    def __init__(self, briefing: Briefing[Any], truth: Truth) -> None:
        super().__init__(briefing)
        self.task = truth.setup.task

    def probabilities(self, view: MatrixView) -> Floats:
        return best_replies(view.game, view.actions)[self.task]  # type: ignore[no-any-return]
