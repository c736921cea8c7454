"""Estimators that keep a weight for each of a fixed set of hypotheses about each agent."""

from abc import abstractmethod
from typing import Any

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.estimators.base import Updating, normalised
from adhoclab.agents.forecaster import Forecaster
from adhoclab.agents.types.compiled import try_each_action
from adhoclab.agents.types.guesses import NO_TARGET, Guesses
from adhoclab.agents.world import conduct
from adhoclab.sim.arrays import Bools, Fields, Floats, ints
from adhoclab.sim.policy import Transition

_POINTS = 128  # for each type and task, in a world whose agents have parameters


class Weighted(Updating):
    """A hypothesis is a type, a task and parameters. `weights` is [seat, hypothesis]."""

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.guesses = self.models.spread(self.kinds, _POINTS)[None].repeat(briefing.seats, axis=0)
        self.task_prior = normalised(np.array(self.models.known.tasks))
        self.shape = briefing.seats, len(self.kinds), len(self.task_prior), -1
        self.values = self.models.format.parameters_of(self.guesses.reshape(self.shape)[0])
        self.weights = normalised(np.ones(self.guesses.shape))

    def summarise(self, votes: Floats | None = None) -> None:
        """Bring the belief up to date with `weights`. The task goes by `votes`, if they differ."""
        weights, belief = self.weights.reshape(self.shape), self.current
        if belief.tasks is not None:  # the task is the team's, so every teammate bears on it
            by_task = weights.sum(axis=(1, 3))
            votes = by_task if votes is None else votes.reshape(self.shape).sum(axis=(1, 3))
            tasks = normalised(self.task_prior * votes[self.others].prod(axis=0))
            weights = weights * (tasks / by_task.clip(min=1e-300))[:, None, :, None]
            belief = belief._replace(tasks=tasks)
        if self.models.format.parameters:
            shares = normalised(weights.reshape(*self.shape[:2], -1)).reshape(weights.shape)
            belief = belief._replace(parameters=np.einsum("stkn,tknp->stp", shares, self.values))
        self.current = belief._replace(types=normalised(weights.sum(axis=(2, 3))))

    def meet(self, seat: int, view: Any) -> None:
        super().meet(seat, view)
        self.weights[seat], self.guesses["target"][seat] = 1 / self.weights.shape[1], NO_TARGET

    def hypotheses(self) -> tuple[Guesses, Floats]:
        return self.guesses, self.weights


class Bayes(Weighted):
    """Bayes' rule, over the hypotheses and over how closely each agent keeps to its own."""

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        models = self.models
        suspicion = models.adversaries / (len(self.others) + 0.01)  # never quite certain
        odds = conduct.prior(suspicion, models.has_adversaries)
        self.joint = odds[:, None, None] * self.weights  # [conduct, seat, hypothesis]
        self._note_conduct()

    def observe(self, transition: Transition[Any]) -> None:
        joint = self.joint.copy()
        for seat in self.others:
            if (evidence := self.models.evidence(transition, seat)) is not None:
                intended = self.probabilities(transition.before, seat, self.guesses[seat])
                joint[:, seat] *= self._confusion(transition, seat) @ evidence @ intended.T
        joint /= joint.sum(axis=(0, 2), keepdims=True)
        self.joint = self._changed(joint).clip(min=1e-300)
        for seat in self.models.empty_seats(transition.after):  # nobody is there to suspect
            self._forget(seat)
        self._note_conduct()
        # An adversary's acting says something of the task too, as does all that it did before.
        self.summarise(self.joint.sum(axis=0) if self.models.has_adversaries else None)

    def meet(self, seat: int, view: Any) -> None:
        super().meet(seat, view)
        self._forget(seat)
        self._note_conduct()

    def _forget(self, seat: int) -> None:
        """Whoever comes next is honest, and may be of any type."""
        odds = conduct.prior(0, self.models.has_adversaries)
        self.joint[:, seat] = odds[:, None] / self.weights.shape[1]

    def _confusion(self, transition: Transition[Any], seat: int) -> Floats:
        """[conduct, intended, played]. The types' own probabilities have the noise in them."""
        legal = np.ones(self.models.known.actions, bool)
        helps = self._helps(transition, seat) if self.models.has_adversaries else ~legal
        return conduct.confusion(legal, helps, 0, len(self.joint))

    def _helps(self, transition: Transition[Any], seat: int) -> Bools:
        """[action]: whether it would have earned more than another, on the likeliest task."""
        rewards = np.zeros(self.models.known.actions)
        if not self.models.known.rules:  # or else there is no compiled scene to try them in
            scene, tasks = self.models.at(transition.before), self.current.tasks
            scene.team["task"] = 0 if tasks is None else tasks.argmax()
            actions = ints(transition.actions.clip(0, len(rewards) - 1))
            try_each_action(scene, seat, actions, rewards)
        return rewards > rewards.min()  # type: ignore[no-any-return]

    def _changed(self, joint: Floats) -> Floats:
        """After a step in which each honest agent may have switched or betrayed."""
        known, honest = self.models.known, joint[conduct.HONEST]
        if not (known.switching or known.betrayal):
            return joint
        # Whoever comes next has the same task, and is otherwise drawn from the prior.
        cells = honest.sum(axis=0).reshape(self.shape)
        anyone = np.broadcast_to(cells.mean(axis=(1, 3), keepdims=True), cells.shape)
        change = 1 - (1 - known.switching) * (1 - known.betrayal)
        odds = conduct.prior(min(known.betrayal / change, 1), self.models.has_adversaries)
        honest *= 1 - change
        joint += change * odds[:, None, None] * anyone.reshape(self.weights.shape)
        return joint

    def _note_conduct(self) -> None:
        self.weights = normalised(self.joint[: conduct.UNLIKE].sum(axis=0))
        by_conduct = self.joint.sum(axis=2).T  # [seat, conduct]
        suspicion = np.zeros(len(self.seats))
        suspicion[self.others] = by_conduct[self.others, conduct.ADVERSARIAL].sum(axis=1)
        if (count := self.models.adversaries) and self.others and not self.models.known.betrayal:
            _, given = conduct.given_count(suspicion[None, self.others], count)
            suspicion[self.others] = given[0]
        unknown = 1 - normalised(by_conduct[:, conduct.HONEST])[:, conduct.EXACT]
        self.current = self.current._replace(adversary=suspicion.clip(0, 1), unknown=unknown)


class Experts(Weighted):
    """Each hypothesis is an expert, whose weight follows how well it predicts."""

    @abstractmethod
    def reweigh(self, likelihood: Floats) -> Floats:
        """The next `weights`, given the probability that each hypothesis gave to the action."""

    def observe(self, transition: Transition[Any]) -> None:
        self.weights = self.reweigh(self.likelihood(transition, self.guesses))
        if switching := self.models.known.switching:  # Herbster and Warmuth's fixed share
            self.weights = (1 - switching) * self.weights + switching / self.weights.shape[1]
        self.summarise()


class Plastic(Experts):
    """Polynomial weights (Barrett and others, "Teamwork with Limited Knowledge of Teammates")."""

    def reweigh(self, likelihood: Floats) -> Floats:
        weights = self.weights * (1 - self.briefing.options.eta * (1 - likelihood))
        # With η = 1 an action can rule out every model, and then it teaches nothing.
        return normalised(np.where(weights.any(axis=1, keepdims=True), weights, self.weights))


class Forecasting(Experts):
    """Melo and Sardinha's forecaster, with an expert for each hypothesis."""

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.forecasters = {seat: Forecaster(self.guesses.shape[1]) for seat in self.others}

    def meet(self, seat: int, view: Any) -> None:
        super().meet(seat, view)
        self.forecasters[seat] = Forecaster(self.guesses.shape[1])

    def reweigh(self, likelihood: Floats) -> Floats:
        weights = self.weights.copy()
        for seat, forecaster in self.forecasters.items():
            forecaster.update(1 - likelihood[seat])
            weights[seat] = forecaster.weights
        return weights

    def mind(self) -> Fields:
        return {**super().mind(), "regret": sum(each.regret for each in self.forecasters.values())}
