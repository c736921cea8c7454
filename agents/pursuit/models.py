"""What pursuit tells the estimators and planners that know no world, and its own learner."""

from typing import Any

import numpy as np

from adhoclab.agents.planners.uct import Simulating
from adhoclab.agents.pursuit import predators as it
from adhoclab.agents.pursuit.scene import OFFSET_COUNT, PursuitScene, make_scene
from adhoclab.agents.types.compiled import UNIFORM, Scene
from adhoclab.agents.types.models import Knowledge, Models
from adhoclab.sim.arrays import Fields
from adhoclab.sim.policy import NO_ACTION, Transition
from adhoclab.sim.pursuit.rules import PREY, STAY
from adhoclab.sim.pursuit.view import PursuitView
from adhoclab.sim.rng import Stream


class PursuitModels(Models):
    library = (it.GREEDY, *it.ROUTING, it.PROBABILISTIC, it.DESTINATIONS, UNIFORM, it.STILL)
    guide, idler = it.FILLER, it.STILL
    sees_vacancies = True
    feature_count = OFFSET_COUNT**2

    def __init__(self, known: Knowledge, rng: np.random.Generator) -> None:
        super().__init__(known, rng)
        self.others.pop()  # the prey

    def scene(self, view: PursuitView, stream: Stream, spare: Scene = None) -> PursuitScene:
        view = view.checked(self.known.seats)
        if spare and view.board is spare.board:
            return PursuitScene(spare.board, spare.atlas, view.cells, *spare[3:])
        if len(view.board.posts) != len(self.known.tasks):
            raise ValueError(f"a view's board needs posts for {len(self.known.tasks)} tasks")
        return make_scene(view.board, view.cells, stream)

    def view_of(self, scene: PursuitScene) -> PursuitView:
        return PursuitView.of(scene.board, scene.cells)


class OnlineLearner(Simulating):
    """Melo and Sardinha's agent. It follows an expert drawn by weight, and does not search."""

    only_in = "pursuit"
    default_estimator = "forecaster"
    loss = 0  # another learner's oracle may read its mind before it has started

    def start(self, view: PursuitView) -> None:
        self.loss = 0
        self._predict(view)

    def act(self, view: PursuitView) -> int:
        if view is not self.last:  # the model was edited between steps
            self._predict(view)
        return self.answer

    def observe(self, transition: Transition[PursuitView]) -> None:
        is_wrong = (self.predicted != transition.actions) & (transition.actions != NO_ACTION)
        self.loss += int(is_wrong[self.estimator.others].sum())
        self._predict(transition.after)

    def _predict(self, view: Any) -> None:
        """Imagine the teammates' moves, and make for the post that they leave vacant."""
        # Not left to `act`, which is skipped while a script or a person has the seat.
        simulator = self._imagination.of(view, self.estimator.sample(1)).begin()
        self.last, simulator.future.foreseen[PREY] = view, STAY
        simulator.imagine(STAY)
        self.predicted, self.answer = simulator.future.actions, simulator.guided_action()

    def mind(self) -> Fields:
        return {"loss": self.loss}
