"""Matrix players that hold no belief about the task."""

from typing import Any

import numpy as np

from adhoclab.agents.q_learning import QTable
from adhoclab.sim.arrays import Bools, Fields, Floats
from adhoclab.sim.matrix.game import MatrixView, best_replies
from adhoclab.sim.matrix.setup import MatrixSetup
from adhoclab.sim.policy import Briefing, Policy, Transition


def one_of(allowed: Bools | Floats, rng: np.random.Generator) -> int:
    """A uniform draw from the places that are not zero."""
    (places,) = allowed.nonzero()
    return int(places[0 if len(places) == 1 else int(rng.random() * len(places))])


class FictitiousPlay(Policy[MatrixView]):
    """The teammate: it knows the task, and best-responds to the learner's recent actions."""

    informed = True

    def __init__(self, briefing: Briefing[Any], truth: MatrixSetup) -> None:
        super().__init__(briefing)
        self.task = truth.task

    def act(self, view: MatrixView) -> int:
        return one_of(best_replies(view.game, view.actions)[self.task], self.rng)


class QLearner(Policy[MatrixView]):
    """Learns from payoffs alone. Its state is the window that the teammate answers."""

    sees_payoff = True

    def start(self, view: MatrixView) -> None:
        self.table = QTable(self.briefing.actions, self.briefing.options.q_learning, self.rng)
        self.state = view.actions

    def act(self, view: MatrixView) -> int:
        return self.table.choose(self.state)

    def observe(self, transition: Transition[MatrixView]) -> None:
        assert transition.reward is not None
        self.state = transition.after.actions
        self.table.learn(transition.before.actions, self.state[-1], transition.reward, self.state)

    def mind(self) -> Fields:
        return {"values": np.array(self.table.values(self.state))}
