"""Agents that want the team to fail, in any world."""

from dataclasses import replace
from typing import Any

import numpy as np

from adhoclab.agents.basic import Wrapper
from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.estimators.bounds import Oracle, Prior
from adhoclab.agents.planners.uct import Rollouts, UctH
from adhoclab.sim.policy import Transition, Truth

_TRIALS = 8  # of each action, on the same random numbers, by which a mimic judges its harm


class Saboteur(UctH):
    """Searches for the lowest team reward, and never learns."""

    helps = False

    def __init__(self, briefing: ModelBriefing) -> None:
        prior = Prior(briefing)
        prior.current = prior.current._replace(adversary=np.zeros(briefing.seats))
        super().__init__(replace(briefing, estimator=prior))


class _Spoiler(Rollouts):
    helps = False


class Mimic(Wrapper[Any]):
    """Plays a teammate's type, except where another action earns the team less at once."""

    informed = True

    def __init__(self, briefing: ModelBriefing, truth: Truth) -> None:
        types = briefing.options.types
        disguise = types[briefing.rng.integers(len(types))]
        super().__init__(briefing.models.playing(disguise, briefing, truth))
        budget = {"iterations": _TRIALS * briefing.actions, "depth": 1}
        options = briefing.options.model_copy(update=budget)
        self.oracle = Oracle(briefing, truth)
        self.spoiler = _Spoiler(replace(briefing, options=options, estimator=self.oracle))

    def act(self, view: Any) -> int:
        usual, worst = self.policy.act(view), self.spoiler.act(view)
        harm = self.spoiler.search.statistics()["values"]
        return usual if np.isclose(harm[usual], harm[worst]) else worst

    def observe(self, transition: Transition[Any]) -> None:
        self.oracle.observe(transition)
        self.policy.observe(transition)
