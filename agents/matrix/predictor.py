"""What the learners that work out the task have in common."""

from abc import abstractmethod
from typing import Any, NamedTuple

import numpy as np

from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.matrix.game import Game, MatrixView, only_task
from adhoclab.sim.policy import Briefing, Policy, Transition, Truth


class Decision(NamedTuple):
    action: int
    prediction: int  # the reply that it expects
    forecast: Floats  # [reply]: the probabilities behind that prediction


class Predictor(Policy[MatrixView]):
    """Chooses an action and a prediction together, as soon as it has seen the last step."""

    only_in = "matrix"
    game: Game
    belief: Floats  # [task]

    def start(self, view: MatrixView) -> None:
        self.game = self.considered(view.game)
        self.prepare(view)
        self._settle(view)

    def considered(self, game: Game) -> Game:
        """The game with the tasks that it thinks possible."""
        return game

    @abstractmethod
    def prepare(self, view: MatrixView) -> None:
        """Set the first belief."""

    @abstractmethod
    def learn(self, before: MatrixView, reply: int) -> None:
        """Replace the belief."""

    @abstractmethod
    def decide(self, view: MatrixView) -> Decision: ...

    def act(self, view: MatrixView) -> int:
        return self.decision.action

    def observe(self, transition: Transition[MatrixView]) -> None:
        self.learn(transition.before, transition.after.replies[-1])
        self._settle(transition.after)

    def _settle(self, view: MatrixView) -> None:
        """An estimator that the scenario names takes the place of the agent's own belief."""
        estimator = getattr(self.briefing, "estimator", None)
        if estimator and len(self.belief) > 1 and (tasks := estimator.belief().tasks) is not None:
            self.belief = tasks
        self.decision = self.decide(view)

    def mind(self) -> Fields:
        _, prediction, forecast = self.decision
        return {"tasks": self.belief, "prediction": prediction, "forecast": forecast}


class Told(Predictor):
    """Makes a learner an oracle, which considers the true task only."""

    informed = True

    def __init__(self, briefing: Briefing[Any], truth: Truth) -> None:
        super().__init__(briefing)
        self.task = truth.task
        self.certainty = np.eye(len(truth.task_names))[truth.task]

    def considered(self, game: Game) -> Game:
        return only_task(game, self.task)

    def mind(self) -> Fields:
        return {**super().mind(), "tasks": self.certainty}
