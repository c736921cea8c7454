"""The learner for strangers, and the rival that is told what it has to infer."""

from typing import Any

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.lbf.foragers import GUIDE
from adhoclab.agents.lbf.searching import Searcher
from adhoclab.agents.planners.uct import Rollouts
from adhoclab.agents.types.guesses import NO_TARGET
from adhoclab.sim.lbf.rules import LEVEL
from adhoclab.sim.lbf.view import LbfView
from adhoclab.sim.policy import Policy, Truth


class Helper(Rollouts):
    """Plans where those in sight could lift a food that it knows of, and otherwise searches."""

    only_in = "lbf"
    default_estimator = "tracking"

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.searcher = Searcher(briefing)

    def act(self, view: LbfView) -> int:
        if (view.foods[:, LEVEL] <= view.players[:, LEVEL].sum()).any():
            return super().act(view)
        return self.searcher.act(view)


class ToldTarget(Policy[LbfView]):
    """Goes where its teammates are heading, with no planning."""

    only_in = "lbf"
    informed = True

    def __init__(self, briefing: ModelBriefing, truth: Truth) -> None:
        super().__init__(briefing)
        self.models, self.truth = briefing.models, truth
        self.me = self.models.format.stand_in(self.models.kind_of(GUIDE))

    def probabilities(self, view: LbfView) -> Any:
        targets = [mind.get("target", NO_TARGET) for mind in self.truth.minds()]
        self.models.at(view).team["target"] = np.array(targets)
        return self.models.probabilities(view, self.seat, self.me)[0]
