"""`bae-each`, our variant of BAE: a search for each suspect, and a softmax of the harm done."""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.foraging.estimators.bae import Bae
from adhoclab.agents.foraging.estimators.base import normalised
from adhoclab.agents.foraging.guesses import GATHERER
from adhoclab.agents.foraging.imagination import (
    Imagination,
    Imagined,
    own_rollout_action,
    play_step,
    return_to_present,
)
from adhoclab.agents.foraging.options import LearnerOptions
from adhoclab.agents.options import SearchOptions
from adhoclab.agents.search import Budget, Search, Tree, search
from adhoclab.sim.arrays import Floats, Ints
from adhoclab.sim.compiled import compiled
from adhoclab.sim.foraging import rules
from adhoclab.sim.foraging.view import UNSEEN, ForagingView
from adhoclab.sim.policy import Briefing

_SEARCH = SearchOptions(iterations=100, depth=10)  # for each suspect
SHARPNESS = 0.3  # how much an adversary prefers an action for each standard deviation of harm


class Interrogation(NamedTuple):
    """The first ply is a suspect's. The later ones are the learner's, which maximises."""

    world: Imagined
    suspect: int

    def begin(self, draw: int) -> None:
        return_to_present(self.world, draw)

    def advance(self, action: int) -> float:
        if self.world.elapsed[0] == 0:
            self.world.foreseen[self.suspect] = action
            action = own_rollout_action(self.world)
        return float(play_step(self.world, action))

    def is_over(self) -> bool:
        return bool(self.world.state.left[0] == 0)

    def rollout_action(self) -> int:
        return own_rollout_action(self.world)

    def fingerprint(self) -> int:
        return 0


@compiled
def _search(world: Interrogation, tree: Tree, budget: Budget) -> tuple[int, int]:
    return search(world, tree, budget)


class BaeEach(Bae):
    """Asks what each action of a suspect would cost the team, if it were honest from then on."""

    def __init__(self, briefing: Briefing[LearnerOptions]) -> None:
        super().__init__(briefing)
        self.imagination = Imagination(self.seat, self.rng, GATHERER, paired=True)
        self.inquiry = Search(_search, _SEARCH, rules.ACTIONS, self.rng, paired=True)

    def evidence(self, view: ForagingView, actions: Ints) -> Floats:
        world = self.imagination.of(view, self.sample_honest(_SEARCH.iterations // rules.ACTIONS))
        evidence = np.ones(len(self.seats))
        for suspect in self.others:
            if actions[suspect] != UNSEEN:
                world.foreseen[:] = UNSEEN
                _, steps = self.inquiry.run(Interrogation(world, suspect))
                self.briefing.effort.simulated_steps += steps
                values = self.inquiry.statistics()["values"]
                harm = (values.mean() - values) / (values.std() + 1e-9)
                chances = normalised(np.exp(SHARPNESS * harm))
                evidence[suspect] = chances[actions[suspect]] * rules.ACTIONS
        return evidence
