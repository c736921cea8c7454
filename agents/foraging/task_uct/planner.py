"""`task-uct`: a learner that searches over which item to take next, to finish soonest."""

from itertools import product

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.foraging.task_uct.errands import (
    ERRANDS,
    SHORTLIST,
    Errands,
    approach,
    draw_up_shortlist,
)
from adhoclab.agents.foraging.walkers import Walker
from adhoclab.agents.options import SearchOptions
from adhoclab.agents.planners.uct import MAX_SAMPLES
from adhoclab.agents.search import Search
from adhoclab.agents.types.simulator import Imagination
from adhoclab.sim.arrays import Fields, Floats, Ints
from adhoclab.sim.foraging.rules import ACTIONS, NO_ITEM
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.grid import EMPTY

LONGEST = 50  # steps in a future
MARGIN, SLACK = 1.2, 8  # by how much the horizon exceeds the steps that are expected to be left
MEMORY = 0.6  # the weight of earlier steps' searches
NOISE = 0.4  # a future's variance for each step that is left, as a share of the rule of thumb's
LOYALTY = 2.0  # taken off the present target's cost, or it would dither
_MAX_DRAWS = 100_000


class TaskUct(Walker):
    """Spends the `iterations` × `depth` steps of its budget on paired futures."""

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.estimator, budget = briefing.estimator, briefing.options
        self.allowance = max(budget.iterations * budget.depth // ERRANDS, 1)  # steps for each
        options = SearchOptions(iterations=ERRANDS, depth=LONGEST, discount=1)  # a node for each
        self.search = Search(options, ERRANDS, self.rng, paired=True, plies=1)
        self.imagination = Imagination(briefing, briefing.models.guided, paired=True)
        self.steps_left = float(LONGEST)
        self.earlier: dict[tuple[int, int], float] = {}  # by item and axis: its last value
        self.blocked_at = 0  # steps from the target at which the present detour began
        self.statistics: Fields = {}

    def choose(self, view: ForagingView) -> int:
        if not view.state.left[0]:
            return NO_ITEM
        horizon = min(int(MARGIN * self.steps_left) + SLACK, LONGEST, self.allowance)
        draws = min(self.allowance // horizon, _MAX_DRAWS)
        self.search.budget = self.search.budget._replace(iterations=draws * ERRANDS)
        with self.briefing.effort.timed():
            simulator = self.imagination.of(view, self.estimator.sample(min(draws, MAX_SAMPLES)))
            errands = Errands.of(simulator.future, horizon)
            draw_up_shortlist(errands)
            self.search.run(errands)
        self.table = errands.future.scene.distances
        self.briefing.effort.simulated_steps += int(errands.steps[0])
        root = self.search.statistics()
        self.statistics, self.steps_left = _by_first_move(root, errands), -root["values"].max()
        costs = errands.first_costs - LOYALTY * (errands.shortlist == self.target).repeat(2)
        # Shrinkage: the noisier the mean of the futures, the more the rule of thumb counts.
        trust = NOISE * self.steps_left / draws
        scores = self._pooled(root["values"], errands.shortlist) - trust * costs
        rank, self.sideways = divmod(int(scores.argmax()), 2)
        return int(errands.shortlist[rank])

    def _pooled(self, values: Floats, shortlist: Ints) -> Floats:
        """A moving average over the steps of one walk, of how each errand compares to the rest."""
        errands = list(product(shortlist.tolist(), range(2)))
        drift = np.array([self.earlier.get(it, np.nan) for it in errands]) - values
        if self.target != NO_ITEM and (is_known := ~np.isnan(drift)).any():
            values = values + MEMORY * np.where(is_known, drift - drift[is_known].mean(), 0)
        self.earlier = dict(zip(errands, values.tolist(), strict=True))
        return values

    def walk(self, view: ForagingView, goal: int) -> int | None:
        """Walk as it imagined, but take an A* route round whoever is in the way."""
        board, state, item = view.board, view.state, self.target
        table, cell = self.table, state.cells[self.seat]
        stream, steps = self.imagination.stream, int(table.steps[item, cell])
        move = approach(table, board, state, self.seat, item, bool(self.sideways), stream)
        ahead = board.grid.neighbours[cell, move]
        clear = state.occupant[ahead] == EMPTY and table.steps[item, ahead] < steps
        on_detour = bool(self.route) and self.route[-1] == goal and steps >= self.blocked_at
        if clear and not on_detour:
            self.route = []
            return move
        if not on_detour:
            self.blocked_at = steps
        return super().walk(view, goal)

    def mind(self) -> Fields:
        return {**super().mind(), **self.statistics}


def _by_first_move(root: Fields, errands: Errands) -> Fields:
    """The root's statistics for each action, from the errands that start with it."""
    visits = np.bincount(errands.first_moves, root["visits"], ACTIONS).astype(np.int32)
    values = np.full(ACTIONS, root["values"].min())
    np.maximum.at(values, errands.first_moves, root["values"])
    steps = -root["values"].reshape(SHORTLIST, 2).max(axis=1).astype(np.float16)
    return {"visits": visits, "values": values, "errands": errands.shortlist, "steps_left": steps}
