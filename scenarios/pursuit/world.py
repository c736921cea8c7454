"""The world `pursuit`, and how its episodes are drawn."""

from typing import TYPE_CHECKING, Any

from adhoclab.scenarios.catalogue import Catalogue
from adhoclab.scenarios.pursuit import names
from adhoclab.scenarios.pursuit.schema import PursuitScenario
from adhoclab.sim.frame import Role
from adhoclab.sim.pursuit.setup import FLANKS, SURROUND, Animal, PursuitSetup

if TYPE_CHECKING:
    from numpy.random import Generator

    from adhoclab.sim.episode import Episode


class Pursuit(PursuitScenario):
    setup_class = "adhoclab.sim.pursuit.setup:PursuitSetup"
    model_class = "adhoclab.sim.pursuit.model:PursuitModel"
    models = "adhoclab.agents.pursuit.models:PursuitModels"
    observer = "adhoclab.sim.pursuit.observation:PursuitObserver"
    boards = "adhoclab.agents.pursuit.scene:make_board"

    @classmethod
    def catalogues(cls) -> tuple[Catalogue, ...]:
        return names.LEARNERS, names.ESTIMATORS, names.TYPES

    def build(self, seed: int) -> "Episode[Any]":
        from adhoclab.scenarios.builder import build

        return build(self, self.draw_setup(seed), seed)

    def draw_setup(self, seed: int) -> PursuitSetup:
        from adhoclab.sim.rng import Purpose, generator

        return _draw(self, generator(seed, Purpose.ROSTER), generator(seed, Purpose.BOARD))


def _draw(scenario: PursuitScenario, rng: "Generator", board: "Generator") -> PursuitSetup:
    tasks = FLANKS if scenario.capture == "flank" else SURROUND
    task = int(rng.integers(len(tasks)))
    if scenario.task != "random":
        task = [each.name for each in tasks].index(scenario.task)
    roster, pool = _roster(scenario), scenario.teammates.types
    drawn = rng.integers(len(pool), size=len(roster))
    seats = tuple(
        Animal(role, policy or pool[index], position)
        for (role, policy), index, position in zip(
            roster, drawn, _positions(scenario, len(roster), board), strict=True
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
    if roster := scenario.placed.values():
        return [(Role(agent.role), policies.get(agent.role, agent.type)) for agent in roster]
    types = teammates.lineup or [None] * teammates.count
    others = [Role.LEARNER] * learner.count + [Role.PREY]
    return [(Role.TEAMMATE, name) for name in types] + [(role, policies[role]) for role in others]


def _positions(scenario: PursuitScenario, seats: int, rng: "Generator") -> list[tuple[int, int]]:
    if scenario.drawing and scenario.placed:
        return [scenario.drawing.named[letter] for letter in scenario.placed]
    width, height = scenario.size
    cells = rng.choice(width * height, seats, replace=False)
    return [(cell % width, cell // width) for cell in cells.tolist()]
