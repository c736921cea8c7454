"""Policies that imagine the others by a belief, in any world."""

from abc import ABC
from statistics import mode
from typing import Any, ClassVar

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.search import Search
from adhoclab.agents.types.simulator import Imagination, Simulator
from adhoclab.sim.arrays import Fields
from adhoclab.sim.policy import Policy

MAX_SAMPLES = 1000  # a longer search goes round them again


class Simulating(Policy[Any], ABC):
    """A learner that can imagine futures, by whichever estimator the scenario names."""

    default_estimator: ClassVar[str | None] = "bayes"  # where it names none

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.estimator = briefing.estimator
        self._imagination = Imagination(briefing, briefing.models.guided)

    def simulator(self, view: Any) -> Simulator:
        """A future that starts from a view, real or imagined, with a fresh draw of the belief."""
        return self._imagination.of(view, self.estimator.sample(1), lasting=True).begin()


class Guided(Simulating):
    """The rollout policy alone: it plays what most samples of its belief call for."""

    SAMPLES = 15

    def act(self, view: Any) -> int:
        actions = [self.simulator(view).guided_action() for _ in range(self.SAMPLES)]
        legal = [action for action in actions if action in self.briefing.legal]
        return mode(legal or self.briefing.legal)


class UctH(Policy[Any]):
    """Searches over its own actions, with the others drawn afresh from a belief each iteration."""

    default_estimator: ClassVar[str | None] = "bayes"
    by_state: ClassVar[bool] = False
    paired: ClassVar[bool] = False
    plies: ClassVar[int | None] = None  # how deep its tree may grow
    helps: ClassVar[bool] = True

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.estimator, self.models, options = briefing.estimator, briefing.models, briefing.options
        self.search = Search(
            options,
            briefing.actions,
            self.rng,
            by_state=self.by_state,
            paired=self.paired,
            plies=self.plies,
        )
        self.imagination = Imagination(briefing, self.guide(), helps=self.helps, paired=self.paired)

    def guide(self) -> int | None:
        """The kind of agent that it plays as beyond the tree, unless it plays at random."""
        return self.models.guided if self.briefing.options.rollout == "guided" else None

    def imagine(self, view: Any) -> Simulator:
        count = min(self.search.budget.iterations, MAX_SAMPLES)
        return self.imagination.of(view, self.estimator.sample(count))

    def act(self, view: Any) -> int:
        depth = min(self.briefing.options.depth, self.models.steps_left)
        self.search.budget = self.search.budget._replace(depth=depth)
        with self.briefing.effort.timed():
            action, legal = self.imagine(view).search(self.search), self.briefing.legal
        return action if action in legal else legal[0]  # if every sample was over already

    def mind(self) -> Fields:
        return self.search.statistics()


class Rollouts(UctH):
    """The rollout algorithm: each action is tried on the same samples, then the guide plays."""

    paired = True
    plies = 1


class Uct(UctH):
    by_state = True


class Plastic(Uct):
    default_estimator = "plastic"


class Told(Uct):
    default_estimator = "oracle"
