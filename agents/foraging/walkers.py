"""Live agents that choose an item and walk an A* route to it."""

from abc import abstractmethod
from typing import Any

import numpy as np

from adhoclab.agents.foraging.briefing import ForagingBriefing, Truth
from adhoclab.agents.foraging.distances import Distances, nearest_item
from adhoclab.agents.foraging.guesses import make_guesses
from adhoclab.agents.foraging.targets import KINDS, NOBODY, leader_of, target_of
from adhoclab.sim.arrays import Fields
from adhoclab.sim.foraging.rules import LOAD, MOVES, NO_ITEM
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.grid import EMPTY
from adhoclab.sim.policy import Policy


class Walker(Policy[ForagingView]):
    """Walks to its target and plays Load until it is gone. A subclass says which target."""

    def __init__(self, briefing: ForagingBriefing[Any]) -> None:
        super().__init__(briefing)
        self.router = briefing.router
        self.target = NO_ITEM
        self.route: list[int] = []  # the cells still to enter; the last is the goal

    @abstractmethod
    def choose(self, view: ForagingView) -> int:
        """The item to go for, or NO_ITEM. `self.target` is the present one, if any."""

    def idle(self, view: ForagingView) -> int:
        """What to do with no target or no route."""
        self.route = []
        return int(self.rng.random() * MOVES)

    def start(self, view: ForagingView) -> None:
        self.grid = view.board.grid

    def act(self, view: ForagingView) -> int:
        item_cells = view.board.item_cells
        if self.target != NO_ITEM and not view.state.present.item(self.target):
            self.target = NO_ITEM
        self.target = self.choose(view)
        move = None if self.target == NO_ITEM else self.walk(view, item_cells.item(self.target))
        if move is None:
            self.target = NO_ITEM
            return self.idle(view)
        return LOAD if len(self.route) == 1 and move == view.state.facing[self.seat] else move

    def walk(self, view: ForagingView, goal: int) -> int | None:
        """The next move towards a cell, planning again if the route is blocked or was left."""
        cell, occupant, route = view.state.cells.item(self.seat), view.state.occupant, self.route
        sides: list[int] = self.grid.neighbours[cell].tolist()
        if route and route[0] == cell:
            del route[0]
        holds = route and route[-1] == goal and route[0] in sides
        if not holds or (route[0] != goal and occupant.item(route[0]) != EMPTY):
            self.route = self.router.route(cell, goal, occupant)
        return sides.index(self.route[0]) if self.route else None

    def mind(self) -> Fields:
        return {"target": self.target, "route": self.grid.points(self.route)}


class Teammate(Walker):
    """A naive teammate of any built-in type. The truth tells it itself, and others' levels."""

    informed = True

    def __init__(self, briefing: ForagingBriefing[Any], truth: Truth) -> None:
        super().__init__(briefing)
        me = truth.setup.seats[self.seat]
        self.me = make_guesses(KINDS.get(me.policy, 0), np.array([me.parameters], float))
        self.levels = np.array([seat.parameters.level for seat in truth.setup.seats], float)

    def choose(self, view: ForagingView) -> int:
        if self.target != NO_ITEM:
            return self.target
        return target_of(view.board, view.state, self.seat, self.me, self.levels)


class Follower(Teammate):
    """With no item to go for, it walks after the agent that it follows."""

    def idle(self, view: ForagingView) -> int:
        leader = leader_of(view.board, view.state, self.seat, self.me, self.levels)
        move = None if leader == NOBODY else self.walk(view, view.state.cells.item(leader))
        return super().idle(view) if move is None else move


class Greedy(Walker):
    """Always goes for the nearest item."""

    def __init__(self, briefing: ForagingBriefing[Any]) -> None:
        super().__init__(briefing)
        self.distances = Distances()

    def choose(self, view: ForagingView) -> int:
        return nearest_item(self.distances.to_items(view), view.state, self.seat)
