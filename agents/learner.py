"""A learner is any policy, with models of the others and any estimator beside it."""

from adhoclab.agents.basic import Wrapper
from adhoclab.agents.briefing import ModelBriefing
from adhoclab.sim.arrays import Fields
from adhoclab.sim.compiled import cpu_seconds
from adhoclab.sim.policy import Policy, Transition, View


class Learner(Wrapper[View]):
    """Feeds the models and the estimator, whether or not the policy consults them."""

    def __init__(self, policy: Policy[View], briefing: ModelBriefing) -> None:
        super().__init__(policy)
        self.models, self.estimator = briefing.models, briefing.estimator

    def start(self, view: View) -> None:
        self.models.start(view)
        if self.estimator:
            self.estimator.start(view)
        self.policy.start(view)

    def observe(self, transition: Transition[View]) -> None:
        self.models.elapsed += 1
        self.models.follow(transition)
        if self.estimator:
            started = cpu_seconds()
            self.estimator.observe(transition)
            self.briefing.effort.estimating += cpu_seconds() - started
        for seat in self.models.empty_seats(transition.before):
            if seat not in self.models.empty_seats(transition.after):
                self.models.plain_types.meet(seat, transition.after)
                if self.estimator:
                    self.estimator.meet(seat, transition.after)
        self.policy.observe(transition)

    def mind(self) -> Fields:
        mind = self.policy.mind()
        return {**self.estimator.mind(), **mind} if self.estimator else mind
