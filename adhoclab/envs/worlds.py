"""The observation of each world."""

from typing import Any

import numpy as np

from adhoclab.envs.observations import Field, Layout, Observer
from adhoclab.envs.plain import PlainObserver
from adhoclab.sim.arrays import NOTHING, Floats, Ints, Observations, frozen, ints
from adhoclab.sim.compiled import steady
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.foraging import observation as foraging
from adhoclab.sim.foraging.routes import Router
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.lbf import observation as lbf
from adhoclab.sim.lbf.rules import ABSENT
from adhoclab.sim.lbf.setup import LIFTERS, TOP_LEVEL
from adhoclab.sim.lbf.view import LbfView
from adhoclab.sim.matrix.game import MatrixView
from adhoclab.sim.pursuit import observation as pursuit
from adhoclab.sim.pursuit.view import PursuitView


class ForagingObserver(Observer):
    def __init__(self, opening: ForagingView) -> None:
        super().__init__(opening)
        is_floor = np.frombuffer(Router.on(opening.board.grid).is_floor, bool)
        self.obstacles = ints(np.flatnonzero(~is_floor))

    def describe(self, model: Any) -> Layout:
        grid, seats, items = model.layout, len(model.setup.seats), len(model.setup.items)
        corner = grid.width - 1, grid.height - 1
        heaviest = model.setup.heaviest
        return Layout(
            positions=Field((seats, 2), NOTHING, corner),
            facing=Field((seats,), NOTHING, 3),
            actions=Field((seats,), NOTHING, 4),
            lifted=Field((seats,), NOTHING, items - 1),
            items=Field((items, 3), NOTHING, (*corner, heaviest)),
            obstacles=Field((len(self.obstacles), 2), NOTHING, corner),
            level=Field((), 0, 1),
        )

    def observe(self, view: ForagingView, actions: Ints, seats: Ints, told: Floats) -> Observations:
        board, state = view.board, view.state
        if view.seen is not None:  # a seated learner's view has guesses for what it cannot see
            agents = view.seen[state.cells] & (state.cells >= 0)
            state = state._replace(
                cells=frozen(np.where(agents, state.cells, NOTHING)),
                facing=frozen(np.where(agents, state.facing, NOTHING)),
                present=frozen(state.present * view.seen[board.item_cells]),
            )
        size = 5 * len(state.cells) + 3 * len(board.weights) + 2 * len(self.obstacles) + 1
        out = np.empty((len(seats), size), np.float32)
        steady(foraging.observe)(board, state, self.obstacles, actions, seats, told, out)
        return out

    def told(self, setup: Any, seat: int) -> float:
        return float(setup.seats[seat].parameters.level)

    def public(self, options: Any) -> float:
        if not hasattr(options, "policy"):
            raise BadInputError("a teammate observes its own level, so set informed = True")
        return float(getattr(options, "level", 1))

    def whole(self, model: Any) -> ForagingView:
        return ForagingView.of(model.board, model.state)


class PursuitObserver(Observer):
    def describe(self, model: Any) -> Layout:
        setup, size, seats = model.setup, np.array(model.setup.size), len(model.setup.seats)
        return Layout(
            offsets=Field((seats - 1, 2), -((size - 1) // 2), size // 2),
            actions=Field((seats,), NOTHING, 4),
            task=Field((), NOTHING, len(setup.tasks) - 1),
        )

    def observe(self, view: PursuitView, actions: Ints, seats: Ints, told: Floats) -> Observations:
        out = np.empty((len(seats), 3 * len(view.cells) - 1), np.float32)
        pursuit.observe(view.board.grid, view.cells, actions, seats, told, out)
        return out


class LbfObserver(Observer):
    """lbforaging's own observation."""

    def describe(self, model: Any) -> Layout:
        setup = model.setup
        top = max(TOP_LEVEL * LIFTERS, *(it.level for it in (*setup.seats, *setup.items)))
        most = setup.size[1] - 1, setup.size[0] - 1, top
        return Layout(
            foods=Field((len(setup.items), 3), ABSENT, most),
            players=Field((len(setup.seats), 3), ABSENT, most),
        )

    def observe(self, view: LbfView, actions: Ints, seats: Ints, told: Floats) -> Observations:
        foods = max(self.opening.food_count, len(view.foods))
        out = np.empty((len(seats), 3 * (foods + len(view.players))), np.float32)
        lbf.observe(view.players, view.foods, self.opening.sight, seats, out)
        return out

    def told(self, setup: Any, seat: int) -> float:
        return float(NOTHING)

    def whole(self, model: Any) -> LbfView:
        players, foods, field, _ = model.state
        return LbfView.of(players, foods, np.zeros(field.shape, bool), 0, 0, 0, len(foods))


class MatrixObserver(Observer):
    def describe(self, model: Any) -> Layout:
        setup, payoffs = model.setup, model.view.game.payoffs
        # A random game's payoffs lie in [-1, 1], and are drawn anew for each episode.
        bounds = min(payoffs.min(), -1), max(payoffs.max(), 1)
        return Layout(
            actions=Field((setup.memory,), NOTHING, len(setup.actions) - 1),
            replies=Field((setup.memory,), NOTHING, len(setup.replies) - 1),
            steps_left=Field((), 0, setup.max_steps),
            payoffs=Field(payoffs.shape, *bounds),
            task=Field((), NOTHING, len(payoffs) - 1),
        )

    def observe(self, view: MatrixView, actions: Ints, seats: Ints, told: Floats) -> Observations:
        unplayed = (NOTHING,) * (view.game.memory - len(view.actions))
        public = unplayed + view.actions, unplayed + view.replies, view.steps_left
        return np.array([_flat(*public, view.game.payoffs, task) for task in told])


def observer_of(view: Any) -> Observer:
    """The observer for an episode that opens with this view."""
    known: dict[type, type[Observer]] = {
        ForagingView: ForagingObserver,
        PursuitView: PursuitObserver,
        LbfView: LbfObserver,
        MatrixView: MatrixObserver,
    }
    return known.get(type(view), PlainObserver)(view)


def _flat(*fields: Any) -> Observations:
    return np.concatenate(fields, axis=None, dtype=np.float32)
