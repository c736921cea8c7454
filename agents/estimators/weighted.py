"""Estimators that keep a weight for each of a fixed set of hypotheses about each agent."""

from abc import abstractmethod
from typing import Any

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.estimators.base import Updating, normalised
from adhoclab.agents.forecaster import Forecaster
from adhoclab.agents.types.guesses import NO_TARGET, Guesses
from adhoclab.sim.arrays import Fields, Floats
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

    @abstractmethod
    def reweigh(self, likelihood: Floats) -> Floats:
        """The next `weights`, given the probability that each hypothesis gave to the action."""

    def observe(self, transition: Transition[Any]) -> None:
        self.weights = self.reweigh(self.likelihood(transition, self.guesses))
        if switching := self.models.known.switching:  # Herbster and Warmuth's fixed share
            self.weights = (1 - switching) * self.weights + switching / self.weights.shape[1]
        weights, belief = self.weights.reshape(self.shape), self.current
        if belief.tasks is not None:  # the task is the team's, so every teammate bears on it
            by_task = weights.sum(axis=(1, 3))
            tasks = normalised(self.task_prior * by_task[self.others].prod(axis=0))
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
    """Bayes' rule. An agent that is none of the types acts like one now and then, or never."""

    SLIPS = np.array([1e-6, 0.2, 1.0])[:, None, None]  # the share of its actions that are uniform
    PRIOR = np.array([0.95, 0.025, 0.025])[:, None, None]

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.joint = self.PRIOR * self.weights  # [slip, seat, hypothesis]
        self._note_strangers()

    def observe(self, transition: Transition[Any]) -> None:
        self.luck = np.ones((len(self.seats), 1))  # the likelihood of a uniform action
        for seat in self.others:
            if (evidence := self.models.evidence(transition, seat)) is not None:
                self.luck[seat] = evidence.sum() / len(evidence)
        super().observe(transition)

    def reweigh(self, likelihood: Floats) -> Floats:
        joint = self.joint * ((1 - self.SLIPS) * likelihood + self.SLIPS * self.luck)
        self.joint = (joint / joint.sum(axis=(0, 2), keepdims=True)).clip(min=1e-300)
        self._note_strangers()
        return normalised(self.joint[:2].sum(axis=0))

    def _note_strangers(self) -> None:
        self.current = self.current._replace(unknown=self.joint[1:].sum(axis=(0, 2)).clip(max=1))


class Plastic(Weighted):
    """Polynomial weights (Barrett and others, "Teamwork with Limited Knowledge of Teammates")."""

    def reweigh(self, likelihood: Floats) -> Floats:
        weights = self.weights * (1 - self.briefing.options.eta * (1 - likelihood))
        # With η = 1 an action can rule out every model, and then it teaches nothing.
        return normalised(np.where(weights.any(axis=1, keepdims=True), weights, self.weights))


class Forecasting(Weighted):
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
