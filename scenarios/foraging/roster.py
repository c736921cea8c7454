"""The foragers of an episode: what the scenario says of each, and the rest by chance."""

from collections.abc import Iterator

import numpy as np

from adhoclab.scenarios.drawing import Point
from adhoclab.scenarios.foraging.schema import ForagingScenario
from adhoclab.scenarios.foraging.scripted import PlacedForager
from adhoclab.sim.foraging.setup import FACINGS, Forager, Parameters
from adhoclab.sim.frame import Role


def rosters(
    scenario: ForagingScenario, starts: list[Point], rng: np.random.Generator
) -> Iterator[tuple[Forager, ...]]:
    """One draw of the whole team after another."""
    roster = list(scenario.placed.values()) or _anonymous(scenario)
    while True:
        agents = [forager(scenario, *placed, rng) for placed in zip(roster, starts, strict=True)]
        if not scenario.placed:
            rng.shuffle(agents)  # a seat's number must not betray its role
        yield tuple(agents)


def _anonymous(scenario: ForagingScenario) -> list[PlacedForager]:
    """The agents that the counts ask for. Teammates draw first, so the rest cannot change them."""
    anyone, team = scenario.unscripted, scenario.teammates
    return [
        *(anyone.model_copy(update={"type": name}) for name in team.lineup or [None] * team.count),
        *[anyone.model_copy(update={"role": "learner"})] * scenario.learner.count,
        *[anyone.model_copy(update={"role": "adversary"})] * scenario.adversary.count,
    ]


def forager(
    scenario: ForagingScenario, given: PlacedForager, start: Point, rng: np.random.Generator
) -> Forager:
    team, learner = scenario.teammates, scenario.learner
    turn, kind, *shares = rng.random(5).tolist()  # all five always, so that setting one is local
    facing = given.actions[given.facing] if given.facing else int(turn * FACINGS)
    if given.role == "learner":
        sight = Parameters(learner.level, learner.radius, learner.angle)
        return Forager(Role.LEARNER, learner.policy, start, facing, sight)
    if given.role == "adversary":
        sight = Parameters(1.0, 1.0, 1.0)
        return Forager(Role.ADVERSARY, scenario.adversary.policy, start, facing, sight)
    low, high = team.parameter_range
    level, radius, angle = (low + (high - low) * share for share in shares)
    parameters = Parameters(given.level or level, given.radius or radius, given.angle or angle)
    policy = given.type or team.types[int(kind * len(team.types))]
    return Forager(Role.TEAMMATE, policy, start, facing, parameters)
