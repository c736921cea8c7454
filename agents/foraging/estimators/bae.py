"""BAE, from do Carmo Alves and others, "It Is Among Us: Identifying Adversaries in Ad-hoc Domains
Using Q-valued Bayesian Estimations". It judges only guilt, so types come from OEATA.

The authors read one node of the learner's own minimax search: the impostor's, under the action
taken. So that it fits any planner, it grows that node itself, and gives it their whole budget.
"""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.foraging.estimators.base import normalised
from adhoclab.agents.foraging.estimators.oeata import OeataA
from adhoclab.agents.foraging.guesses import ROVER
from adhoclab.agents.foraging.imagination import Imagination, Imagined, imagined_action
from adhoclab.agents.foraging.options import LearnerOptions
from adhoclab.agents.options import SearchOptions
from adhoclab.agents.search import FREE, Budget, Search, Tree, begin, search
from adhoclab.sim.arrays import Floats, Ints, ints
from adhoclab.sim.chance import below
from adhoclab.sim.compiled import compiled
from adhoclab.sim.foraging import rules
from adhoclab.sim.foraging.view import UNSEEN, ForagingView
from adhoclab.sim.policy import Briefing, Transition

_SEARCH = SearchOptions(iterations=500, depth=25)  # the authors'; the depth counts plies
_FLOOR = 1e-6  # nobody is ever cleared for good


class Duel(NamedTuple):
    """A step in two plies, the learner's and then the impostor's. Each is paid its own reward."""

    world: Imagined
    taken: int  # the learner's real action, so the root is the impostor's
    pending: Ints  # [1]: the learner's action in this step, or FREE if it has yet to choose

    def begin(self, draw: int) -> None:
        begin(self.world, draw)
        self.pending[0] = self.taken

    def advance(self, action: int) -> float:
        world = self.world
        if self.pending[0] == FREE:
            self.pending[0] = action
            return 0.0
        for seat in range(len(world.team)):
            world.actions[seat] = imagined_action(world, seat) if world.team[seat].lifts else action
        world.actions[world.seat], self.pending[0] = self.pending[0], FREE
        return float(-rules.step(world.board, world.state, world.referee, world.actions))

    def is_over(self) -> bool:
        return bool(self.world.state.left[0] == 0)

    def rollout_action(self) -> int:
        return below(self.world.referee.stream, rules.ACTIONS)

    def fingerprint(self) -> int:
        return 0


@compiled
def _search(duel: Duel, tree: Tree, budget: Budget) -> tuple[int, int]:
    return search(duel, tree, budget)


class Bae(OeataA):
    """An action is the likelier to be an adversary's, the more it lowers the team's value."""

    def __init__(self, briefing: Briefing[LearnerOptions]) -> None:
        others = np.arange(briefing.seats) != briefing.seat
        self.guilt: Floats = others / max(briefing.seats - 1, 1)
        super().__init__(briefing)
        self.imagination = Imagination(self.seat, self.rng, ROVER)
        self.search = Search(_search, _SEARCH, rules.ACTIONS, self.rng)
        # Negamax: what one side gains the other loses, so a value changes sign at each ply.
        self.search.budget = self.search.budget._replace(discount=-_SEARCH.discount)

    def observe(self, transition: Transition[ForagingView]) -> None:
        with self.briefing.effort.timed():
            evidence = self.evidence(transition.before, transition.actions)[self.others]
        self.guilt = self.guilt.copy()
        self.guilt[self.others] = normalised(self.guilt[self.others] * evidence + _FLOOR)
        super().observe(transition)
        self._belief = self._belief._replace(adversary=self.guilt)

    def suspicion(self) -> Floats:
        return self.guilt

    def evidence(self, view: ForagingView, actions: Ints) -> Floats:
        """How much likelier each seat's action is from an impostor, P ∝ R_max - Q, than by luck."""
        world = self.imagination.of(view, self.sample(_SEARCH.iterations))
        _, plies = self.search.run(Duel(world, int(actions[self.seat]), ints([FREE])))
        self.briefing.effort.simulated_steps += plies // 2
        most = min(len(view.weights), len(self.seats))  # R_max: the most that one step can pay
        chances = normalised((most + self.search.statistics()["values"]).clip(min=0))
        return np.where(actions == UNSEEN, 1.0, chances[actions] * rules.ACTIONS)
