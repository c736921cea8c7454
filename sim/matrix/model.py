"""A repeated matrix game as a Mesa model."""

from collections.abc import Sequence

from adhoclab.sim.arrays import Fields, Ints, ints
from adhoclab.sim.episode import Episode
from adhoclab.sim.frame import Debrief
from adhoclab.sim.matrix.game import MatrixView, best_replies, rules_of
from adhoclab.sim.matrix.metrics import PredictionMetrics
from adhoclab.sim.matrix.setup import LEARNER, TEAMMATE, MatrixSetup
from adhoclab.sim.policy import Moment, Policy, Transition


class MatrixModel(Episode[MatrixView]):
    setup: MatrixSetup

    def __init__(
        self,
        setup: MatrixSetup,
        policies: Sequence[Policy[MatrixView]],
        seed: int,
        history: list[Moment] | None = None,
    ) -> None:
        self.rules = rules_of(setup)
        self.view = self.rules.start()
        self.history, self.payoff = [] if history is None else history, 0.0
        self.discounted_payoff = 0.0
        self._predictions = PredictionMetrics(setup)
        super().__init__(setup, policies, seed)

    def look(self) -> tuple[MatrixView, MatrixView]:
        del self.history[self.elapsed :]  # which an edit replaces
        self.history.append(Moment(self.setup, self.view, self.actions, self.payoff))
        return self.view, self.view

    def witness(self, seat: int, transition: Transition[MatrixView]) -> Transition[MatrixView]:
        """A payoff would give the task away, so only a policy that sets `sees_payoff` gets it."""
        if self.policy_of(seat).sees_payoff:
            return transition
        return Transition(transition.before, transition.actions, transition.after, None)

    def apply(self, actions: Ints) -> float:
        joint = actions.tolist()
        self._predictions.mark(joint[TEAMMATE], best_replies(self.view.game, self.view.actions))
        self.view, self.payoff = self.rules.step(self.view, joint, self.setup.task)
        self.discounted_payoff += self.setup.discount**self.elapsed * self.payoff
        return self.payoff

    def is_finished(self) -> bool:
        return False  # a repeated game goes on until its steps run out

    def snapshot(self) -> Fields:
        return {"recent": ints([self.view.actions, self.view.replies])}

    def measure(self) -> dict[str, float]:
        mind = self.policy_of(LEARNER).mind()
        return {"discounted_payoff": self.discounted_payoff, **self._predictions.measure(mind)}

    def debrief(self) -> Debrief:
        told = super().debrief()
        if self.players[LEARNER].policy.mind().get("exact_plan", True):
            return told
        return Debrief(f"{told.headline} Its plan covered the likeliest beliefs only.", told.rows)
