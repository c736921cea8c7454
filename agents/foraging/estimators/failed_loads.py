"""`failed-loads`: the prior, for a planner that should not stall for want of inference."""

import numpy as np

from adhoclab.agents.estimators.bounds import Prior
from adhoclab.agents.foraging.estimators.loads import heavers
from adhoclab.agents.types.guesses import Guesses
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import Transition

_ALMOST = 0.99  # of an item's weight: any level below it would do


class Attempts:
    """Who loaded at each item in the last step, and where a learner's own help changed nothing."""

    def __init__(self, learner: int) -> None:
        self.learner = learner
        self.loaders: dict[int, frozenset[int]] = {}  # by item: the others who loaded at it
        self._helped: dict[int, frozenset[int]] = {}  # likewise, when the learner last joined in

    def observe(self, transition: Transition[ForagingView]) -> None:
        self.loaders = {}
        for item, seats in heavers(transition).items():
            if others := seats - {self.learner}:
                self.loaders[item] = others
                if self.learner in seats:
                    self._helped[item] = others

    def hopeless(self) -> set[int]:
        """The items whose present loaders the learner has already tried to help."""
        return {item for item, seats in self.loaders.items() if seats == self._helped.get(item)}


class FailedLoads(Prior):
    """Keeps the prior belief, but its samples agree with the loads that have just failed.

    In a sample, those agents stay at their item and cannot lift it. The learner's help is enough,
    unless it has been tried. Once an agent moves on, nothing about it is remembered.
    """

    only_in = "foraging"

    def start(self, view: ForagingView) -> None:
        self.view = view
        self.attempts = Attempts(self.seat)

    def observe(self, transition: Transition[ForagingView]) -> None:
        self.view = transition.after
        self.attempts.observe(transition)

    def sample(self, count: int) -> Guesses:
        samples = super().sample(count)
        teammates = self.sample_honest(count)
        hopeless = self.attempts.hopeless()
        for item, loaders in self.attempts.loaders.items():
            if not self.view.present[item]:
                continue
            # Only one of them has any strength in a sample, so that together they still fail.
            lifter = self.rng.integers(len(loaders), size=count)
            for index, seat in enumerate(sorted(loaders)):
                stuck = teammates[:, seat]
                stuck["target"] = item
                stuck["level"] = np.minimum(stuck["level"], _ALMOST * self.view.weights[item])
                stuck["honest"] = False if item in hopeless else lifter == index
                samples[:, seat] = stuck
        return samples
