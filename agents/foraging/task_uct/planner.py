"""`task-uct`: a learner that searches over which item to take next, to finish soonest."""

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.foraging.task_uct.errands import ERRANDS, SHORTLIST, Errands, approach, grow
from adhoclab.agents.foraging.walkers import Walker
from adhoclab.agents.options import SearchOptions
from adhoclab.agents.planners.uct import MAX_SAMPLES
from adhoclab.agents.search import Search
from adhoclab.agents.types.simulator import Imagination
from adhoclab.sim.arrays import Fields, ints
from adhoclab.sim.foraging.rules import ACTIONS, NO_ITEM
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.grid import EMPTY

HORIZON = 20  # steps
PLIES = 3  # errands
EXPLORATION = 3.0  # steps
LOYALTY = 1.0  # steps that another item must save, or noise would make it dither
_BY_RANK = -0.05 * (np.arange(ERRANDS) // 2)  # of errands that look equal, the rule of thumb's
_MAX_DRAWS = 100_000


class TaskUct(Walker):
    """Spends the `iterations` × `depth` steps of its budget on many short, paired futures."""

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        self.estimator = briefing.estimator
        steps = briefing.options.iterations * briefing.options.depth
        self.horizon = min(HORIZON, max(steps // ERRANDS, 1))
        self.draws = min(max(steps // (self.horizon * ERRANDS), 1), _MAX_DRAWS)
        options = SearchOptions(
            iterations=self.draws * ERRANDS, depth=self.horizon, discount=1, exploration=EXPLORATION
        )
        self.search = Search(options, ERRANDS, self.rng, paired=True, plies=PLIES)
        self.imagination = Imagination(briefing, briefing.models.guided, paired=True)
        self.blocked_at = 0  # steps from the target at which the present detour began
        self.statistics: Fields = {}

    def choose(self, view: ForagingView) -> int:
        if not view.state.left[0]:
            return NO_ITEM
        with self.briefing.effort.timed():
            samples = self.estimator.sample(min(self.draws, MAX_SAMPLES))
            simulator = self.imagination.of(view, samples)
            shortlist, first_moves = np.zeros(SHORTLIST, np.int32), np.zeros(ERRANDS, np.int32)
            future, scratch = simulator.future, np.zeros(len(view.weights))
            errands = Errands(future, self.horizon, shortlist, first_moves, ints([0]), scratch)
            self.search.run(errands, simulator.run(grow))
        self.table = future.scene.distances
        self.briefing.effort.simulated_steps += int(errands.steps[0])
        root = self.search.statistics()
        self.statistics = _by_first_move(root, errands)
        scores = root["values"] + _BY_RANK + LOYALTY * (shortlist.repeat(2) == self.target)
        rank, self.sideways = divmod(int(scores.argmax()), 2)
        return int(shortlist[rank])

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
