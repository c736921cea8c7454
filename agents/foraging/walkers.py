"""Live agents that choose an item and walk an A* route to it."""

from abc import ABC, abstractmethod
from typing import Any

from adhoclab.agents.foraging.distances import Distances, nearest_item
from adhoclab.agents.foraging.leaders import L1
from adhoclab.agents.foraging.scene import FORMAT
from adhoclab.agents.foraging.walking import NOBODY, Chooser, LinkedChooser, intent
from adhoclab.agents.types.linked import linked, users_type
from adhoclab.sim.arrays import Fields
from adhoclab.sim.cache import is_ours
from adhoclab.sim.compiled import steady, type_label
from adhoclab.sim.foraging.routes import Router
from adhoclab.sim.foraging.rules import LOAD, MOVES, NO_ITEM
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.grid import AWAY, EMPTY
from adhoclab.sim.policy import Briefing, Policy, Truth

_MOST_DODGES = 5


class Walker(Policy[ForagingView], ABC):
    """Walks to its target and plays Load until it is gone. A subclass says which target."""

    only_in = "foraging"

    def __init__(self, briefing: Briefing[Any]) -> None:
        super().__init__(briefing)
        self.target = NO_ITEM
        self.route: list[int] = []  # the cells still to enter; the last is the goal
        self._dodges = 0  # steps in a row at which the route was blocked

    @abstractmethod
    def choose(self, view: ForagingView) -> int:
        """The item to go for, or NO_ITEM. `self.target` is the present one, if any."""

    def idle(self, view: ForagingView) -> int:
        """What to do with no target or no route."""
        self.route = []
        return int(self.rng.random() * MOVES)

    def start(self, view: ForagingView) -> None:
        self.router = Router.on(view.board.grid)

    def act(self, view: ForagingView) -> int:
        target = aim(self, view)
        move = None if target == NO_ITEM else self.walk(view, view.board.item_cells.item(target))
        if move is None:
            self.target = NO_ITEM
            return self.idle(view)
        return LOAD if len(self.route) == 1 and move == view.state.facing[self.seat] else move

    def walk(self, view: ForagingView, goal: int) -> int | None:
        """The next move towards a cell, planning again if the route is blocked or was left."""
        cell, occupant, route = view.state.cells.item(self.seat), view.state.occupant, self.route
        sides: list[int] = view.board.grid.neighbours[cell].tolist()
        if route and route[0] == cell:
            del route[0]
        holds = route and route[-1] == goal and route[0] in sides
        is_blocked = bool(holds) and route[0] != goal and occupant.item(route[0]) != EMPTY
        self._dodges = self._dodges + 1 if is_blocked else 0
        # Two that meet head on would dodge the same way for ever, so in the end one stands firm.
        is_firm = self._dodges > _MOST_DODGES and self.rng.random() < 0.5
        if not holds or (is_blocked and not is_firm):
            self.route = self.router.route(cell, goal, occupant)
        return sides.index(self.route[0]) if self.route else None

    def mind(self) -> Fields:
        return {"target": self.target, "route": self.router.grid.points(self.route)}


def aim(walker: Walker, view: ForagingView) -> int:
    """Let a walker choose, once it has let go of a target that is gone."""
    if walker.target != NO_ITEM and not view.state.present.item(walker.target):
        walker.target = NO_ITEM
    target, items = walker.choose(view), len(view.weights)
    if not (hasattr(target, "__index__") and NO_ITEM <= target < items):
        raise ValueError(
            f"{type(walker).__name__} chose {target}; items are 0 to {items - 1}, or -1"
        )
    walker.target = int(target)
    return walker.target


class Teammate(Walker):
    """Chooses as `l1` does. The truth tells it its own parameters, and the others' levels."""

    informed = True

    def __init__(self, briefing: Briefing[Any], truth: Truth, chooser: Chooser = L1) -> None:
        super().__init__(briefing)
        if not is_ours(type(chooser)):
            chooser = LinkedChooser(linked([users_type(chooser)]))
        self.chooser, self.me = chooser, FORMAT.true(truth.setup, self.seat)
        self.levels, self._leader, self._label = truth.levels, NOBODY, type_label(chooser)

    def choose(self, view: ForagingView) -> int:
        if self.target != NO_ITEM:
            return self.target
        view = view.checked(self.briefing.seats, self.seat)
        ask = steady(intent, self._label)
        me = self.seat, self.me
        self._leader, target = ask(self.chooser, view.board, view.state, *me, self.levels)
        return int(target)


class Follower(Teammate):
    """Any compiled chooser in a real seat. With no item, it walks after whom it follows."""

    def __init__(self, briefing: Briefing[Any], truth: Truth, chooser: Chooser) -> None:
        super().__init__(briefing, truth, chooser)
        self.truth, self.team = truth, truth.setup

    def choose(self, view: ForagingView) -> int:
        if self.team is not self.truth.setup:
            self.team, self.levels = self.truth.setup, self.truth.levels
        return super().choose(view)

    def idle(self, view: ForagingView) -> int:
        cell = AWAY if self._leader == NOBODY else view.state.cells.item(self._leader)
        move = None if cell == AWAY else self.walk(view, cell)
        return super().idle(view) if move is None else move


class Greedy(Walker):
    """Always goes for the nearest item."""

    def __init__(self, briefing: Briefing[Any]) -> None:
        super().__init__(briefing)
        self.distances = Distances()

    def choose(self, view: ForagingView) -> int:
        view = view.checked(self.briefing.seats, self.seat)
        return nearest_item(self.distances.to_items(view), view.state, self.seat)
