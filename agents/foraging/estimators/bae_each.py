"""`bae-each`, our variant of BAE: a search for each suspect, and a softmax of the harm done."""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.estimators.base import normalised
from adhoclab.agents.foraging.estimators.bae import Bae
from adhoclab.agents.foraging.scene import ForagingScene
from adhoclab.agents.options import SearchOptions
from adhoclab.agents.search import FREE, Search, advance, begin, is_over, rollout_action
from adhoclab.agents.types.futures import Future
from adhoclab.agents.types.simulator import Imagination
from adhoclab.sim.arrays import Floats, Ints
from adhoclab.sim.foraging.rules import ACTIONS
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import NO_ACTION

_SEARCH = SearchOptions(iterations=100, depth=10)  # for each suspect
SHARPNESS = 0.3  # how much an adversary prefers an action for each standard deviation of harm


class Interrogation(NamedTuple):
    """The first ply is a suspect's. The later ones are the learner's, which maximises."""

    future: Future[ForagingScene]
    suspect: int

    def begin(self, draw: int) -> None:
        begin(self.future, draw)

    def advance(self, action: int) -> float:
        if self.future.elapsed[0] == 0:
            self.future.foreseen[self.suspect] = action
            action = rollout_action(self.future)
        advance(self.future, action)
        return float(self.future.reward[0])

    def is_over(self) -> bool:
        return is_over(self.future)

    def rollout_action(self) -> int:
        return rollout_action(self.future)


class BaeEach(Bae):
    """Asks what each action of a suspect would cost the team, if it were honest from then on."""

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.imagination = Imagination(briefing, self.models.guided, paired=True)
        self.inquiry = Search(_SEARCH, ACTIONS, self.rng, paired=True)

    def evidence(self, view: ForagingView, actions: Ints) -> Floats:
        simulator = self.imagination.of(view, self.sample_honest(_SEARCH.iterations // ACTIONS))
        evidence = np.ones(len(self.seats))
        for suspect in self.others:
            if actions[suspect] != NO_ACTION:
                simulator.future.foreseen[:] = FREE
                question = Interrogation(simulator.future, suspect)
                _, steps = self.inquiry.run(question)
                self.briefing.effort.simulated_steps += steps
                values = self.inquiry.statistics()["values"]
                harm = (values.mean() - values) / (values.std() + 1e-9)
                probabilities = normalised(np.exp(SHARPNESS * harm))
                evidence[suspect] = probabilities[actions[suspect]] * ACTIONS
        return evidence
