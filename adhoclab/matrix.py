"""Our learner, for someone else's matrix game."""

from typing import Any

import numpy as np

from adhoclab.sim.matrix.game import MatrixView
from adhoclab.standalone import Agent


class MatrixAgent(Agent):
    def _checked_view(self, view: Any, example: MatrixView) -> MatrixView:
        checked: MatrixView = super()._checked_view(view, example)
        if not np.array_equal(checked.game.payoffs, example.game.payoffs):
            raise ValueError(
                "the view's payoffs are not the scenario's; for a random game, give both the "
                "same game_seed"
            )
        return checked._replace(game=example.game)

    def _apparent_actions(self, view: MatrixView) -> list[int]:
        if not (view.actions and view.replies):
            raise ValueError("this view opens an episode: call reset() first")
        return [view.actions[-1], view.replies[-1]]
