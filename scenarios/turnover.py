"""Teams that change: teammates leave, arrive, switch type or betray, in any world."""

from typing import Any

import numpy as np

from adhoclab.scenarios.builder import seated
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.episode import Episode
from adhoclab.sim.frame import Role, Seat
from adhoclab.sim.policy import Policy, Truth
from adhoclab.sim.rng import Purpose, generator


class Turnover:
    """Its draws depend on no agent's play, so two learners meet the same changes."""

    def __init__(self, scenario: Scenario, truth: Truth, seed: int) -> None:
        self.scenario, self.truth = scenario, truth
        self.rng = generator(seed, Purpose.TURNOVER)
        self.changed: set[int] = set()  # the seats that have had their event in this step

    def __call__(self, model: Episode[Any]) -> None:
        team = self.scenario.teammates
        chances = {"leave": team.turnover, "betray": team.betrayal, "switch": team.switching}
        chances["arrive"] = bool(team.turnover) / team.absence
        happens = self.rng.random((len(model.players), len(chances))) < list(chances.values())
        for seat, number in np.argwhere(happens).tolist():
            event = list(chances)[number]
            if self.suits(model, seat, event):
                self.play(model, seat, event)
        self.changed.clear()

    def suits(self, model: Episode[Any], seat: int, event: str) -> bool:
        needed = Role.ABSENT if event == "arrive" else Role.TEAMMATE
        return seat not in self.changed and model.setup.seats[seat].role == needed

    def play(self, model: Episode[Any], seat: int, event: str) -> None:
        seed = int(self.rng.integers(2**63))
        who = self.successor(model, seat, event, np.random.default_rng(seed))
        self.truth.setup = model.setup.reseated(seat, who)
        model.reseat(seat, who, self.policy(seat, seed))
        self.changed.add(seat)

    def successor(
        self, model: Episode[Any], seat: int, event: str, rng: np.random.Generator
    ) -> Seat:
        scenario, was = self.scenario, model.setup.seats[seat]
        types = scenario.teammates.types
        if event == "leave":
            return was.vacated()
        if event == "betray":
            return scenario.successor(was, Role.ADVERSARY, rng, scenario.adversary.policy)
        return scenario.successor(was, Role.TEAMMATE, rng, types[rng.integers(len(types))])

    def policy(self, seat: int, seed: int) -> Policy[Any]:
        return seated(self.scenario, self.truth, seat, seed)
