"""The observation of each world."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from adhoclab.envs.observations import NOTHING, Field, Observer, Rows
from adhoclab.sim.arrays import Ints
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.frame import Role
from adhoclab.sim.lbf.observation import observations
from adhoclab.sim.lbf.rules import ABSENT
from adhoclab.sim.lbf.setup import LIFTERS, TOP_LEVEL
from adhoclab.sim.matrix.game import MatrixView
from adhoclab.sim.pursuit.view import PursuitView


class ForagingObserver(Observer):
    def describe(self, model: Any) -> dict[str, Field]:
        setup, grid = model.setup, model.layout
        seats, corner = len(setup.seats), (grid.width - 1, grid.height - 1)
        # The extra row is where an unseen cell, -1, points.
        self.points = np.full((len(grid.x) + 1, 2), NOTHING, np.float32)
        self.points[:-1, 0], self.points[:-1, 1] = grid.x, grid.y
        self.obstacles = np.array(setup.obstacles, np.float32)
        self.levels = np.array([seat.parameters.level for seat in setup.seats], np.float32)
        self._items_of: tuple[object, int] = (None, 0)
        return {
            "positions": Field((seats, 2), NOTHING, corner, Rows.SEATS),
            "facing": Field((seats,), NOTHING, 3, Rows.SEATS),
            "actions": Field((seats,), NOTHING, 4, Rows.SEATS),
            "lifted": Field((seats,), NOTHING, len(setup.items) - 1, Rows.SEATS),
            "items": Field((len(setup.items), 3), NOTHING, (*corner, 1)),
            "obstacles": Field((len(setup.obstacles), 2), NOTHING, corner),
            "level": Field((seats,), 0, 1, Rows.PRIVATE),
        }

    def encode(self, view: ForagingView, actions: Ints) -> Sequence[ArrayLike]:
        board, state = view.board, view.state
        if board is not self._items_of[0] or state.left.item() != self._items_of[1]:
            self._items_of = board, state.left.item()
            self.items = np.column_stack((self.points[board.item_cells], board.weights))
            self.items[~view.present] = NOTHING
        positions = self.points.take(state.cells, axis=0)
        fixed = self.obstacles, self.levels
        return positions, state.facing, actions, state.lifted, self.items, *fixed


class PursuitObserver(Observer):
    def describe(self, model: Any) -> dict[str, Field]:
        setup, size = model.setup, np.array(model.setup.size)
        seats = len(setup.seats)
        self.tasks = _told_to_teammates(setup)
        return {
            "offsets": Field((seats - 1, 2), -((size - 1) // 2), size // 2, Rows.SEATS),
            "actions": Field((seats,), NOTHING, 4, Rows.SEATS),
            "task": Field((seats,), NOTHING, len(setup.tasks) - 1, Rows.PRIVATE),
        }

    def encode(self, view: PursuitView, actions: Ints) -> Sequence[ArrayLike]:
        return view.offsets, actions, self.tasks


class LbfObserver(Observer):
    """lbforaging's own observation."""

    def describe(self, model: Any) -> dict[str, Field]:
        setup, self.state = model.setup, model.state
        seats, self.foods, self.sight = len(setup.seats), len(setup.items), setup.sight
        top = max(TOP_LEVEL * LIFTERS, *(it.level for it in (*setup.seats, *setup.items)))
        most = setup.size[1] - 1, setup.size[0] - 1, top
        return {
            "foods": Field((seats, self.foods, 3), ABSENT, most, Rows.PRIVATE),
            "players": Field((seats, seats, 3), ABSENT, most, Rows.PRIVATE),
        }

    def encode(self, view: Any, actions: Ints) -> Sequence[ArrayLike]:
        return np.split(observations(self.state, self.sight), [3 * self.foods], axis=1)


class MatrixObserver(Observer):
    def describe(self, model: Any) -> dict[str, Field]:
        setup, payoffs = model.setup, model.view.game.payoffs
        self.tasks = _told_to_teammates(setup)
        # A random game's payoffs lie in [-1, 1], and are drawn anew for each episode.
        bounds = min(payoffs.min(), -1), max(payoffs.max(), 1)
        return {
            "actions": Field((setup.memory,), NOTHING, len(setup.actions) - 1),
            "replies": Field((setup.memory,), NOTHING, len(setup.replies) - 1),
            "steps_left": Field((), 0, setup.max_steps),
            "payoffs": Field(payoffs.shape, *bounds),
            "task": Field((len(setup.seats),), NOTHING, len(payoffs) - 1, Rows.PRIVATE),
        }

    def encode(self, view: MatrixView, actions: Ints) -> Sequence[ArrayLike]:
        unplayed = (NOTHING,) * (view.game.memory - len(view.actions))
        windows = unplayed + view.actions, unplayed + view.replies
        return *windows, view.steps_left, view.game.payoffs, self.tasks


class PlainObserver(Observer):
    """Every field of the state. Each must keep its shape."""

    def describe(self, model: Any) -> dict[str, Field]:
        setup, seats = model.setup, len(model.setup.seats)
        self.tasks, most = _told_to_teammates(setup), float(np.finfo(np.float32).max)
        self.shapes = [np.shape(value) for value in model.state]
        fields = {
            name: Field(shape, -most, most, Rows.SEATS if name == "positions" else Rows.THINGS)
            for name, shape in zip(model.state._fields, self.shapes, strict=True)
        }
        return fields | {
            "last_actions": Field((seats,), NOTHING, len(setup.action_names) - 1, Rows.SEATS),
            "true_task": Field((seats,), NOTHING, len(setup.task_names) - 1, Rows.PRIVATE),
        }

    def encode(self, view: Any, actions: Ints) -> Sequence[ArrayLike]:
        if (shapes := [np.shape(value) for value in view]) != self.shapes:
            raise ValueError(
                f"a state's fields must keep their shapes, {self.shapes}, not {shapes}"
            )
        return *view, actions, self.tasks


def _told_to_teammates(setup: Any) -> ArrayLike:
    """The true task, which a teammate knows and a learner does not."""
    return np.array([setup.task if seat.role == Role.TEAMMATE else NOTHING for seat in setup.seats])
