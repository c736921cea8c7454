"""`task-uct`: a learner that searches over which item to take next, to finish soonest."""

from itertools import product

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.foraging.task_uct.errands import ERRANDS, SHORTLIST, Errands, approach, grow
from adhoclab.agents.foraging.walkers import Walker
from adhoclab.agents.options import SearchOptions
from adhoclab.agents.planners.uct import MAX_SAMPLES
from adhoclab.agents.search import Search
from adhoclab.agents.types.simulator import Imagination
from adhoclab.sim.arrays import Fields, Floats, Ints
from adhoclab.sim.foraging.rules import ACTIONS, NO_ITEM
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.grid import EMPTY

LONGEST = 120  # steps in a future
MARGIN, SLACK = 1.2, 8  # by how much the horizon exceeds the steps that are expected to be left
MEMORY = 0.6  # the weight of earlier steps' searches
TRUST = 0.35  # in the rule of thumb's costs, beside the search
# Where it needs help, a few long futures say little: each turns on who happens to meet whom.
LONGEST_IF_AIDED, TRUST_IF_AIDED = 50, 2.0
LOYALTY = 0.03  # the share of the steps left that another item must save, or it would dither
_FORESEEABLE = 1.5 * LONGEST
_MAX_DRAWS = 100_000


class TaskUct(Walker):
    """Spends the `iterations` × `depth` steps of its budget on paired futures, played out."""

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.estimator, budget = briefing.estimator, briefing.options
        self.level = budget.level
        self.allowance = max(budget.iterations * budget.depth // ERRANDS, 1)  # steps for each
        most = self._draws(SLACK) * ERRANDS
        options = SearchOptions(iterations=1, depth=LONGEST, discount=1)
        options = options.model_copy(update={"iterations": most})
        self.search = Search(options, ERRANDS, self.rng, paired=True, plies=1)
        self.imagination = Imagination(briefing, briefing.models.guided, paired=True)
        self.steps_left = float(LONGEST)
        self.earlier: dict[tuple[int, int], float] = {}  # by item and axis: its last value
        self.blocked_at = 0  # steps from the target at which the present detour began
        self.statistics: Fields = {}

    def choose(self, view: ForagingView) -> int:
        if not view.state.left[0]:
            return NO_ITEM
        is_aided = (view.weights[view.present] > self.level).any()
        longest, trust = (LONGEST_IF_AIDED, TRUST_IF_AIDED) if is_aided else (LONGEST, TRUST)
        horizon = min(int(MARGIN * self.steps_left) + SLACK, longest, self.allowance)
        draws = self._draws(horizon)
        self.search.budget = self.search.budget._replace(iterations=draws * ERRANDS)
        with self.briefing.effort.timed():
            simulator = self.imagination.of(view, self.estimator.sample(min(draws, MAX_SAMPLES)))
            errands = Errands.of(simulator.future, horizon)
            self.search.run(errands, simulator.run(grow))
        self.table = errands.future.scene.distances
        self.briefing.effort.simulated_steps += int(errands.steps[0])
        root = self.search.statistics()
        self.statistics, self.steps_left = _by_first_move(root, errands), -root["values"].max()
        leaning = LOYALTY * min(self.steps_left, LONGEST) * (errands.shortlist == self.target)
        if not is_aided:  # the less of the episode a future covers, the more its value is noise
            trust *= max(self.steps_left / _FORESEEABLE, 1) ** 3
        leaning -= trust * errands.first_costs
        scores = self._pooled(root["values"], errands.shortlist) + leaning.repeat(2)
        rank, self.sideways = divmod(int(scores.argmax()), 2)
        return int(errands.shortlist[rank])

    def _draws(self, horizon: int) -> int:
        return min(max(self.allowance // horizon, 1), _MAX_DRAWS)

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
