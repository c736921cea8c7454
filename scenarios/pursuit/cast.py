"""Draws a pursuit episode, and fills its seats with policies."""

from typing import Any

from adhoclab.agents.basic import Random
from adhoclab.agents.pursuit.teammates import Truth
from adhoclab.scenarios.pursuit import names
from adhoclab.scenarios.pursuit.schema import PursuitScenario
from adhoclab.sim.chance import Purpose, generator
from adhoclab.sim.frame import Role
from adhoclab.sim.policy import Briefing, Policy
from adhoclab.sim.pursuit.model import PursuitModel
from adhoclab.sim.pursuit.rules import ACTIONS
from adhoclab.sim.pursuit.setup import FLANKS, SURROUND, Animal, PursuitSetup


def generate(scenario: PursuitScenario, seed: int) -> PursuitSetup:
    rng = generator(seed, Purpose.ROSTER)
    tasks = FLANKS if scenario.capture == "flank" else SURROUND
    task = int(rng.integers(len(tasks)))
    if scenario.task != "random":
        task = [each.name for each in tasks].index(scenario.task)
    roster, pool = _roster(scenario), scenario.teammates.types
    drawn = rng.integers(len(pool), size=len(roster))
    seats = tuple(
        Animal(role, policy or pool[index], position)
        for (role, policy), index, position in zip(
            roster, drawn, _positions(scenario, len(roster), seed), strict=True
        )
    )
    believed = scenario.learner.types
    return PursuitSetup(
        scenario.max_steps, seats, scenario.size, tasks, task, believed_types=believed
    )


def _roster(scenario: PursuitScenario) -> list[tuple[Role, str | None]]:
    """Each seat's role, and its policy unless that is to be drawn."""
    teammates, learner = scenario.teammates, scenario.learner
    policies = {Role.LEARNER: learner.policy, Role.PREY: "random"}
    if cast := scenario.cast.values():
        return [(Role(agent.role), policies.get(agent.role, agent.type)) for agent in cast]
    types = teammates.lineup or [None] * teammates.count
    others = [Role.LEARNER] * learner.count + [Role.PREY]
    return [(Role.TEAMMATE, name) for name in types] + [(role, policies[role]) for role in others]


def _positions(scenario: PursuitScenario, seats: int, seed: int) -> list[tuple[int, int]]:
    if scenario.drawing and scenario.cast:
        return [scenario.drawing.named[letter] for letter in scenario.cast]
    width, height = scenario.size
    cells = generator(seed, Purpose.BOARD).choice(width * height, seats, replace=False)
    return [(cell % width, cell // width) for cell in cells.tolist()]


def build_model(scenario: PursuitScenario, setup: PursuitSetup, seed: int) -> PursuitModel:
    policies = [_policy(scenario, Truth(setup), seat, seed) for seat in range(len(setup.seats))]
    return PursuitModel(setup, scenario.with_scripts(policies), seed)


def _policy(scenario: PursuitScenario, truth: Truth, seat: int, seed: int) -> Policy[Any]:
    seats = truth.setup.seats
    me, rng = seats[seat], generator(seed, Purpose.POLICY, seat)
    options = {Role.TEAMMATE: scenario.teammates, Role.LEARNER: scenario.learner}.get(me.role)
    briefing = Briefing(seat, len(seats), ACTIONS, options, rng)
    if me.role == Role.PREY:
        return Random(briefing)
    catalogue = names.TYPES if me.role == Role.TEAMMATE else names.LEARNERS
    policy: Policy[Any] = catalogue.build(me.policy, briefing, truth)
    return policy
