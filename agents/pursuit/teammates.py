"""Live predators of the built-in types."""

from dataclasses import dataclass
from typing import Any, ClassVar

from adhoclab.agents.pursuit import behaviours
from adhoclab.agents.pursuit.scene import make_scene
from adhoclab.sim.chance import stream_from
from adhoclab.sim.policy import Briefing, Policy
from adhoclab.sim.pursuit.setup import PursuitSetup
from adhoclab.sim.pursuit.view import PursuitView


@dataclass(frozen=True)
class Truth:
    """The door to what is hidden. Only informed agents are given one."""

    setup: PursuitSetup


class Predator(Policy[PursuitView]):
    kind: ClassVar[int]
    task = 0  # of no account to the types that only ever surround

    def start(self, view: PursuitView) -> None:
        self.scene = make_scene(view.board, view.cells, stream_from(self.rng))

    def act(self, view: PursuitView) -> int:
        return behaviours.act(self.scene, view.cells, self.seat, self.kind, self.task)


class Greedy(Predator):
    kind = behaviours.GREEDY


class TeammateAware(Predator):
    kind = behaviours.AWARE


class GreedyProbabilistic(Predator):
    kind = behaviours.WAVERING


class ProbabilisticDestinations(Predator):
    kind = behaviours.CIRCLING


class Flanker(Predator):
    kind = behaviours.FLANKER
    informed = True

    def __init__(self, briefing: Briefing[Any], truth: Truth) -> None:
        super().__init__(briefing)
        self.task = truth.setup.task
