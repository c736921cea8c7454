"""BAE, from do Carmo Alves and others, "It Is Among Us: Identifying Adversaries in Ad-hoc Domains
Using Q-valued Bayesian Estimations". It judges only guilt, so types come from OEATA.

The authors read one node of the learner's own minimax search: the impostor's, under the action
taken. So that it fits any planner, it grows that node itself, and gives it their whole budget.
"""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.estimators.base import normalised
from adhoclab.agents.foraging.estimators.oeata import OeataA
from adhoclab.agents.foraging.scene import ForagingScene
from adhoclab.agents.options import SearchOptions
from adhoclab.agents.search import FREE, Search, advance, begin, is_over
from adhoclab.agents.types.compiled import TOLD
from adhoclab.agents.types.futures import Future
from adhoclab.agents.types.simulator import Imagination
from adhoclab.sim.arrays import Floats, Ints, ints
from adhoclab.sim.foraging.rules import ACTIONS
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import NO_ACTION, Transition
from adhoclab.sim.rng import below

_SEARCH = SearchOptions(iterations=500, depth=25)  # the authors'; the depth counts plies
_FLOOR = 1e-6  # nobody is ever cleared for good


class Duel(NamedTuple):
    """A step in two plies, the learner's and then the impostor's. Each is paid its own reward."""

    future: Future[ForagingScene]
    taken: int  # the learner's real action, so the root is the impostor's
    pending: Ints  # [1]: the learner's action in this step, or FREE if it has yet to choose

    def begin(self, draw: int) -> None:
        begin(self.future, draw)
        self.pending[0] = self.taken

    def advance(self, action: int) -> float:
        future, pending = self.future, self.pending[0]
        self.pending[0] = action if pending == FREE else FREE
        if pending == FREE:
            return 0.0
        for seat in range(len(future.actions)):
            if not future.scene.team[seat].honest:
                future.scene.team[seat].kind, future.actions[seat] = TOLD, action
        advance(future, pending)
        return float(-future.reward[0])

    def is_over(self) -> bool:
        return is_over(self.future)

    def rollout_action(self) -> int:
        return below(self.future.scene.stream, ACTIONS)


class Bae(OeataA):
    """An action is the likelier to be an adversary's, the more it lowers the team's value."""

    def __init__(self, briefing: ModelBriefing) -> None:
        others = np.arange(briefing.seats) != briefing.seat
        self.guilt: Floats = others / max(briefing.seats - 1, 1)
        super().__init__(briefing)
        self.imagination = Imagination(briefing, None)
        self.search = Search(_SEARCH, ACTIONS, self.rng)
        # Negamax: what one side gains the other loses, so a value changes sign at each ply.
        self.search.budget = self.search.budget._replace(discount=-_SEARCH.discount)

    def observe(self, transition: Transition[ForagingView]) -> None:
        with self.briefing.effort.timed():
            evidence = self.evidence(transition.before, transition.actions)[self.others]
        self.guilt = self.guilt.copy()
        self.guilt[self.others] = normalised(self.guilt[self.others] * evidence + _FLOOR)
        super().observe(transition)
        self.current = self.current._replace(adversary=self.guilt)

    def suspicion(self) -> Floats:
        return self.guilt

    def evidence(self, view: ForagingView, actions: Ints) -> Floats:
        """How much likelier each seat's action is from an impostor, P ∝ R_max - Q, than by luck."""
        simulator = self.imagination.of(view, self.sample(_SEARCH.iterations))
        duel = Duel(simulator.future, int(actions[self.seat]), ints([FREE]))
        _, plies = self.search.run(duel)
        self.briefing.effort.simulated_steps += plies // 2
        most = min(len(view.weights), len(self.seats))  # R_max: the most that one step can pay
        probabilities = normalised((most + self.search.statistics()["values"]).clip(min=0))
        return np.where(actions == NO_ACTION, 1.0, probabilities[actions] * ACTIONS)
