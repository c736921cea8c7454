"""A learner is any policy with any estimator beside it."""

from dataclasses import dataclass, replace

from adhoclab.agents.basic import Wrapper
from adhoclab.agents.foraging.briefing import ForagingBriefing
from adhoclab.agents.foraging.estimators.base import Estimator
from adhoclab.agents.foraging.memory import Memory
from adhoclab.agents.foraging.options import LearnerOptions
from adhoclab.sim.arrays import Fields
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import Policy, Transition


@dataclass(frozen=True, kw_only=True)
class LearnerBriefing(ForagingBriefing[LearnerOptions]):
    estimator: Estimator  # kept up to date for the policy


class Learner(Wrapper[ForagingView]):
    """Feeds the estimator, whether or not the policy consults it. In fog, both get whole boards."""

    def __init__(self, policy: Policy[ForagingView], estimator: Estimator) -> None:
        super().__init__(policy)
        self.estimator = estimator
        self.memory: Memory | None = None

    def start(self, view: ForagingView) -> None:
        if view.seen is not None:
            self.memory = Memory(view, self.rng)
            view = self.memory.complete(view)
        self.estimator.start(view)
        self.policy.start(view)

    def act(self, view: ForagingView) -> int:
        return self.policy.act(self.memory.view if self.memory else view)

    def observe(self, transition: Transition[ForagingView]) -> None:
        if self.memory:
            before = self.memory.view
            transition = replace(
                transition, before=before, after=self.memory.complete(transition.after)
            )
        self.estimator.observe(transition)
        self.policy.observe(transition)

    def mind(self) -> Fields:
        fog = self.memory.mind() if self.memory else {}
        return {**fog, **self.estimator.mind(), **self.policy.mind()}
