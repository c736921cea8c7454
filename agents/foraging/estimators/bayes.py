"""`bayes`: a particle filter for each agent, which learns from every action.

An agent is honest, an adversary disguised as a teammate, or an erratic adversary. Each is judged
alone, so any number of them may be guilty. A particle is a type, parameters and a present target.
"""

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.estimators.base import Belief, Updating, normalised
from adhoclab.agents.foraging.estimators import particles
from adhoclab.agents.foraging.models import ForagingModels
from adhoclab.agents.types.guesses import Guesses
from adhoclab.sim.arrays import Fields, Floats, ints
from adhoclab.sim.foraging.rules import ACTIONS
from adhoclab.sim.foraging.view import UNSEEN, ForagingView
from adhoclab.sim.policy import Transition

ERRATIC, DISGUISED = 0.10, 0.05  # the priors
UNKNOWN = 0.05  # the prior that an honest agent is none of the types
STRAY, STRAY_IN_FOG = 2e-4, 0.03  # in fog, targets are predicted on a board that is partly guessed
_DISGUISED_SHARE = 8  # honest particles for each disguised one
_BINS = 64
_HYPOTHESES = 100
_STRANGERS = 32  # particles, which differ only in level


class Bayes(Updating):
    only_in = "foraging"
    models: ForagingModels

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        others, count = self.seats != self.seat, briefing.options.particles
        self.current = self.current._replace(
            adversary=others * (ERRATIC + DISGUISED), unknown=others * UNKNOWN
        )
        typed = self.models.spread(self.kinds, count, self.rng.random(3))
        disguised = self.models.spread(
            self.kinds, -(-count // _DISGUISED_SHARE), self.rng.random(3)
        )
        disguised["honest"] = False
        groups = typed, disguised, self.models.spread(self.models.guided, _STRANGERS)
        self._opening, sizes = np.concatenate(groups, dtype=typed.dtype), ints([*map(len, groups)])
        honest = 1 - ERRATIC - DISGUISED
        self._priors = ([honest * (1 - UNKNOWN), DISGUISED, honest * UNKNOWN] / sizes).repeat(sizes)
        self._guesses = typed[None, :_HYPOTHESES].repeat(briefing.seats, axis=0)
        self.foreseen = np.ones(briefing.seats)  # the belief that was right about the last action

    def start(self, view: ForagingView) -> None:
        strangers = self._opening["kind"] == self.models.guided
        self.filters = {
            seat: particles.AgentFilter(
                particles=self._opening.copy(),
                alive=ints([len(self._opening)]),
                tracked=self._priors * ~strangers,
                strayed=self._priors * strangers,
                aims=np.zeros(len(view.weights) + 1),
                erratic=np.array([ERRATIC]),
                habits=np.zeros(ACTIONS),
                stranger=self.models.guided,
                stream=self.stream,
            )
            for seat in self.others
        }

    def observe(self, transition: Transition[ForagingView]) -> None:
        models, before, after = self.models, transition.before, transition.after
        table, actions = models.at(before).distances, transition.actions.tolist()
        rates = STRAY if before.seen is None else STRAY_IN_FOG, models.slips
        suspicion, self.foreseen = np.zeros(len(self.seats)), np.zeros(len(self.seats))
        histograms = np.zeros((len(self.seats), models.kind_count, 3, _BINS))
        for seat, belief in self.filters.items():
            action, alive = actions[seat], belief.particles[: belief.alive[0]]
            on_track = belief.tracked
            if action != UNSEEN:
                on_track = self.probabilities(before, seat, alive)[:, action].copy()
                self.foreseen[seat] = on_track.dot(belief.tracked[: len(alive)])
            seen = particles.ObservedStep(
                before.board, before.state, after.state, seat, action, *rates
            )
            particles.update(belief, seen, table, on_track)
            suspicion[seat] = particles.tally(belief, self.low, self.high, histograms[seat])
        by_kind = histograms[:, :, 0].sum(axis=2)
        types, unknown = normalised(by_kind[:, self.kinds]), normalised(by_kind)[:, models.guided]
        self.current = Belief(
            suspicion, types, self._medians(histograms[:, self.kinds]), None, unknown
        )
        levels = (types * self.current.parameters[..., 0]).sum(axis=1)
        models.levels = np.where(self.seats == self.seat, 1.0, levels + (1 - levels) * suspicion)

    def hypotheses(self) -> tuple[Guesses, Floats]:
        for seat, belief in self.filters.items():
            particles.draw(belief, self._guesses[seat])
        return self._guesses, np.ones(self._guesses.shape)

    def mind(self) -> Fields:
        return {**super().mind(), "foreseen": self.foreseen.astype(np.float16)}

    def _medians(self, histograms: Floats) -> Floats:
        """The estimates of least absolute error."""
        below_half = normalised(histograms).cumsum(axis=3) < 0.5
        medians: Floats = self.low + (self.high - self.low) * (below_half.sum(axis=3) + 0.5) / _BINS
        return medians
