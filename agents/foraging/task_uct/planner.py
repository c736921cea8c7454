"""`task-uct`: a learner that searches over which item to take next, to finish soonest."""

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.foraging.task_uct.errands import ERRANDS, SHORTLIST, Errands, approach, grow
from adhoclab.agents.foraging.walkers import Walker
from adhoclab.agents.options import SearchOptions
from adhoclab.agents.planners.uct import MAX_SAMPLES
from adhoclab.agents.search import Search
from adhoclab.agents.types.simulator import Imagination
from adhoclab.sim.arrays import Fields, Floats, ints
from adhoclab.sim.foraging.rules import ACTIONS, NO_ITEM
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.grid import EMPTY

LONGEST = 120  # steps in a future
MARGIN = 1.3  # how much longer the horizon is than the episode is expected to last
PLIES = 1  # errands
EXPLORATION = 3.0  # steps
LOYALTY = 1.0  # steps that another item must save, or noise would make it dither
TRUST = 0.2  # in the rule of thumb, beside the search
_MAX_DRAWS = 100_000


class TaskUct(Walker):
    """Spends the `iterations` × `depth` steps of its budget on paired futures."""

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.estimator = briefing.estimator
        self.allowance = max(briefing.options.iterations * briefing.options.depth // ERRANDS, 1)
        self.expected = float(LONGEST)
        options = SearchOptions(
            iterations=min(self.allowance // 10 + 1, _MAX_DRAWS) * ERRANDS,
            depth=LONGEST,
            discount=1,
            exploration=EXPLORATION,
        )
        self.search = Search(options, ERRANDS, self.rng, paired=True, plies=PLIES)
        self.imagination = Imagination(briefing, briefing.models.guided, paired=True)
        self.blocked_at = 0  # steps from the target at which the present detour began
        self.statistics: Fields = {}

    def choose(self, view: ForagingView) -> int:
        if not view.state.left[0]:
            return NO_ITEM
        horizon = min(int(MARGIN * self.expected) + 10, LONGEST, self.allowance)
        draws = min(self.allowance // max(horizon, 10) or 1, _MAX_DRAWS)
        self.search.budget = self.search.budget._replace(iterations=draws * ERRANDS)
        with self.briefing.effort.timed():
            samples = self.estimator.sample(min(draws, MAX_SAMPLES))
            simulator = self.imagination.of(view, samples)
            shortlist, first_moves = np.zeros(SHORTLIST, np.int32), np.zeros(ERRANDS, np.int32)
            future, costs = simulator.future, np.zeros(len(view.weights))
            errands = Errands(
                future, horizon, shortlist, np.zeros(SHORTLIST), first_moves, ints([0]), costs
            )
            self.search.run(errands, simulator.run(grow))
        self.table = future.scene.distances
        self.briefing.effort.simulated_steps += int(errands.steps[0])
        root = self.search.statistics()
        self.statistics = _by_first_move(root, errands)
        self.expected = -root["values"].max()
        scores = self.scores(root["values"], errands)
        rank, self.sideways = divmod(int(scores.argmax()), 2)
        return int(shortlist[rank])

    def scores(self, values: Floats, errands: Errands) -> Floats:
        leaning = LOYALTY * (errands.shortlist == self.target) - TRUST * errands.first_costs
        return values + np.repeat(leaning, 2)  # type: ignore[no-any-return]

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
