"""Predators that weigh models of their teammates: one for each type, or for each task."""

import numpy as np

from adhoclab.agents.forecaster import Forecaster
from adhoclab.agents.pursuit.behaviours import FILLER, KINDS, RANDOM, predict
from adhoclab.agents.pursuit.imagination import imagine, respond, search_pursuit
from adhoclab.agents.pursuit.options import PursuerOptions
from adhoclab.agents.pursuit.teammates import Truth
from adhoclab.agents.search import Search
from adhoclab.sim.arrays import Fields, Floats, ints
from adhoclab.sim.chance import stream_from
from adhoclab.sim.policy import Briefing, Policy, Transition
from adhoclab.sim.pursuit.rules import ACTIONS
from adhoclab.sim.pursuit.view import PursuitView


class Modeller(Policy[PursuitView]):
    """Holds `chase.belief`, a distribution over models for each teammate. It starts uniform."""

    def __init__(self, briefing: Briefing[PursuerOptions]) -> None:
        super().__init__(briefing)
        self.options = briefing.options
        self.others = [seat for seat in range(briefing.seats - 1) if seat != self.seat]

    def start(self, view: PursuitView) -> None:
        self.tasks = len(view.board.posts)
        own_kind = FILLER if self.options.rollout == "guided" else RANDOM
        self.chase = imagine(view, self.seat, own_kind, ints(self.models()), stream_from(self.rng))

    def models(self) -> list[tuple[int, int]]:
        """A kind and a task for each."""
        kinds = [KINDS.index(name) for name in self.options.types]
        return [(kind, task) for kind in kinds for task in range(self.tasks)]

    def likelihoods(self, transition: Transition[PursuitView]) -> Floats:
        """The chance that each model gave to each seat's action; 1 for the prey and itself."""
        chase, before = self.chase, transition.before
        chances = np.ones_like(chase.belief)
        predict(chase.scene, before.cells, transition.actions, self.seat, chase.models, chances)
        return chances

    def mind(self) -> Fields:
        if self.tasks > 1:
            return {"tasks": self.chase.belief[self.others[0]].copy()}
        return {"types": self.chase.belief[:, : len(self.options.types)].copy()}


class Planner(Modeller):
    """UCT, with a model drawn from the belief for each simulation."""

    def __init__(self, briefing: Briefing[PursuerOptions]) -> None:
        super().__init__(briefing)
        self.search = Search(search_pursuit, self.options, ACTIONS, self.rng, by_state=True)

    def act(self, view: PursuitView) -> int:
        effort = self.briefing.effort
        with effort.timed():
            self.chase.present[:] = view.cells
            action, steps = self.search.run(self.chase)
        effort.simulated_steps += steps
        return action

    def mind(self) -> Fields:
        return {**super().mind(), **self.search.statistics()}


class Plastic(Planner):
    """Barrett and others, "Teamwork with Limited Knowledge of Teammates"."""

    def observe(self, transition: Transition[PursuitView]) -> None:
        belief = self.chase.belief
        weights = belief * (1 - self.options.eta * (1 - self.likelihoods(transition)))
        totals = weights.sum(axis=1, keepdims=True)
        # With η = 1 an action can rule out every model, and then it teaches nothing.
        np.divide(weights, totals, out=belief, where=totals > 0)


class Oracle(Planner):
    """The same search, told the task and the types. It cannot imagine a user's own class."""

    informed = True

    def __init__(self, briefing: Briefing[PursuerOptions], truth: Truth) -> None:
        super().__init__(briefing)
        self.task = truth.setup.task
        names = {seat: truth.setup.seats[seat].policy for seat in self.others}
        self.kinds = {seat: KINDS.index(name) for seat, name in names.items() if name in KINDS}

    def models(self) -> list[tuple[int, int]]:
        believed = [KINDS.index(name) for name in self.options.types]
        return [(kind, self.task) for kind in dict.fromkeys([*believed, *self.kinds.values()])]

    def start(self, view: PursuitView) -> None:
        super().start(view)
        for seat, kind in self.kinds.items():
            self.chase.belief[seat] = self.chase.models[:, 0] == kind

    def mind(self) -> Fields:
        if self.tasks > 1:
            return {**super().mind(), "tasks": np.eye(self.tasks)[self.task]}
        return super().mind()


class OnlineLearner(Modeller):
    """Melo and Sardinha's forecaster, with an expert for each model. It does not search.

    It follows one expert for each teammate, drawn by weight, and answers the moves they predict.
    """

    def start(self, view: PursuitView) -> None:
        super().start(view)
        self.forecasters = {seat: Forecaster(len(self.chase.models)) for seat in self.others}
        self.loss = 0
        self._predict(view)

    def act(self, view: PursuitView) -> int:
        return self.answer

    def observe(self, transition: Transition[PursuitView]) -> None:
        losses = 1 - self.likelihoods(transition)
        for seat, forecaster in self.forecasters.items():
            self.loss += int(self.chase.actions[seat] != transition.actions[seat])
            forecaster.update(losses[seat])
            self.chase.belief[seat] = forecaster.weights
        self._predict(transition.after)

    def _predict(self, view: PursuitView) -> None:
        # Not left to `act`, which is skipped while a script or a person has the seat.
        self.chase.present[:] = view.cells
        self.answer = respond(self.chase)

    def mind(self) -> Fields:
        regret = sum(forecaster.regret for forecaster in self.forecasters.values())
        return {**super().mind(), "loss": self.loss, "regret": regret}
