"""The base of the estimators that weigh every action, not only the pickups."""

import numpy as np

from adhoclab.agents.foraging.distances import Distances
from adhoclab.agents.foraging.estimators.base import Belief, Estimator
from adhoclab.agents.foraging.guesses import Guesses
from adhoclab.agents.foraging.likelihood import weigh
from adhoclab.agents.foraging.options import LearnerOptions
from adhoclab.sim.arrays import Floats
from adhoclab.sim.foraging.view import UNSEEN, ForagingView
from adhoclab.sim.policy import Briefing, Transition


class Watchful(Estimator):
    def __init__(self, briefing: Briefing[LearnerOptions]) -> None:
        super().__init__(briefing)
        self.distances = Distances()
        self._belief = self.prior()

    def belief(self) -> Belief:
        return self._belief

    def chances(self, transition: Transition[ForagingView], guesses: Guesses) -> Floats:
        """The chance of each seat's action under guesses of shape [seat, n]; 1 if it was unseen."""
        view, chances = transition.before, np.ones(guesses.shape)
        table = self.distances.to_items(view)
        for seat, action in enumerate(transition.actions.tolist()):
            if seat != self.seat and action != UNSEEN:
                weigh(
                    table,
                    view.board,
                    view.state,
                    seat,
                    action,
                    guesses[seat],
                    self.levels,
                    chances[seat],
                )
        return chances
