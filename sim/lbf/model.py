"""The standard benchmark as a Mesa model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from adhoclab.sim.arrays import Fields, Ints, ints
from adhoclab.sim.grid import EMPTY, Point
from adhoclab.sim.lbf import LbfSetup, rules
from adhoclab.sim.lbf.rules import ABSENT, COLUMN, LEVEL, ROW
from adhoclab.sim.lbf.view import LbfView, Memory, apparent_actions, sees
from adhoclab.sim.player import fixed
from adhoclab.sim.policy import Policy, Transition
from adhoclab.sim.space import Collectable, GridEpisode, GridPlayer


class LbfPlayer(GridPlayer):
    model: "LbfModel"

    @fixed
    def level(self) -> int:
        return self.model.state.players.item(self.seat, LEVEL)


class LbfFood(Collectable):
    model: "LbfModel"

    @fixed
    def level(self) -> int:
        return self.model.state.foods.item(self._item, LEVEL)


class LbfModel(GridEpisode[LbfView]):
    setup: LbfSetup
    player_class = LbfPlayer
    idle_action = rules.NONE

    def __init__(self, setup: LbfSetup, policies: Sequence[Policy[LbfView]], seed: int) -> None:
        self.state = rules.opening(setup)
        self.laid, self.collected = int(self.state.foods[:, LEVEL].sum()), 0
        self.rewards = np.zeros(len(setup.seats))  # [seat]: in the last step
        in_fog = setup.seats if setup.is_foggy else ()
        self._memories = [Memory(setup.size, len(setup.items), setup.sight) for _ in in_fog]
        super().__init__(setup, policies, seed)

    def populate(self) -> None:
        self.food = [LbfFood(self, item) for item in range(len(self.setup.items))]

    @property
    def size(self) -> Point:
        return self.setup.size

    def locate(self, piece: LbfPlayer | LbfFood) -> Point:
        is_food = isinstance(piece, LbfFood)
        triple = self.state.foods[piece.item] if is_food else self.state.players[piece.seat]
        return triple.item(COLUMN), triple.item(ROW)

    def place(self, piece: LbfPlayer | LbfFood, point: Point) -> None:
        if isinstance(piece, LbfFood):
            raise RuntimeError("in this world a food stays where it was laid")
        if self.grid[point].agents:
            raise ValueError(f"{point} is taken")
        self.state.players[piece.seat, [COLUMN, ROW]] = point

    def deregister_agent(self, agent: Any) -> None:
        if isinstance(agent, LbfFood) and agent.level:  # so not collected
            with self.editing():
                self.state.field[self.locate(agent)[::-1]] = EMPTY
                self.state.foods[agent.item, LEVEL] = 0
                super().deregister_agent(agent)
        else:
            super().deregister_agent(agent)

    def look(self) -> list[LbfView]:
        (players, foods, field, _), sight = self.state, self.setup.sight
        steps_left, views = self.setup.max_steps - self.elapsed, []
        if not self._memories:
            nowhere = np.zeros(field.shape, bool)
            view = LbfView.of(players, foods, nowhere, self.laid, steps_left, 0, len(foods))
            return [view] * len(players)
        for seat, memory in enumerate(self._memories):
            met = [[sees(players, seat, other, sight)] for other in range(len(players))]
            near = (abs(foods - players[seat])[:, :LEVEL] <= sight).all(axis=1)
            seen = ints(np.where(met, players, ABSENT)), foods[near & (foods[:, LEVEL] > 0)]
            views.append(memory.view(seat, *seen, steps_left))
        return views

    def witness(self, seat: int, transition: Transition[LbfView]) -> Transition[LbfView]:
        """Nobody is told the others' actions, nor, with limited sight, what they earn."""
        own = transition.actions.item(seat)
        actions = apparent_actions(transition.before, transition.after, seat, own)
        reward = None if self._memories else transition.reward
        return replace(transition, actions=actions, reward=reward)

    def apply(self, actions: Ints) -> float:
        collected = rules.step(self.state, ints(actions), self.laid, self.rewards)
        self.collected += collected
        for food in self.food if collected else ():
            if not food.level and food in self.agents:
                food.remove()
        return collected / self.laid

    def is_finished(self) -> bool:
        return not self.state.foods[:, LEVEL].any()

    def snapshot(self) -> Fields:
        return rules.snapshot(self.state)

    def measure(self) -> dict[str, float]:
        return {"reward": self.collected / self.laid}  # a sum of shares would miss 1 by rounding
