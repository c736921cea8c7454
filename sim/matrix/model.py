"""A repeated matrix game as a Mesa model."""

from collections.abc import Sequence

from adhoclab.sim.arrays import Fields, Ints, ints
from adhoclab.sim.episode import Episode
from adhoclab.sim.frame import Debrief
from adhoclab.sim.matrix.game import MatrixView, best_replies, game_of
from adhoclab.sim.matrix.metrics import PredictionMetrics
from adhoclab.sim.matrix.setup import LEARNER, MatrixSetup
from adhoclab.sim.policy import Policy, Transition


class MatrixModel(Episode[MatrixView]):
    setup: MatrixSetup

    def __init__(
        self, setup: MatrixSetup, policies: Sequence[Policy[MatrixView]], seed: int
    ) -> None:
        game = game_of(setup.payoffs, setup.memory, setup.noise)
        self.view = MatrixView(game, setup.max_steps, (), ())
        self.discounted_payoff = 0.0
        self._predictions = PredictionMetrics(setup)
        super().__init__(setup, policies, seed)

    def action_count(self, seat: int) -> int:
        return len(self.setup.actions if seat == LEARNER else self.setup.replies)

    def look(self) -> tuple[MatrixView, MatrixView]:
        return self.view, self.view

    def witness(self, seat: int, transition: Transition[MatrixView]) -> Transition[MatrixView]:
        """A payoff would give the task away, so only a policy that sets `sees_payoff` gets it."""
        if self.policy_of(seat).sees_payoff:
            return transition
        return Transition(transition.before, transition.actions, transition.after, None)

    def apply(self, actions: Ints) -> float:
        action, reply = actions.tolist()
        game, steps_left, recent_actions, recent_replies = self.view
        self._predictions.mark(reply, best_replies(game, recent_actions))
        self.view = MatrixView(
            game,
            steps_left - 1,
            (*recent_actions, action)[-game.memory :],
            (*recent_replies, reply)[-game.memory :],
        )
        payoff: float = self.setup.payoffs[self.setup.task][action][reply]
        self.discounted_payoff += self.setup.discount**self.elapsed * payoff
        return payoff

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
