"""The particle filter of a `World`. Its evidence is all that is seen: actions, view and reward."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from typing import Any

import numpy as np

from adhoclab.agents.estimators.base import normalised
from adhoclab.agents.types.models import Knowledge
from adhoclab.agents.world import conduct
from adhoclab.agents.world.evidence import completed, likelihoods, shown_fields
from adhoclab.agents.world.population import Particle, Population, worth_keeping
from adhoclab.agents.world.strangers import Strangers
from adhoclab.agents.world.trials import (
    Branch,
    DrawnParameters,
    Outcome,
    openings,
    outcomes_of,
    parameter_likelihoods,
)
from adhoclab.sim.arrays import Bools, Floats, frozen_ints
from adhoclab.sim.policy import NO_ACTION, Transition
from adhoclab.sim.world.states import State, identity

_STARTS = 4  # openings drawn for each particle, since most may not fit the first view
_BRANCHES = 4  # joint actions listed for each particle of the budget, before they are sampled
_FRESH = 1e-3  # the weight of new particles, after a step that no old one explains
_RULED_OUT = 1e-9


class Filter:
    def __init__(
        self, strangers: Strangers, known: Knowledge, view: State, rng: np.random.Generator
    ) -> None:
        self.strangers, self.rules = strangers, strangers.rules
        self.seat, self.rng = known.seat, rng
        self.tasks = normalised(np.array(known.tasks))
        self.budget = max(known.world.learner.particles, len(self.tasks))
        self.noise, self.betrayal, self.switching = known.noise, known.betrayal, known.switching
        self.turnover, adversaries = known.turnover, known.adversaries
        self.has_adversaries = bool(adversaries or self.betrayal)
        self.adversaries = None if self.betrayal else adversaries  # if their number is known
        self.newcomer = strangers.prior(0, self.has_adversaries)
        suspicion = adversaries / (len(strangers.seats) + 0.01)  # never quite certain
        prior = strangers.prior(suspicion, self.has_adversaries)
        self.belief = self._opening(view, np.tile(prior, (len(strangers.seats), 1, 1)))
        self.last = self.belief  # before the last step

    def on_its_turn(self, legal: Sequence[int] | None) -> Population:
        """The belief, given that the episode goes on and that these are its legal actions."""
        rules = self.rules
        if not rules.has_views:
            return self.belief
        fits = [
            not rules.world.is_finished(it.state)
            and (legal is None or tuple(rules.legal(it.state, self.seat)) == tuple(legal))
            for it in self.belief.particles
        ]
        return self.belief.reweighted(np.where(fits, 1, _RULED_OUT))

    def update(self, transition: Transition[State], legal: Sequence[int] | None) -> None:
        self.last = old = self.on_its_turn(legal)
        belief, is_explained = self._stepped(old, transition)
        if self.rules.has_views and not is_explained:  # the true state may have been lost
            fresh = self._opening(transition.before, np.tensordot(old.weights, old.odds, 1))
            weights = np.append((1 - _FRESH) * old.weights, _FRESH * fresh.weights)
            odds = np.concatenate([old.odds, fresh.odds])
            both = Population(old.particles + fresh.particles, weights, odds)
            belief, _ = self._stepped(both, transition)
        belief = belief.at_most(self.budget, self.rng)
        self.belief = belief._replace(odds=self._changed(belief.odds, transition))

    def _opening(self, view: State, odds: Floats) -> Population:
        """Openings that the rules draw, weighed by a view and then made to agree with it."""
        rules, strangers = self.rules, self.strangers
        states, weights = [view], np.ones(1)
        by_point = np.ones((1, len(strangers.seats), len(strangers.points)))
        if rules.has_views:
            with self._drawing_parameters() as parameters:
                drawn, by_point = openings(rules, parameters, _STARTS * self.budget)
            views, each = [rules.view(state, self.seat) for state in drawn], np.ones(len(drawn))
            weights, shown = likelihoods(views, view, each, each), shown_fields(drawn, views)
            states = [completed(state, view, shown) for state in drawn]
        blank = Population.merged(
            [Particle(state, 0, ()) for state in states], weights, by_point[:, :, None]
        ).at_most(max(self.budget // len(self.tasks), 1), self.rng)
        particles = [
            Particle(it.state, task, self.strangers.opening(it.state, task))
            for it, task in product(blank.particles, range(len(self.tasks)))
        ]
        weights = np.outer(blank.weights, self.tasks).ravel()
        odds = odds * np.tile(blank.odds + _RULED_OUT, len(strangers.guesses))
        odds /= odds.sum(axis=(2, 3), keepdims=True)
        return Population(particles, weights, odds.repeat(len(self.tasks), axis=0))

    @contextmanager
    def _drawing_parameters(self) -> Iterator[DrawnParameters]:
        """Meanwhile, the rules draw an agent's parameters when they ask for them."""
        strangers, rules = self.strangers, self.rules
        parameters = DrawnParameters(rules.middling, strangers.seats, strangers.points, self.rng)
        rules.set_parameters(parameters)
        try:
            yield parameters
        finally:
            rules.set_parameters(rules.middling)

    def _stepped(self, old: Population, step: Transition[State]) -> tuple[Population, bool]:
        """The belief after a step, and whether any particle gave exactly what was observed."""
        strangers, rules = self.strangers, self.rules
        tables, confusion = self._behaviour(old, step)
        chances = np.einsum("pgca,pgcab->pgb", old.odds @ tables, confusion)
        if not (branches := list(self._branches(old, chances, step))):
            return self._opening(step.after, np.tensordot(old.weights, old.odds, 1)), True
        outcomes = self._outcomes(old, branches)
        states = [outcome.state for outcome in outcomes]
        views = [rules.view(state, self.seat) for state in states]
        simulated = [(*view, it.reward) for view, it in zip(views, outcomes, strict=True)]
        observed = (*step.after, *([] if step.reward is None else [float(step.reward)]))
        weights = np.array([outcome.weight for outcome in outcomes])
        fit = likelihoods(simulated, observed, weights, np.array([it.trials for it in outcomes]))
        is_explained = identity(observed) == identity(simulated[fit.argmax()][: len(observed)])

        # An edge is a branch and the state that it led to, once that agrees with the view.
        shown, numbers = shown_fields(states, views), dict[Any, int]()
        states = [completed(state, step.after, shown) for state in states]
        keys = [(it.branch, identity(state)) for it, state in zip(outcomes, states, strict=True)]
        edges = [numbers.setdefault(key, len(numbers)) for key in keys]
        weights = np.bincount(edges, weights * fit).astype(float)
        firsts = np.unique(edges, return_index=True)[1]
        taken = [branches[outcomes[first].branch] for first in firsts]
        kept = np.flatnonzero(
            worth_keeping(weights, [old.particles[it.parent].task for it in taken])
        )

        parents = np.array([taken[edge].parent for edge in kept])
        actions = np.array([taken[edge].actions for edge in kept])[:, list(strangers.seats)]
        played = np.take_along_axis(confusion[parents], actions[..., None, None, None], 4)[..., 0]
        odds = old.odds[parents] * (played @ tables[parents].swapaxes(2, 3))
        if any(outcome.points for outcome in outcomes):
            kernel, agents = strangers.kernel(), len(strangers.seats)
            by_point = parameter_likelihoods(outcomes, fit, edges, kernel, agents)[kept]
            odds *= np.tile(by_point, len(strangers.guesses))[:, :, None]
        odds = odds.clip(min=1e-300)
        odds /= odds.sum(axis=(2, 3), keepdims=True)
        followed: dict[Any, Any] = {}
        reached = [outcomes[first]._replace(state=states[first]) for first in firsts[kept]]
        particles = [self._successor(old, branches[it.branch], it, followed) for it in reached]
        return Population.merged(particles, weights[kept], odds), is_explained

    def _behaviour(self, old: Population, step: Transition[State]) -> tuple[Floats, Floats]:
        """What each hypothesis intends, as [particle, agent, hypothesis, action], and the
        confusion matrix of each conduct."""
        strangers, count = self.strangers, len(self.rules.every_action[-1])
        shape = len(old.particles), len(strangers.seats)
        tables, legal = (
            np.zeros((*shape, old.odds.shape[3], count)),
            np.zeros((*shape, count), bool),
        )
        for row, particle in enumerate(old.particles):
            for agent, seat in enumerate(strangers.seats):
                tables[row, agent] = strangers.table(
                    particle.hypotheses[agent], seat, particle.state
                )
                legal[row, agent, strangers.legal[seat]] = True
        helps = np.zeros_like(legal)
        if self.has_adversaries:
            usual = (old.odds.sum(axis=2, keepdims=True) @ tables)[:, :, 0].argmax(axis=2)
            for row, particle in enumerate(old.particles):
                helps[row] = self._helps(particle, step, usual[row].tolist(), count)
        return tables, conduct.confusion(legal, helps, self.noise, old.odds.shape[2])

    def _helps(
        self, particle: Particle, step: Transition[State], usual: list[int], count: int
    ) -> Bools:
        """[agent, action]: whether it earns the team more at once than another action would."""
        rules, seats, state = self.rules, self.strangers.seats, particle.state
        legal = [rules.legal(state, seat) for seat in range(len(step.actions))]
        guessed = dict(zip(seats, usual, strict=True))
        guessed |= dict.fromkeys(self.strangers.vacancies(step), rules.idle_action)
        joint = [
            seen if seen in legal[seat] else guessed.get(seat, legal[seat][0])
            for seat, seen in enumerate(step.actions.tolist())
        ]
        rewards, luck = np.full((len(seats), count), np.nan), self.rng.bit_generator.state
        for agent, seat in enumerate(seats):
            for action in legal[seat]:
                self.rng.bit_generator.state = luck
                actions = (*joint[:seat], action, *joint[seat + 1 :])
                rewards[agent, action] = rules.step(state, actions, particle.task, self.rng)[1]
        helps: Bools = rewards > np.nanmin(rewards, axis=1, keepdims=True) + 1e-9
        return helps

    def _branches(
        self, old: Population, chances: Floats, step: Transition[State]
    ) -> Iterator[Branch]:
        """The joint actions that may have been played: all of them, or else a sample."""
        vacant, seen, rules = self.strangers.vacancies(step), step.actions.tolist(), self.rules
        for parent, (particle, weight) in enumerate(zip(old.particles, old.weights, strict=True)):
            odds = dict(zip(self.strangers.seats, chances[parent].tolist(), strict=True))
            options = []
            for seat, action in enumerate(seen):
                legal = rules.legal(particle.state, seat)
                possible = [it for it in legal if action in (it, NO_ACTION)]
                option = {it: odds[seat][it] if seat in odds else 1 / len(legal) for it in possible}
                options.append({rules.idle_action: 1.0} if seat in vacant else option)
            count = math.ceil(_BRANCHES * self.budget * max(weight, 1 / len(old.particles)))
            for actions, chance in _joint_actions(options, count, self.rng):
                yield Branch(parent, actions, max(weight * chance, 1e-300))

    def _outcomes(self, old: Population, branches: list[Branch]) -> list[Outcome]:
        strangers, rules = self.strangers, self.rules
        by_point = old.odds.reshape(*old.odds.shape[:3], *strangers.guesses.shape).sum(axis=(2, 3))
        with self._drawing_parameters() as parameters:
            return list(
                outcomes_of(branches, old.particles, rules, parameters, by_point, self.budget)
            )

    def _successor(
        self,
        old: Population,
        branch: Branch,
        outcome: Outcome,
        followed: dict[Any, Any],
    ) -> Particle:
        """Hypotheses that live through the same step share one successor, in `followed`."""
        parent, rules, state = old.particles[branch.parent], self.rules, outcome.state
        hypotheses = list(parent.hypotheses)
        for agent, seat in enumerate(self.strangers.seats):
            if hypotheses[agent].copies:
                views = (identity(rules.view(it, seat)) for it in (parent.state, state))
                actions = branch.actions if rules.world.sees_actions else branch.actions[seat]
                key = id(hypotheses[agent]), actions, outcome.reward, *views
                if key not in followed:
                    played = frozen_ints(list(branch.actions))
                    lived = Transition(parent.state, played, state, outcome.reward)
                    followed[key] = self.strangers.after(hypotheses[agent], seat, lived)
                hypotheses[agent] = followed[key]
        return Particle(state, parent.task, tuple(hypotheses))

    def _changed(self, odds: Floats, step: Transition[State]) -> Floats:
        """Allow for the agents that may have switched, betrayed the team or left."""
        honest = odds[:, :, conduct.HONEST]
        switching = self.switching
        if step.hides_actions:  # so that a newcomer looks like a switch
            switching = min(switching + self.turnover, 1)
        if switching:
            fresh = honest.sum(axis=(2, 3), keepdims=True) * self.newcomer[conduct.HONEST]
            honest += switching * (fresh - honest)
        if self.betrayal:
            ways = normalised(conduct.prior(1, True)[conduct.ADVERSARIAL])[:, None]
            share = self.betrayal * honest.sum(axis=(2, 3), keepdims=True) / odds.shape[3]
            odds[:, :, conduct.ADVERSARIAL] += share * ways
            honest *= max(1 - self.betrayal, _RULED_OUT)  # beliefs given honesty divide by it
        for seat in self.strangers.vacancies(step):
            odds[:, self.strangers.seats.index(seat)] = self.newcomer
        return odds


def _joint_actions(
    options: list[dict[int, float]], most: int, rng: np.random.Generator
) -> Iterator[tuple[tuple[int, ...], float]]:
    """Each with its chance, given each seat's options with theirs."""
    if math.prod(map(len, options)) <= most:
        for choice in product(*(option.items() for option in options)):
            actions, chances = zip(*choice, strict=True)
            yield actions, math.prod(chances)
        return
    totals = [sum(option.values()) for option in options]
    columns = [
        rng.choice(list(option), most, p=np.divide(list(option.values()), total)).tolist()
        for option, total in zip(options, totals, strict=True)
    ]
    for actions, times in Counter(zip(*columns, strict=True)).items():
        yield actions, math.prod(totals) * times / most
