"""Agents that want the team to fail."""

from dataclasses import replace

from adhoclab.agents.adversaries import Saboteur
from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.estimators.bounds import Oracle
from adhoclab.agents.foraging.ambush import AMBUSHER
from adhoclab.agents.foraging.leaders import L1
from adhoclab.agents.foraging.scene import make_guesses
from adhoclab.agents.foraging.walkers import Follower, Greedy, Walker
from adhoclab.agents.foraging.walking import STATIC, Chooser
from adhoclab.agents.planners.uct import UctH
from adhoclab.agents.search import FREE
from adhoclab.agents.types.models import Models
from adhoclab.agents.types.simulator import Simulator
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.frame import Role, Seat
from adhoclab.sim.policy import Transition, Truth


class UctHAdversary(Saboteur):
    def guide(self) -> int | None:
        return self.models.kind_of(AMBUSHER) if self.briefing.options.rollout == "guided" else None

    def imagine(self, view: ForagingView) -> Simulator:
        simulator = super().imagine(view)
        if self.briefing.options.imagines == "obstacles":
            simulator.future.samples["kind"][:, self.models.others] = self.models.kind_of(STATIC)
            simulator.future.samples["honest"] = False
        return simulator


class Blocker(UctH):
    """Knows everyone's type and target, and searches with rollouts that stand in their way."""

    informed = True
    helps = False
    paired = True

    def __init__(self, briefing: ModelBriefing, truth: Truth) -> None:
        super().__init__(replace(briefing, estimator=Oracle(briefing, truth)))
        self.truth = truth
        self.doubles: dict[int, tuple[Seat, Walker]] = {}

    def guide(self) -> int | None:
        return self.models.kind_of(AMBUSHER)

    def observe(self, transition: Transition[ForagingView]) -> None:
        self.estimator.observe(transition)

    def imagine(self, view: ForagingView) -> Simulator:
        simulator = super().imagine(view)
        for seat, agent in enumerate(self.truth.setup.seats):
            if agent.role in (Role.TEAMMATE, Role.LEARNER) and seat not in view.away:
                double = self._double(seat, agent, view)
                action = double.act(view)
                simulator.future.foreseen[seat] = action if double.route else FREE
        return simulator

    def _double(self, seat: int, agent: Seat, view: ForagingView) -> Walker:
        """It foresees the next step by playing each honest seat itself, a learner as `greedy`."""
        if seat not in self.doubles or self.doubles[seat][0] is not agent:
            briefing = replace(self.briefing, seat=seat)
            chooser = _chooser(self.models, agent.policy)
            double = (
                Greedy(briefing) if chooser is None else Follower(briefing, self.truth, chooser)
            )
            double.start(view)
            self.doubles[seat] = agent, double
        return self.doubles[seat][1]


class Mimic(Follower):
    """Plays a teammate of a type and parameters that it makes up, but never lifts."""

    def __init__(self, briefing: ModelBriefing, truth: Truth) -> None:
        types, rng = briefing.options.types, briefing.rng
        chooser = _chooser(briefing.models, types[rng.integers(len(types))])
        super().__init__(briefing, truth, L1 if chooser is None else chooser)
        low, high = briefing.options.parameter_range
        self.me = make_guesses(0, rng.uniform(low, high, (1, 3)))


def _chooser(models: Models, name: str) -> Chooser | None:
    """The model of a type, if it is compiled and chooses targets."""
    model, _ = models.known.types.get(name, (None, None))
    return model if isinstance(model, tuple) and isinstance(model, Chooser) else None
