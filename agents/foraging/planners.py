"""Foraging agents that choose each action by tree search."""

from typing import ClassVar

from adhoclab.agents.foraging.estimators.base import Estimator
from adhoclab.agents.foraging.guesses import GATHERER, ROVER
from adhoclab.agents.foraging.imagination import Imagination, Imagined, search_foraging
from adhoclab.agents.foraging.learner import LearnerBriefing
from adhoclab.agents.foraging.options import ForagerOptions
from adhoclab.agents.search import Search
from adhoclab.sim.arrays import Fields
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import Briefing, Policy

MAX_SAMPLES = 1000  # a longer search goes round them again


class Planner(Policy[ForagingView]):
    """Searches over its own actions, with the others drawn afresh from a belief each iteration."""

    by_state: ClassVar[bool] = False
    paired: ClassVar[bool] = False
    helps: ClassVar[bool] = True

    def __init__(
        self, briefing: Briefing[ForagerOptions], estimator: Estimator, rollout: int
    ) -> None:
        """`rollout` is the kind of agent that it plays as beyond the tree."""
        super().__init__(briefing)
        self.estimator = estimator
        self.search = Search(
            search_foraging,
            briefing.options,
            briefing.actions,
            self.rng,
            by_state=self.by_state,
            paired=self.paired,
        )
        self.imagination = Imagination(
            self.seat, self.rng, rollout, helps=self.helps, paired=self.paired
        )

    def imagine(self, view: ForagingView) -> Imagined:
        count = min(self.search.budget.iterations, MAX_SAMPLES)
        return self.imagination.of(view, self.estimator.sample(count))

    def act(self, view: ForagingView) -> int:
        effort = self.briefing.effort
        with effort.timed():
            action, steps = self.search.run(self.imagine(view))
        effort.simulated_steps += steps
        return action

    def mind(self) -> Fields:
        return self.search.statistics()


class UctH(Planner):
    def __init__(self, briefing: LearnerBriefing) -> None:
        rollout = GATHERER if briefing.options.rollout == "guided" else ROVER
        super().__init__(briefing, briefing.estimator, rollout)


class Uct(UctH):
    by_state = True
