"""A learner is any policy with any estimator beside it."""

from dataclasses import dataclass

from adhoclab.agents.basic import Wrapper
from adhoclab.agents.foraging.briefing import ForagingBriefing
from adhoclab.agents.foraging.estimators.base import Estimator
from adhoclab.agents.foraging.options import LearnerOptions
from adhoclab.sim.arrays import Fields
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import Policy, Transition


@dataclass(frozen=True, kw_only=True)
class LearnerBriefing(ForagingBriefing[LearnerOptions]):
    estimator: Estimator  # kept up to date for the policy


class Learner(Wrapper[ForagingView]):
    """Feeds the estimator, whether or not the policy consults it."""

    def __init__(self, policy: Policy[ForagingView], estimator: Estimator) -> None:
        super().__init__(policy)
        self.estimator = estimator

    def start(self, view: ForagingView) -> None:
        self.estimator.start(view)
        self.policy.start(view)

    def observe(self, transition: Transition[ForagingView]) -> None:
        self.estimator.observe(transition)
        self.policy.observe(transition)

    def mind(self) -> Fields:
        return {**self.estimator.mind(), **self.policy.mind()}
