"""Fills the seats of a foraging episode with policies."""

from typing import Any

from adhoclab.agents.basic import Noisy
from adhoclab.agents.foraging.briefing import ForagingBriefing, Truth
from adhoclab.agents.foraging.learner import Learner, LearnerBriefing
from adhoclab.scenarios.foraging import names
from adhoclab.scenarios.foraging.schema import ForagingScenario
from adhoclab.sim.chance import Purpose, generator
from adhoclab.sim.foraging.model import ForagingModel, opening
from adhoclab.sim.foraging.routes import Router
from adhoclab.sim.foraging.rules import ACTIONS
from adhoclab.sim.foraging.setup import ForagingSetup
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.frame import Role
from adhoclab.sim.policy import Briefing, Policy


def build_model(scenario: ForagingScenario, setup: ForagingSetup, seed: int) -> ForagingModel:
    grid = opening(setup).board.grid
    router = Router(grid, grid.cells(setup.obstacles).tolist())
    truth = Truth(setup, [])
    policies = [_policy(scenario, truth, router, seat, seed) for seat in range(len(setup.seats))]
    truth.policies.extend(scenario.with_scripts(policies))
    return ForagingModel(setup, truth.policies, seed)


def _policy(
    scenario: ForagingScenario, truth: Truth, router: Router, seat: int, seed: int
) -> Policy[ForagingView]:
    def basics(options: Any, purpose: Purpose = Purpose.POLICY) -> Any:
        return seat, len(truth.setup.seats), ACTIONS, options, generator(seed, purpose, seat)

    me = truth.setup.seats[seat]
    if me.role == Role.TEAMMATE:
        briefing: Any = ForagingBriefing(*basics(scenario.teammates), router=router)
        policy: Policy[ForagingView] = names.TYPES.build(me.policy, briefing, truth)
        return Noisy(policy, scenario.teammates.noise) if scenario.teammates.noise else policy
    if me.role == Role.ADVERSARY:
        briefing = ForagingBriefing(*basics(scenario.adversary), router=router)
        policy = names.ADVERSARIES.build(me.policy, briefing, truth)
        return policy
    briefing = Briefing(*basics(scenario.learner, Purpose.ESTIMATOR))
    estimator = names.ESTIMATORS.build(scenario.learner.estimator, briefing, truth)
    briefing = LearnerBriefing(*basics(scenario.learner), router=router, estimator=estimator)
    return Learner(names.LEARNERS.build(me.policy, briefing, truth), estimator)
