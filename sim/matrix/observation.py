"""What a player observes in the environments. docs/environments.md lists the fields."""

from typing import Any

import numpy as np

from adhoclab.sim.arrays import NOTHING, Floats, Ints, Observations
from adhoclab.sim.matrix.game import MatrixView
from adhoclab.sim.observation import Field, Layout, Observer


class MatrixObserver(Observer):
    def describe(self, model: Any) -> Layout:
        setup, payoffs = model.setup, model.view.game.payoffs
        # A random game's payoffs lie in [-1, 1], and are drawn anew for each episode.
        bounds = min(payoffs.min(), -1), max(payoffs.max(), 1)
        return Layout(
            actions=Field((setup.memory,), NOTHING, len(setup.actions) - 1),
            replies=Field((setup.memory,), NOTHING, len(setup.replies) - 1),
            steps_left=Field((), 0, setup.max_steps),
            payoffs=Field(payoffs.shape, *bounds),
            task=Field((), NOTHING, len(payoffs) - 1),
        )

    def observe(self, view: MatrixView, actions: Ints, seats: Ints, told: Floats) -> Observations:
        unplayed = (NOTHING,) * (view.game.memory - len(view.actions))
        public = unplayed + view.actions, unplayed + view.replies, view.steps_left
        rows = [np.concatenate((*public, view.game.payoffs, task), axis=None) for task in told]
        return np.array(rows, np.float32)
