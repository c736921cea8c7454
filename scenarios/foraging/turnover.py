"""What foraging adds to teams that change: a script of changes, and places for newcomers."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from adhoclab.agents.basic import Scripted
from adhoclab.scenarios.drawing import Point
from adhoclab.scenarios.foraging.changes import Change
from adhoclab.scenarios.foraging.floor import floor_of, rooms_of
from adhoclab.scenarios.foraging.roster import forager
from adhoclab.scenarios.foraging.schema import ForagingScenario
from adhoclab.scenarios.foraging.scripted import ForagerTraits
from adhoclab.scenarios.turnover import Turnover
from adhoclab.sim.arrays import Ints, ints
from adhoclab.sim.foraging.model import ForagingModel
from adhoclab.sim.foraging.setup import Forager
from adhoclab.sim.frame import Role
from adhoclab.sim.grid import EMPTY
from adhoclab.sim.policy import Policy, Truth

_BY_CHANCE = Change.model_construct()


class ForagingTurnover(Turnover):
    """Plays the scenario's `changes` first, and finds a newcomer a free cell."""

    scenario: ForagingScenario

    def __init__(self, scenario: ForagingScenario, truth: Truth, seed: int) -> None:
        super().__init__(scenario, truth, seed)
        self.script: defaultdict[int, list[Change]] = defaultdict(list)  # by step
        for change in scenario.changes:
            self.script[change.step].append(change)
        self.awaited = set(scenario.latecomers)  # seats that are kept for the map's own agents
        self.change = _BY_CHANCE  # the one being played

    def __call__(self, model: Any) -> None:
        for change in self.script.get(model.elapsed, ()):
            self.change, everyone = change, range(len(model.players))
            if seats := [seat for seat in everyone if self.suits(model, seat, change.event)]:
                drawn = seats[int(self.rng.random() * len(seats))]
                self.play(model, seats[0] if change.event == "arrive" else drawn, change.event)
        self.change = _BY_CHANCE
        super().__call__(model)

    def suits(self, model: Any, seat: int, event: str) -> bool:
        if not self.change.agent:
            return seat not in self.awaited and super().suits(model, seat, event)
        if seat in self.changed or seat != self.scenario.seat_of(self.change.agent):
            return False
        is_adversary = model.setup.seats[seat].role == Role.ADVERSARY
        return super().suits(model, seat, event) or (event == "leave" and is_adversary)

    def play(self, model: Any, seat: int, event: str) -> None:
        scenario, change = self.scenario, self.change
        is_drawn = seat in self.awaited and change.agent
        agent = scenario.placed[str(change.agent)] if is_drawn else scenario.unscripted
        traits = {
            key: value for key in ForagerTraits.model_fields if (value := getattr(change, key))
        }
        role = "adversary" if event == "betray" else agent.role
        self.given = agent.model_copy(update={**traits, "role": role})
        super().play(model, seat, event)
        self.awaited.discard(seat)

    def policy(self, seat: int, seed: int) -> Policy[Any]:
        policy = super().policy(seat, seed)
        return Scripted(policy, self.given.plays()) if self.given.script else policy

    def successor(self, model: Any, seat: int, event: str, rng: np.random.Generator) -> Forager:
        was: Forager = model.setup.seats[seat]
        if event == "leave":
            return was.vacated()
        who = forager(self.scenario, self.given, was.position, rng)
        if event != "arrive":
            return replace(who, facing=was.facing)
        drawing = self.scenario.drawing
        if drawing and self.change.agent:
            cells = _vacancies(model, home := drawing.named[self.change.agent])
            x, y = cells[abs(cells - home).sum(axis=1).argmin()].tolist()
        else:
            x, y = rng.choice(_vacancies(model, was.position)).tolist()
        return replace(who, position=(x, y))


def _vacancies(model: ForagingModel, point: Point) -> Ints:
    """An (x, y) row for each empty cell that can be reached from a point, or else for any."""
    rooms = rooms_of(floor_of(model.size, model.obstacles))
    own, vacant = rooms[point[::-1]], rooms.ravel() * (model.state.occupant == EMPTY)
    return model.layout.points(ints(np.flatnonzero(vacant == own if own in vacant else vacant)))
