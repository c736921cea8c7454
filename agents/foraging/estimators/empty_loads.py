"""`empty-loads`: the floor for detection, which needs no model of anyone."""

import numpy as np

from adhoclab.agents.estimators.base import normalised
from adhoclab.agents.estimators.bounds import Prior
from adhoclab.sim.foraging.rules import LOAD, NO_ITEM, faced_item
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import Transition


class EmptyLoads(Prior):
    """Suspects each agent in proportion to its loads that faced no item, and learns no more."""

    def start(self, view: ForagingView) -> None:
        self.counts = np.zeros(len(self.seats))

    def observe(self, transition: Transition[ForagingView]) -> None:
        view, lifted = transition.before, transition.after.state.lifted
        for seat in self.others:
            # In fog, it may lift an item that the learner had not found.
            if transition.actions[seat] == LOAD and lifted[seat] == NO_ITEM:
                self.counts[seat] += faced_item(view.board, view.state, seat) == NO_ITEM
        self.counts[transition.after.away] = 0
        suspicion = normalised(self.counts) if self.counts.any() else self.prior().adversary
        self.current = self.current._replace(adversary=suspicion)
