"""Open teams: teammates that leave, arrive, switch type or betray, by chance or by a script."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from adhoclab.agents.basic import Scripted
from adhoclab.scenarios.builder import seated
from adhoclab.scenarios.drawing import Point
from adhoclab.scenarios.foraging.changes import Change
from adhoclab.scenarios.foraging.floor import floor_of, rooms_of
from adhoclab.scenarios.foraging.roster import forager
from adhoclab.scenarios.foraging.schema import ForagingScenario
from adhoclab.scenarios.foraging.scripted import PlacedForager, Traits
from adhoclab.sim.arrays import Ints, ints
from adhoclab.sim.foraging.model import ForagingModel
from adhoclab.sim.foraging.setup import Forager
from adhoclab.sim.frame import Role
from adhoclab.sim.grid import EMPTY
from adhoclab.sim.policy import Truth
from adhoclab.sim.rng import Purpose, generator


class OpenTeam:
    """Its draws depend on no agent's play, so two learners meet the same changes."""

    def __init__(self, scenario: ForagingScenario, truth: Truth, seed: int) -> None:
        self.scenario, self.truth = scenario, truth
        self.rng = generator(seed, Purpose.TURNOVER)
        self.script: defaultdict[int, list[Change]] = defaultdict(list)  # by step
        for change in scenario.changes:
            self.script[change.step].append(change)
        self.awaited = set(scenario.latecomers)  # seats that are kept for the map's own agents
        self.changed: set[int] = set()  # in this step

    def __call__(self, model: Any) -> None:
        self.changed.clear()
        for change in self.script.get(model.elapsed, ()):
            seats = [seat for seat in range(len(model.players)) if self._suits(model, seat, change)]
            if seats:
                drawn = seats[int(self.rng.random() * len(seats))]
                self._play(model, seats[0] if change.event == "arrive" else drawn, change)
        team = self.scenario.teammates
        chances = {"leave": team.turnover, "betray": team.betrayal, "switch": team.switching}
        chances["arrive"] = bool(team.turnover) / team.absence
        lots = self.rng.random((len(model.players), len(chances))) < list(chances.values())
        for seat, event in np.argwhere(lots).tolist():
            change = Change.model_construct(step=model.elapsed, event=list(chances)[event])
            if self._suits(model, seat, change):
                self._play(model, seat, change)

    def _suits(self, model: ForagingModel, seat: int, change: Change) -> bool:
        role = model.setup.seats[seat].role
        if seat in self.changed or (change.agent and seat != self.scenario.seat_of(change.agent)):
            return False
        if change.event == "arrive":
            return role == Role.ABSENT and (bool(change.agent) or seat not in self.awaited)
        return role == Role.TEAMMATE or bool(
            change.agent and change.event == "leave" and role == Role.ADVERSARY
        )

    def _play(self, model: ForagingModel, seat: int, change: Change) -> None:
        seed = int(self.rng.integers(2**63))
        given = self._given(seat, change)
        who = self._successor(model, seat, change, given, np.random.default_rng(seed))
        self.truth.setup = model.setup.reseated(seat, who)
        policy = seated(self.scenario, self.truth, seat, seed)
        model.reseat(seat, who, Scripted(policy, given.plays()) if given.script else policy)
        self.changed.add(seat)
        self.awaited.discard(seat)

    def _given(self, seat: int, change: Change) -> PlacedForager:
        """What the scenario says of the agent after a change."""
        scenario = self.scenario
        is_drawn = seat in self.awaited and change.agent
        agent = scenario.placed[str(change.agent)] if is_drawn else scenario.unscripted
        traits = {key: value for key in Traits.model_fields if (value := getattr(change, key))}
        role = "adversary" if change.event == "betray" else agent.role
        return agent.model_copy(update={**traits, "role": role})

    def _successor(
        self,
        model: ForagingModel,
        seat: int,
        change: Change,
        given: PlacedForager,
        rng: np.random.Generator,
    ) -> Forager:
        was = model.setup.seats[seat]
        if change.event == "leave":
            return was.vacated()
        who = forager(self.scenario, given, was.position, rng)
        if change.event != "arrive":
            return replace(who, facing=was.facing)
        drawing = self.scenario.drawing
        if drawing and change.agent:
            cells = _vacancies(model, home := drawing.named[change.agent])
            x, y = cells[abs(cells - home).sum(axis=1).argmin()].tolist()
        else:
            x, y = rng.choice(_vacancies(model, was.position)).tolist()
        return replace(who, position=(x, y))


def _vacancies(model: ForagingModel, point: Point) -> Ints:
    """An (x, y) row for each empty cell that can be reached from a point, or else for any."""
    rooms = rooms_of(floor_of(model.size, model.obstacles))
    own, vacant = rooms[point[::-1]], rooms.ravel() * (model.state.occupant == EMPTY)
    return model.layout.points(ints(np.flatnonzero(vacant == own if own in vacant else vacant)))
