"""`bayes`: a particle filter for each agent, which learns from every action.

An agent is honest, an adversary disguised as a teammate, or an erratic adversary. Each is judged
alone, so any number of them may be guilty. A particle is a type, parameters and a present target.
"""

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.estimators.base import Belief, Updating, normalised
from adhoclab.agents.foraging.estimators import clouds, particles, unseen
from adhoclab.agents.foraging.estimators.loads import Load, Loads
from adhoclab.agents.foraging.estimators.particles import AgentFilter, Hazards, ObservedStep
from adhoclab.agents.foraging.models import ForagingModels
from adhoclab.agents.types.guesses import Guesses
from adhoclab.sim.arrays import Fields, Floats, ints
from adhoclab.sim.foraging.rules import ACTIONS, MOVES, NO_ITEM
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import NO_ACTION, Transition

UNKNOWN = 0.05  # the prior that an honest agent is none of the types
DRIFT = 5e-5  # the chance, each step, of a switch or a betrayal that nothing led it to expect
SLIPS = [0.002] * MOVES + [0.0001]  # [action]: about as rare as in life, since straying covers more
STRAY, STRAY_IN_FOG = 5e-4, 0.03  # in fog, targets are predicted on a board that is partly guessed
_SPARSE = 0.05  # items for each cell, up to which SLIPS and STRAY hold
_DISGUISED_SHARE = 8  # honest particles for each disguised one
_LEAST_CHANCE = 1e-3  # of a change, for it to be worth new particles
_FRESH = 40_000  # new particles, times that chance
_BINS = 64
_HYPOTHESES = 100
_STRANGERS = 32  # particles, which differ only in level


class Bayes(Updating):
    only_in = "foraging"
    models: ForagingModels

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        options, others = briefing.options, self.seats != self.seat
        self.priors, count = options.bayes, options.particles
        guilty = self.priors.erratic + self.priors.disguised
        self.current = self.current._replace(adversary=others * guilty, unknown=others * UNKNOWN)
        typed = self.models.spread(self.kinds, count, self.rng.random(3))
        disguised = self.models.spread(
            self.kinds, -(-count // _DISGUISED_SHARE), self.rng.random(3)
        )
        disguised["honest"] = False
        groups = typed, disguised, self.models.spread(self.models.guided, _STRANGERS)
        self._opening, sizes = np.concatenate(groups, dtype=typed.dtype), ints([*map(len, groups)])
        priors = (1 - guilty) * (1 - UNKNOWN), self.priors.disguised, (1 - guilty) * UNKNOWN
        self._weights = (priors / sizes).repeat(sizes)
        self._pool = self._opening.take(self.rng.permutation(len(typed) + len(disguised)))
        self._guesses = typed[None, :_HYPOTHESES].repeat(briefing.seats, axis=0)
        switching, betrayal = options.switching + DRIFT, options.betrayal + DRIFT * (guilty > 0)
        in_disguise = self.priors.disguised / guilty if guilty else 0.5
        shares = 1 - UNKNOWN, UNKNOWN, in_disguise, 1 - in_disguise
        self.hazard = switching + betrayal
        self._changes = np.repeat([switching, betrayal], 2) * shares / self.hazard  # as in Hazards
        self.foreseen = np.ones(briefing.seats)  # the belief that was right about the last action
        self.unseen = dict.fromkeys(self.others, 0)  # by seat: steps since its last action was seen
        self.unchanged = dict.fromkeys(self.others, 1.0)  # the chance, since it was last renewed
        self.loads = Loads(self)

    def start(self, view: ForagingView) -> None:
        # Real routes depart from the distance tables about as the square of the crowding.
        crowding = max(len(view.weights) / len(view.state.occupant) / _SPARSE, 1.0)
        self.slips = self.models.with_noise(np.multiply(SLIPS, [crowding] * MOVES + [1]))
        self.stray = STRAY * crowding**2 if view.seen is None else STRAY_IN_FOG
        self.presence = np.ones(len(view.weights))
        self.filters = {seat: self._filter(view) for seat in self.others}
        self.histograms = np.zeros((len(self.seats), self.models.kind_count, 3, _BINS))

    def meet(self, seat: int, view: ForagingView) -> None:
        self.filters[seat], self.unseen[seat], self.unchanged[seat] = self._filter(view), 0, 1.0
        self._estimate(view)

    def observe(self, transition: Transition[ForagingView]) -> None:
        after, actions = transition.after, transition.actions.tolist()
        loads, self.foreseen = self.loads.of(transition), np.zeros(len(self.seats))
        for seat in self.others:
            self.unchanged[seat] *= max(1 - self.hazard, 0)
            if actions[seat] == NO_ACTION:
                self.unseen[seat] += 1
            else:
                self._update(seat, transition, loads.get(seat))
        if after.seen is not None:
            witnessed = len({*after.state.lifted.tolist()} - {NO_ITEM})
            unseen_pickups = int(transition.reward or 0) - witnessed
            self.presence = unseen.presence_after(self.presence, after, unseen_pickups)
        self._estimate(after)

    def hypotheses(self) -> tuple[Guesses, Floats]:
        for seat, belief in self.filters.items():
            particles.draw(belief, self._guesses[seat])
        return self._guesses, np.ones(self._guesses.shape)

    def mind(self) -> Fields:
        return {**super().mind(), "foreseen": self.foreseen.astype(np.float16)}

    def insides(self, before: Fields) -> Fields:
        return clouds.of_particles(self)

    def _filter(self, view: ForagingView) -> AgentFilter:
        strangers = self._opening["kind"] == self.models.guided
        return AgentFilter(
            particles=self._opening.copy(),
            alive=ints([len(self._opening)]),
            tracked=self._weights * ~strangers,
            strayed=self._weights * strangers,
            aims=np.zeros(len(view.weights) + 1),
            erratic=np.array([self.priors.erratic], float),
            habits=np.zeros(ACTIONS),
            has_lifted=np.zeros(1, bool),
            stranger=self.models.guided,
            stream=self.stream,
        )

    def _update(self, seat: int, transition: Transition[ForagingView], load: Load | None) -> None:
        models, belief, before = self.models, self.filters[seat], transition.before
        scene, action = models.at(before), transition.actions.item(seat)
        gap, self.unseen[seat] = self.unseen[seat], 0
        self._renew(seat)
        if before.seen is not None:
            unseen.reaim(models.families, scene, seat, belief, self.presence, gap)
        alive = belief.particles[: belief.alive[0]]
        on_track = models.probabilities(before, seat, alive, self.slips)[:, action].copy()
        self.foreseen[seat] = on_track.dot(belief.tracked[: len(alive)])
        lifted = transition.after.state.lifted.item(seat) != NO_ITEM
        if load:
            strengths = np.append(alive["level"] * alive["honest"], 0)  # the last is the erratic's
            outcome = load.likelihood(strengths)
            belief.tracked[: len(alive)] *= outcome[:-1]
            belief.strayed[: len(alive)] *= outcome[:-1]
            belief.erratic[0] *= outcome[-1]
        rates = self.stray, self.slips.item(action), 1 - sum(self.slips.tolist())
        seen = ObservedStep(before.board, before.state, seat, action, lifted, *rates)
        particles.update(belief, seen, scene.distances, on_track)

    def _renew(self, seat: int) -> None:
        """Allow for its having become another, once the chance of that has mounted up."""
        if (chance := min(1 - self.unchanged[seat], 0.99)) >= _LEAST_CHANCE:
            count = min(int(_FRESH * chance), len(self._pool) // 4)
            first = int(self.rng.random() * (len(self._pool) - count))
            hazards = Hazards(*(self._changes * chance).tolist())
            particles.renew(self.filters[seat], self._pool[first : first + count], hazards)
            self.unchanged[seat] = 1.0

    def _estimate(self, view: ForagingView) -> None:
        models, histograms, suspicion = self.models, self.histograms, np.zeros(len(self.seats))
        histograms[:] = 0
        for seat, belief in self.filters.items():
            suspicion[seat] = particles.tally(belief, self.low, self.high, histograms[seat])
        suspicion[view.away] = 0
        by_kind = histograms[:, :, 0].sum(axis=2)
        types, unknown = normalised(by_kind[:, self.kinds]), normalised(by_kind)[:, models.guided]
        self.current = Belief(
            suspicion, types, self._medians(histograms[:, self.kinds]), None, unknown
        )
        levels = (types * self.current.parameters[..., 0]).sum(axis=1)
        levels += (1 - levels) * suspicion
        models.levels = np.where(self.seats == self.seat, models.level, levels)

    def _medians(self, histograms: Floats) -> Floats:
        """The estimates of least absolute error."""
        below_half = normalised(histograms).cumsum(axis=3) < 0.5
        medians: Floats = self.low + (self.high - self.low) * (below_half.sum(axis=3) + 0.5) / _BINS
        return medians
