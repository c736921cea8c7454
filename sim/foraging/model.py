"""Foraging as a Mesa model."""

import math
from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from adhoclab.sim.arrays import Fields, Floats, Ints, frozen
from adhoclab.sim.foraging import rules
from adhoclab.sim.foraging.setup import Forager, ForagingSetup, Parameters
from adhoclab.sim.foraging.view import UNSEEN, ForagingView, opening_view
from adhoclab.sim.frame import Role
from adhoclab.sim.grid import AGENT, AWAY, EMPTY, Grid, Point
from adhoclab.sim.player import fixed
from adhoclab.sim.policy import NO_ACTION, Policy, Transition
from adhoclab.sim.space import Collectable, GridEpisode, GridPlayer


class ForagingPlayer(GridPlayer):
    model: "ForagingModel"

    @property
    def facing(self) -> int:
        """The number of a move."""
        return self.model.state.facing.item(self.seat)

    @facing.setter
    def facing(self, move: int) -> None:
        if move not in range(rules.MOVES):
            raise ValueError(f"a facing is a move from 0 to {rules.MOVES - 1}, not {move!r}")
        with self.model.editing():
            self.model.state.facing[self.seat] = move

    @fixed
    def parameters(self) -> Parameters:
        seat: Forager = self.model.setup.seats[self.seat]
        return seat.parameters

    @fixed
    def level(self) -> Any:
        return self.parameters.level

    @fixed
    def radius(self) -> Any:
        return self.parameters.radius

    @fixed
    def angle(self) -> Any:
        return self.parameters.angle


class Food(Collectable):
    model: "ForagingModel"

    @property
    def weight(self) -> float:
        return self.model.board.weights.item(self._item)

    @weight.setter
    def weight(self, weight: float) -> None:
        if self.pos is None:
            raise ValueError(f"item {self._item} has left the board")
        if not (isinstance(weight, Real) and 0 <= weight < math.inf):
            raise ValueError(f"a weight is a finite number from 0, not {weight!r}")
        with self.model.editing():
            weights = self.model.board.weights.copy()
            weights[self._item] = weight
            self.model.set_items(self.model.board.item_cells, weights)


class ForagingModel(GridEpisode[ForagingView]):
    setup: ForagingSetup
    player_class = ForagingPlayer
    capacity = 1
    idle_action = rules.LOAD

    def __init__(
        self, setup: ForagingSetup, policies: Sequence[Policy[ForagingView]], seed: int
    ) -> None:
        start = opening_view(setup)
        self.board, self.state = start.board, start.state.copy()
        self._items: Fields = {}
        learners = setup.seats_of(Role.LEARNER)
        self._in_fog = [seat for seat in learners if min(setup.seats[seat].parameters[1:]) < 1]
        super().__init__(setup, policies, seed)
        strengths = np.array([seat.strength for seat in setup.seats], float)
        self.hidden = rules.make_hidden(self.board, strengths, self.stream)

    def populate(self) -> None:
        self.food = {item: Food(self, item) for item in range(len(self.setup.items))}

    @property
    def layout(self) -> Grid:
        return self.board.grid

    @property
    def size(self) -> Point:
        return self.setup.size

    @property
    def obstacles(self) -> Sequence[Point]:
        return self.setup.obstacles

    def locate(self, piece: ForagingPlayer | Food) -> Point:
        if isinstance(piece, Food):
            return self.layout.point(self.board.item_cells[piece.item])
        return self.layout.point(self.state.cells[piece.seat])

    def place(self, piece: ForagingPlayer | Food, point: Point) -> None:
        old, new = self.layout.cells([self.locate(piece), point])
        self.state.occupant[[old, new]] = EMPTY, self.state.occupant[old]
        if isinstance(piece, Food):
            cells = self.board.item_cells.copy()
            cells[piece.item] = new
            self.set_items(cells, self.board.weights)
        else:
            self.state.cells[piece.seat] = new

    def set_items(self, cells: Ints, weights: Floats) -> None:
        """The set-up has them as they were, so frames hold them from now on."""
        self.board = rules.make_board(self.layout, cells, weights)
        self._items = {"item_positions": self.layout.points(cells), "weights": self.board.weights}

    def admit(self, seat: int, who: Any) -> None:
        state, roles = self.state, (self.setup.seats[seat].role, who.role)
        if Role.LEARNER in roles:
            raise RuntimeError("a learner cannot be removed: set its policy instead")
        if roles[0] == Role.ABSENT:
            if not self.is_vacant(who.position) or who.facing not in range(rules.MOVES):
                raise ValueError(f"nobody can arrive at {who.position}, facing {who.facing}")
            (cell,) = self.layout.cells([who.position])
            state.cells[seat], state.facing[seat], state.occupant[cell] = cell, who.facing, AGENT
        elif roles[1] == Role.ABSENT:
            state.occupant[state.cells[seat]], state.cells[seat] = EMPTY, AWAY
        self.hidden.strengths[seat] = who.strength

    def is_vacant(self, point: Point) -> bool:
        (x, y), (width, height) = point, self.size
        is_floor = 0 <= x < width and 0 <= y < height and point not in self.obstacles
        return is_floor and self.state.occupant.item(y * width + x) == EMPTY

    def deregister_agent(self, agent: Any) -> None:
        if isinstance(agent, Food) and rules.is_present(self.state, agent.item):  # so not collected
            with self.editing():
                rules.remove(self.board, self.state, agent.item)
                super().deregister_agent(self.food.pop(agent.item))
        else:
            super().deregister_agent(agent)

    def look(self) -> list[ForagingView]:
        whole = ForagingView.of(self.board, self.state)
        views = [whole] * len(self.players)
        for seat in self._in_fog:
            views[seat] = whole.through_cone(seat, self.setup.seats[seat].parameters)
        return views

    def witness(self, seat: int, transition: Transition[ForagingView]) -> Transition[ForagingView]:
        if seat not in self._in_fog:
            return transition
        watched = (transition.before.state.cells != UNSEEN) & (
            transition.after.state.cells != UNSEEN
        )
        return replace(transition, actions=frozen(np.where(watched, transition.actions, NO_ACTION)))

    def apply(self, actions: Ints) -> float:
        collected = rules.step(self.board, self.state, self.hidden, actions)
        if collected:
            for item in self.state.items[self.state.left[0] :][:collected].tolist():
                self.food.pop(item).remove()
        return collected

    def is_finished(self) -> bool:
        return not self.state.left[0]

    def snapshot(self) -> Fields:
        view = ForagingView.of(self.board, self.state)
        return {
            "positions": view.positions,
            "facing": view.state.facing,
            "present": view.present,
            "lifted": view.state.lifted,
            **self._items,
        }
