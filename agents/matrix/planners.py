"""Learners that follow a plan made once for the game, and keep their belief by Bayes' rule."""

from functools import lru_cache

import numpy as np

from adhoclab.agents.matrix.limits import Reward
from adhoclab.agents.matrix.plans import Plan, make_plan, stakes
from adhoclab.agents.matrix.predictor import Decision, Predictor, Told
from adhoclab.agents.matrix.teammate import one_of
from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.matrix.game import Game, MatrixView, Window, best_replies


class BayesOptimal(Predictor):
    """Plays for the highest expected payoff over the steps left."""

    reward: Reward = "payoff"

    def prepare(self, view: MatrixView) -> None:
        weights = np.array(self.prior(), float)
        self.belief = weights / weights.sum()
        self.plan = self.plan_for(tuple(self.belief.tolist()), view.steps_left)
        self.briefing.effort.seconds += self.plan.seconds

    def prior(self) -> tuple[float, ...]:
        return self.briefing.options.prior or (1,) * len(self.game.payoffs)

    def plan_for(self, prior: tuple[float, ...], steps: int) -> Plan:
        return make_plan(self.game, prior, self.reward, 1, steps)

    def learn(self, before: MatrixView, reply: int) -> None:
        likelihood = _probabilities(self.game, before.actions)[:, reply]
        if evidence := self.belief.dot(likelihood):
            self.belief = self.belief * likelihood / evidence
        elif likelihood.any():  # it had ruled out every task that explains this reply
            self.belief = likelihood / likelihood.sum()

    def decide(self, view: MatrixView) -> Decision:
        best = self.plan.best_actions(self.belief, view.actions, view.steps_left)
        action = one_of(best, self.rng)
        worth = self.belief.dot(_worth_predicting(self.game, view.actions, self.reward)[action])
        favourites = worth >= worth[worth.argmax()] * (1 - 1e-12)
        forecast = favourites / np.count_nonzero(favourites)
        return Decision(action, one_of(favourites, self.rng), forecast)

    def mind(self) -> Fields:
        return {**super().mind(), "exact_plan": self.plan.exact}


class Pomdp(BayesOptimal):
    """The paper's planner: discounted, endless, and rewarded for its predictions too."""

    def plan_for(self, prior: tuple[float, ...], steps: int) -> Plan:
        self.reward = self.briefing.options.reward
        return make_plan(self.game, prior, self.reward, self.briefing.options.discount, None)


class Mdp(Told, BayesOptimal):
    def prior(self) -> tuple[float, ...]:
        return (1,)


@lru_cache(maxsize=256)
def _probabilities(game: Game, actions: Window) -> Floats:
    return game.with_noise(best_replies(game, actions))


@lru_cache(maxsize=128)
def _worth_predicting(game: Game, actions: Window, reward: Reward) -> Floats:
    """[action, task, reply]: a reply's chance, by the stake on it where the reward has one."""
    probabilities = _probabilities(game, actions)
    gains = stakes(game, probabilities[:, None]).T  # [action, 1, task]
    return (gains if reward == "both" else np.ones_like(gains)).swapaxes(1, 2) * probabilities
