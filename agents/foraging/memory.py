"""Playing in fog: what a learner remembers, and what it supposes of the rest."""

import math
from dataclasses import replace

import numpy as np

from adhoclab.agents.basic import Wrapper
from adhoclab.sim.arrays import Bools, Fields, Ints
from adhoclab.sim.foraging.rules import MOVES, NO_ITEM, make_board, make_state
from adhoclab.sim.foraging.view import UNSEEN, ForagingView
from adhoclab.sim.policy import Transition


class Fogged(Wrapper[ForagingView]):
    """Shows a learner only completed views."""

    def start(self, view: ForagingView) -> None:
        self.memory, self.last = Memory(view, self.rng), view
        self.policy.start(self.memory.complete(view))

    def act(self, view: ForagingView) -> int:
        return self.policy.act(self._completed(view))

    def observe(self, transition: Transition[ForagingView]) -> None:
        before, after = self._completed(transition.before), self._completed(transition.after)
        self.policy.observe(replace(transition, before=before, after=after))

    def mind(self) -> Fields:
        return {"seen": self.memory.view.seen, "explored": self.memory.explored, **super().mind()}

    def passed_on(self, view: ForagingView) -> ForagingView:
        return self.memory.view

    def _completed(self, view: ForagingView) -> ForagingView:
        is_new, self.last = view is not self.last, view
        return self.memory.complete(view) if is_new else self.memory.view


class Memory:
    """Completes each partial view into a whole board, so every planner and estimator works on it.

    An item stays where it was seen until its cell is seen empty. Items not yet found are supposed
    to lie in unexplored cells, which draws the learner there. Agents stay where last seen.
    """

    def __init__(self, first: ForagingView, rng: np.random.Generator) -> None:
        self.rng = rng
        self.board = first.board
        cells, items = len(first.board.grid.x), len(first.weights)
        neighbours = first.board.grid.neighbours
        self.floor = np.zeros(cells, bool)
        self.floor[neighbours[neighbours != np.arange(cells)[:, None]]] = True
        self.explored = np.zeros(cells, bool)
        self.found = np.zeros(items, bool)
        self.present = np.zeros(items, bool)
        self.item_cells = np.zeros(items, np.int32)
        self.weights = rng.random(items)
        self.cells = first.state.cells
        self.facing = rng.integers(MOVES, size=len(self.cells), dtype=np.int32)
        self.view = first

    def complete(self, view: ForagingView) -> ForagingView:
        assert view.seen is not None
        self.explored = self.explored | view.seen
        self._update_items(view, view.seen)
        self._update_agents(view, view.seen)
        state = make_state(self.board, self.cells, self.facing, self.present)
        self.view = ForagingView.of(self.board, state._replace(lifted=view.state.lifted), view.seen)
        return self.view

    def _update_items(self, view: ForagingView, seen: Bools) -> None:
        in_sight, lifted = view.present, view.state.lifted[view.state.lifted != NO_ITEM]
        present = (self.present & ~seen[self.item_cells]) | in_sight
        present[lifted] = False
        self.found |= in_sight
        self.found[lifted] = True
        cells = np.where(in_sight, view.board.item_cells, self.item_cells)
        self.weights = np.where(in_sight, view.weights, self.weights)

        unexplored = self.floor & ~self.explored
        supposed = math.ceil(len(cells) * unexplored.sum() / max(self.floor.sum(), 1))
        unexplored[cells[present]] = False
        missing = max(supposed - (present & ~self.found).sum(), 0)
        homeless = np.flatnonzero(~self.found & ~present)[: min(missing, unexplored.sum())]
        cells[homeless] = self._somewhere(unexplored, len(homeless))
        present[homeless] = True

        is_moved = (cells != self.item_cells) | (self.weights != self.board.weights)
        if (is_moved | (present != self.present)).any():
            self.board = make_board(self.board.grid, cells, self.weights)  # routes are redone
        self.present, self.item_cells = present, cells

    def _update_agents(self, view: ForagingView, seen: Bools) -> None:
        in_sight = view.state.cells != UNSEEN
        vacant = self.floor & ~seen
        vacant[self.item_cells[self.present]] = False
        cells = np.where(in_sight, view.state.cells, self.cells)
        stays = ~in_sight & (cells >= 0) & vacant[cells]
        vacant[cells[stays]] = False
        displaced = ~in_sight & ~stays
        room = vacant if vacant.sum() >= displaced.sum() else ~seen
        cells[displaced] = self._somewhere(room, displaced.sum())
        facing = view.state.facing
        self.cells, self.facing = cells, np.where(facing == UNSEEN, self.facing, facing)

    def _somewhere(self, cells: Bools, count: int) -> Ints:
        return self.rng.choice(np.flatnonzero(cells), count, replace=False).astype(np.int32)
