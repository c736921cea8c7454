"""Fills the seats of a foraging episode with policies."""

from typing import Any

from adhoclab.agents.basic import Noisy
from adhoclab.agents.foraging.briefing import ForagingBriefing, Truth
from adhoclab.agents.foraging.learner import Learner, LearnerBriefing
from adhoclab.scenarios.catalogue import Catalogue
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

    def build(catalogue: Catalogue, briefing: Briefing[Any]) -> Policy[ForagingView]:
        policy: Policy[ForagingView] = catalogue.build(me.policy, briefing, truth)
        return policy

    me, team, learner = truth.setup.seats[seat], scenario.teammates, scenario.learner
    if me.role == Role.TEAMMATE:
        teammate = build(names.TYPES, ForagingBriefing(*basics(team), router=router))
        return Noisy(teammate, team.noise) if team.noise else teammate
    if me.role == Role.ADVERSARY:
        briefing: Briefing[Any] = ForagingBriefing(*basics(scenario.adversary), router=router)
        return build(names.ADVERSARIES, briefing)
    briefing = Briefing(*basics(learner, Purpose.ESTIMATOR))
    estimator = names.ESTIMATORS.build(learner.estimator, briefing, truth)
    briefing = LearnerBriefing(*basics(learner), router=router, estimator=estimator)
    return Learner(build(names.LEARNERS, briefing), estimator)
