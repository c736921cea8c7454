"""The learner for strangers, and the rival that is told what it has to infer."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.lbf.searching import Searcher
from adhoclab.agents.planners.uct import Rollouts
from adhoclab.agents.types.guesses import NO_TARGET
from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.lbf.rules import LEVEL
from adhoclab.sim.lbf.view import LbfView
from adhoclab.sim.policy import Policy, Truth


class Guide:
    """The rule of thumb of rollouts, in a real seat: it joins those who need it soonest."""

    def __init__(self, briefing: ModelBriefing) -> None:
        self.models, self.seat = briefing.models, briefing.seat
        self.me = self.models.format.stand_in(self.models.guided)

    def probabilities(self, view: LbfView, targets: ArrayLike) -> Floats:
        self.models.at(view).team["target"] = targets
        return self.models.probabilities(view, self.seat, self.me)[0]  # type: ignore[no-any-return]


class Helper(Rollouts):
    """Plans where those in sight could lift a food that it knows of, and otherwise searches.

    It leaves its guide only for a clear gain. With time to spare it would otherwise wander, and
    a teammate that reads it, or waits for it, would be misled.
    """

    only_in = "lbf"
    default_estimator = "tracking"
    MARGIN = 0.025  # of the best value

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.habit, self.searcher, self.has_planned = Guide(briefing), Searcher(briefing), False

    def act(self, view: LbfView) -> int:
        self.has_planned = bool((view.foods[:, LEVEL] <= view.players[:, LEVEL].sum()).any())
        if not self.has_planned:
            return self.searcher.act(view)
        with self.briefing.effort.timed():
            simulator = self.imagine(view)
            simulator.search(self.search)
        targets = simulator.future.samples["target"].T
        usual = self.habit.probabilities(view, [np.bincount(it + 1).argmax() - 1 for it in targets])
        values = self.search.statistics()["values"]
        scores = values + self.MARGIN * (values.max() + 1e-9) * usual / usual.max()
        return int(self.rng.choice(np.flatnonzero(scores == scores.max())))

    def mind(self) -> Fields:
        return super().mind() if self.has_planned else {}


class ToldTarget(Policy[LbfView]):
    """Goes where its teammates are heading, with no planning."""

    only_in = "lbf"
    informed = True

    def __init__(self, briefing: ModelBriefing, truth: Truth) -> None:
        super().__init__(briefing)
        self.habit, self.truth = Guide(briefing), truth

    def probabilities(self, view: LbfView) -> Any:
        targets = [mind.get("target", NO_TARGET) for mind in self.truth.minds()]
        return self.habit.probabilities(view, targets)
