"""Online learning: the forecaster, with one expert for each task."""

from functools import lru_cache

from adhoclab.agents.forecaster import Forecaster
from adhoclab.agents.matrix.predictor import Decision, Predictor, Told
from adhoclab.agents.matrix.teammate import one_of
from adhoclab.sim.arrays import Floats
from adhoclab.sim.matrix.game import (
    Game,
    MatrixView,
    Window,
    best_actions,
    best_replies,
    best_response,
)


class OnlineLearner(Predictor):
    """Plays the pair of action and predicted reply that the weighted experts favour most."""

    def prepare(self, view: MatrixView) -> None:
        self.forecaster = Forecaster(len(self.game.payoffs))
        self.belief = self.forecaster.weights

    def learn(self, before: MatrixView, reply: int) -> None:
        self.forecaster.update(1 - best_replies(self.game, before.actions)[:, reply])
        self.belief = self.forecaster.weights

    def advice(self, view: MatrixView) -> Floats:
        """[task, pair]: each expert's probabilities for (action, reply), flattened."""
        return _answering_predictions(self.game, view.actions)

    def decide(self, view: MatrixView) -> Decision:
        support = self.belief.dot(self.advice(view))
        pair = one_of(support >= support[support.argmax()] - 1e-12, self.rng)
        forecast = self.belief.dot(best_replies(self.game, view.actions))
        return Decision(*divmod(pair, len(forecast)), forecast)


class PrintedOnlineLearner(OnlineLearner):
    """Algorithm 1 to the letter: an expert's action answers the teammate's past replies."""

    def advice(self, view: MatrixView) -> Floats:
        actions = best_actions(self.game, view.replies)
        return _pairs(actions[:, :, None], best_replies(self.game, view.actions))


class ToldOnlineLearner(Told, OnlineLearner):
    pass


@lru_cache(maxsize=128)
def _answering_predictions(game: Game, actions: Window) -> Floats:
    """Each expert's action answers the reply that it predicts. The first is uniform."""
    payoffs = game.payoffs if actions else 0 * game.payoffs
    answers = best_response(payoffs.swapaxes(1, 2)).swapaxes(1, 2)
    return _pairs(answers, best_replies(game, actions))


def _pairs(answers: Floats, replies: Floats) -> Floats:
    """Join `answers[task, action, reply]` and `replies[task, reply]` into `[task, pair]`."""
    return (answers * replies[:, None]).reshape(len(replies), -1)
