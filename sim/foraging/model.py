"""Foraging as a Mesa model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from adhoclab.sim.arrays import Fields, Ints, frozen, ints
from adhoclab.sim.foraging import rules
from adhoclab.sim.foraging.setup import ForagingSetup
from adhoclab.sim.foraging.view import UNSEEN, ForagingView
from adhoclab.sim.frame import Role
from adhoclab.sim.grid import Grid, make_grid
from adhoclab.sim.policy import Policy, Transition
from adhoclab.sim.space import GridEpisode, Piece


class Obstacle(Piece):
    pass


class Food(Piece):
    def __init__(self, model: "ForagingModel", weight: float) -> None:
        super().__init__(model)
        self.weight = weight


def opening(setup: ForagingSetup) -> ForagingView:
    """The arrays of the opening position."""
    grid = make_grid(setup.size, rules.OFFSETS, obstacles=setup.obstacles)
    weights = np.array([item.weight for item in setup.items], float)
    board = rules.make_board(grid, grid.cells(item.position for item in setup.items), weights)
    cells = grid.cells(seat.position for seat in setup.seats)
    facing = ints([seat.facing for seat in setup.seats])
    state = rules.make_state(board, cells, facing, np.ones(len(weights), bool))
    return ForagingView.of(board, state)


class ForagingModel(GridEpisode[ForagingView]):
    setup: ForagingSetup

    def __init__(
        self, setup: ForagingSetup, policies: Sequence[Policy[ForagingView]], seed: int
    ) -> None:
        start = opening(setup)
        self.board, self.state = start.board, start.state.copy()
        learners = setup.seats_of(Role.LEARNER)
        self._in_fog = [seat for seat in learners if min(setup.seats[seat].parameters[1:]) < 1]
        super().__init__(setup, policies, seed)
        strengths = [seat.parameters.level * (seat.role != Role.ADVERSARY) for seat in setup.seats]
        self.referee = rules.make_referee(self.board, np.array(strengths, float), self.stream)
        self.obstacles = [Obstacle(self) for _ in setup.obstacles]
        self.food = {number: Food(self, item.weight) for number, item in enumerate(setup.items)}

    @property
    def layout(self) -> Grid:
        return self.board.grid

    def pieces(self) -> Iterator[tuple[Any, int]]:
        yield from zip(self.players, self.state.cells, strict=True)
        yield from zip(self.obstacles, self.layout.cells(self.setup.obstacles), strict=True)
        yield from ((food, self.board.item_cells[item]) for item, food in self.food.items())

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
        return replace(transition, actions=frozen(np.where(watched, transition.actions, UNSEEN)))

    def apply(self, actions: Ints) -> float:
        collected = rules.step(self.board, self.state, self.referee, actions)
        if collected:
            for item in self.state.items[self.state.left[0] :][:collected].tolist():
                self.food.pop(item).remove()
        self.follow(self.state.cells)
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
        }
