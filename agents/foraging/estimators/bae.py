"""BAE, from do Carmo Alves and others, "It Is Among Us: Identifying Adversaries in Ad-hoc Domains
Using Q-valued Bayesian Estimations". It judges only guilt, so types come from OEATA.
"""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.foraging.estimators.base import normalised
from adhoclab.agents.foraging.estimators.oeata import OeataA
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
from adhoclab.sim.policy import Briefing, Transition

_SEARCH = SearchOptions(iterations=100, depth=10)  # for each suspect
SHARPNESS = 0.3  # how much an adversary prefers an action for each standard deviation of harm
_FLOOR = 1e-6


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


class Bae(OeataA):
    """An action is the likelier to be an adversary's, the more it lowers the team's value."""

    def __init__(self, briefing: Briefing[LearnerOptions]) -> None:
        self.guilt: Floats = (np.arange(briefing.seats) != briefing.seat) / max(
            briefing.seats - 1, 1
        )
        super().__init__(briefing)
        self.imagination = Imagination(self.seat, self.rng, GATHERER, paired=True)
        self.search = Search(_search, _SEARCH, rules.ACTIONS, self.rng, paired=True)

    def observe(self, transition: Transition[ForagingView]) -> None:
        with self.briefing.effort.timed():
            evidence = self._evidence(transition.before, transition.actions)
        self.guilt = self.guilt.copy()
        self.guilt[self.others] = normalised(self.guilt[self.others] * evidence + _FLOOR)
        super().observe(transition)
        self._belief = self._belief._replace(adversary=self.guilt)

    def suspicion(self) -> Floats:
        return self.guilt

    def _evidence(self, view: ForagingView, actions: Ints) -> Floats:
        """How much likelier each other agent's action is from an adversary than by chance."""
        world = self.imagination.of(view, self.sample_honest(_SEARCH.iterations // rules.ACTIONS))
        evidence = np.ones(len(self.seats))
        for suspect in self.others:
            if actions[suspect] != UNSEEN:
                world.foreseen[:] = UNSEEN
                _, steps = self.search.run(Interrogation(world, suspect))
                self.briefing.effort.simulated_steps += steps
                values = self.search.statistics()["values"]
                harm = (values.mean() - values) / (values.std() + 1e-9)
                chances = normalised(np.exp(SHARPNESS * harm))
                evidence[suspect] = chances[actions[suspect]] * rules.ACTIONS
        return evidence[self.others]
