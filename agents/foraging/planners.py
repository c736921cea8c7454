"""Foraging agents that choose each action by tree search."""

from typing import ClassVar

import numpy as np

from adhoclab.agents.foraging.briefing import ForagingBriefing
from adhoclab.agents.foraging.distances import Distances
from adhoclab.agents.foraging.estimators.base import Estimator
from adhoclab.agents.foraging.estimators.bounds import Prior
from adhoclab.agents.foraging.guesses import GATHERER, ROVER, STATUE, Guesses, make_guesses, put
from adhoclab.agents.foraging.imagination import imagine, search_foraging
from adhoclab.agents.foraging.learner import LearnerBriefing
from adhoclab.agents.foraging.options import AdversaryOptions, ForagerOptions
from adhoclab.agents.search import Search
from adhoclab.sim.arrays import Fields
from adhoclab.sim.chance import stream_from
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import Briefing, Policy

MAX_SAMPLES = 1000  # a longer search goes round them again


class Planner(Policy[ForagingView]):
    """Searches over its own actions, with the others drawn afresh from a belief each iteration."""

    by_state: ClassVar[bool] = False
    helps: ClassVar[bool] = True

    def __init__(self, briefing: Briefing[ForagerOptions], estimator: Estimator) -> None:
        super().__init__(briefing)
        options = briefing.options
        self.estimator = estimator
        self.search = Search(
            search_foraging, options, briefing.actions, self.rng, by_state=self.by_state
        )
        self.distances = Distances()
        self.stream = stream_from(self.rng)
        kind = GATHERER if options.rollout == "guided" else ROVER
        self.me = make_guesses(kind, np.ones((1, 3)), lifts=self.helps)

    def guess(self) -> Guesses:
        samples = self.estimator.sample(min(self.search.budget.iterations, MAX_SAMPLES))
        put(samples, self.seat, self.me)
        return samples

    def act(self, view: ForagingView) -> int:
        effort = self.briefing.effort
        with effort.timed():
            reward = (1 if self.helps else -1) / max(int(view.state.left[0]), 1)
            distances = self.distances.to_items(view)
            world = imagine(view, distances, self.guess(), self.seat, reward, self.stream)
            action, steps = self.search.run(world)
        effort.simulated_steps += steps
        return action

    def mind(self) -> Fields:
        return self.search.statistics()


class UctH(Planner):
    def __init__(self, briefing: LearnerBriefing) -> None:
        super().__init__(briefing, briefing.estimator)


class Uct(UctH):
    by_state = True


class UctHAdversary(Planner):
    """Searches for the lowest team reward, and never learns."""

    helps = False

    def __init__(self, briefing: ForagingBriefing[AdversaryOptions]) -> None:
        super().__init__(briefing, Prior(briefing, suspicious=False))
        self.sees_obstacles = briefing.options.imagines == "obstacles"

    def guess(self) -> Guesses:
        samples = super().guess()
        if self.sees_obstacles:
            samples["kind"][:, self.estimator.others] = STATUE
            samples["lifts"] = False
        return samples
