"""`bayes`: a particle filter for each agent, which learns from every action.

An agent is honest, an adversary disguised as a teammate, or an erratic adversary. Each is judged
alone, so any number of them may be guilty. A particle is a type, parameters and a present target.
"""

import numpy as np

from adhoclab.agents.foraging.estimators import particles
from adhoclab.agents.foraging.estimators.base import Belief, normalised
from adhoclab.agents.foraging.estimators.watchful import Watchful
from adhoclab.agents.foraging.guesses import GUESS, Guesses, make_guesses
from adhoclab.agents.foraging.options import LearnerOptions
from adhoclab.agents.foraging.targets import KINDS
from adhoclab.sim.arrays import Floats, ints
from adhoclab.sim.foraging.rules import ACTIONS
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import Briefing, Transition

ERRATIC, DISGUISED = 0.10, 0.05  # the priors
STRAY, STRAY_IN_FOG = 2e-4, 0.03  # in fog, targets are predicted on a board that is partly guessed
_DISGUISED_SHARE = 8  # honest particles for each disguised one
_BINS = 64
_HYPOTHESES = 100
# Steps of an additive recurrence, which covers a cube more evenly than random points do.
_STRIDES = 1.2207440846057594 ** -np.arange(1.0, 4.0)


class Bayes(Watchful):
    def __init__(self, briefing: Briefing[LearnerOptions]) -> None:
        super().__init__(briefing)
        self._belief = self._belief._replace(
            adversary=(self.seats != self.seat) * (ERRATIC + DISGUISED)
        )
        count = briefing.options.particles
        honest = self._spread(count, lifts=True)
        disguised = self._spread(-(-count // _DISGUISED_SHARE), lifts=False)
        self._opening = np.concatenate([honest, disguised], dtype=GUESS)
        priors = [(1 - ERRATIC - DISGUISED) / len(honest), DISGUISED / len(disguised)]
        self._opening_weights = np.repeat(priors, [len(honest), len(disguised)])
        self._guesses = honest[None, :_HYPOTHESES].repeat(briefing.seats, axis=0)

    def start(self, view: ForagingView) -> None:
        aims = len(view.weights) + 1
        self.dossiers = {
            seat: particles.Dossier(
                particles=self._opening.copy(),
                alive=ints([len(self._opening)]),
                tracked=self._opening_weights.copy(),
                strayed=np.zeros(len(self._opening)),
                aims=np.zeros(aims),
                erratic=np.array([ERRATIC]),
                habits=np.zeros(ACTIONS),
                chances=np.zeros(aims),
                stream=self.stream,
            )
            for seat in self.others
        }

    def observe(self, transition: Transition[ForagingView]) -> None:
        before, after = transition.before, transition.after
        table, actions = self.distances.to_items(before), transition.actions.tolist()
        stray = STRAY if before.seen is None else STRAY_IN_FOG
        suspicion = np.zeros(len(self.seats))
        histograms = np.zeros((len(self.seats), len(KINDS), 3, _BINS))
        for seat, dossier in self.dossiers.items():
            seen = particles.Sighting(
                before.board, before.state, after.state, seat, actions[seat], stray
            )
            particles.update(dossier, seen, table, self.levels)
            suspicion[seat] = particles.tally(dossier, self.low, self.high, histograms[seat])
        histograms = histograms[:, self.kinds]
        types = normalised(histograms[:, :, 0].sum(axis=2))
        self._belief = Belief(suspicion, types, self._medians(histograms))
        levels = (types * self._belief.parameters[..., 0]).sum(axis=1)
        self.levels = np.where(self.seats == self.seat, 1.0, levels + (1 - levels) * suspicion)

    def hypotheses(self) -> tuple[Guesses, Floats]:
        for seat, dossier in self.dossiers.items():
            particles.draw(dossier, self._guesses[seat])
        return self._guesses, np.ones(self._guesses.shape)

    def _spread(self, count: int, *, lifts: bool) -> Guesses:
        cube = (self.rng.random(3) + np.arange(count)[:, None] * _STRIDES) % 1
        parameters = np.tile(self.low + (self.high - self.low) * cube, (len(self.kinds), 1))
        return make_guesses(self.kinds.repeat(count), parameters, lifts=lifts)

    def _medians(self, histograms: Floats) -> Floats:
        """The estimates of least absolute error."""
        below_half = normalised(histograms).cumsum(axis=3) < 0.5
        medians: Floats = self.low + (self.high - self.low) * (below_half.sum(axis=3) + 0.5) / _BINS
        return medians
