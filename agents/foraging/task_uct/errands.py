"""Foraging as a choice of errands, in which every step costs one and the aim is to finish.

An errand is an item, and the axis to close first, which settles the side that it is lifted from.
"""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.foraging.distances import DistanceTable, mask_to, one_of
from adhoclab.agents.foraging.scene import ForagingScene
from adhoclab.agents.foraging.task_uct.appraisal import cost_items, ranked_item, sideways_cost
from adhoclab.agents.foraging.walking import retarget_as
from adhoclab.agents.search import advance, begin, is_over
from adhoclab.agents.types.futures import Future
from adhoclab.sim.arrays import Floats, Ints, ints
from adhoclab.sim.compiled import compiled, inlined, natural
from adhoclab.sim.foraging.rules import (
    EAST,
    LOAD,
    MOVES,
    NO_ITEM,
    NORTH,
    SOUTH,
    WEST,
    Board,
    State,
    is_present,
)
from adhoclab.sim.grid import EMPTY, beside
from adhoclab.sim.rng import Stream

SHORTLIST = 5
ERRANDS = 2 * SHORTLIST  # action 2k + s takes the item of rank k, with s choosing the axis
_SHORTLIST_DRAWS = 8
_SIDEWAYS, _UPRIGHT = 1 << EAST | 1 << WEST, 1 << NORTH | 1 << SOUTH


class Errands(NamedTuple):
    future: Future[ForagingScene]
    horizon: int  # steps after which the rest is estimated
    shortlist: Ints  # [rank]: the items on offer in the present
    first_costs: Floats  # [errand]: by the rule of thumb
    first_moves: Ints  # [errand]: how each starts
    steps: Ints  # [1]: imagined in all
    costs: Floats  # [item]: scratch

    @classmethod
    def of(cls, future: Future[ForagingScene], horizon: int) -> "Errands":
        shortlist, first_moves = np.zeros(SHORTLIST, np.int32), np.zeros(ERRANDS, np.int32)
        first_costs, costs = np.zeros(ERRANDS), np.zeros(len(future.scene.board.weights))
        return cls(future, horizon, shortlist, first_costs, first_moves, ints([0]), costs)

    def begin(self, draw: int) -> None:
        begin(self.future, draw)

    def advance(self, action: int) -> float:
        """Go for an item until it is gone, or has been tried. The reward is minus the steps."""
        future, scene, seat = self.future, self.future.scene, self.future.seat
        board, state, stream = scene.board, scene.state, scene.stream
        started, move = future.elapsed[0], NORTH
        rank, flipped = action // 2, action % 2 == 1
        if started == 0:  # the same errand in every future
            item, sideways = int(self.shortlist[rank]), flipped
        else:
            for place in range(state.left[0]):
                self.costs[state.items[place]] = 0
            _appraise(future, self.costs)
            item = ranked_item(scene, self.costs, rank)
            sideways = (sideways_cost(scene, seat, item) < 0) != flipped
        while future.elapsed[0] < self.horizon and is_present(state, item) and move != LOAD:
            move = approach(scene.distances, board, state, seat, item, sideways, stream)
            if future.elapsed[0] == 0:
                self.first_moves[action] = move
            advance(future, move)
        taken = future.elapsed[0] - started
        self.steps[0] += taken
        if future.elapsed[0] < self.horizon:
            return float(-taken)
        pace = self.horizon / (scene.present.left[0] - state.left[0] + 1)
        return float(-taken - pace * state.left[0])

    def is_over(self) -> bool:
        return bool(is_over(self.future) or self.future.elapsed[0] == self.horizon)


@inlined
def _appraise(future: Future[ForagingScene], costs: Floats) -> None:
    """Those who are about to choose do so first, since the learner can foresee it."""
    scene = future.scene
    for seat in range(len(scene.team)):
        me = scene.team[seat]
        if seat != future.seat and me.honest and me.target != NO_ITEM:
            retarget_as(
                future.types, me.kind, None, scene.board, scene.state, seat, me, scene.levels
            )
    cost_items(scene, future.seat, costs)


@compiled
def draw_up_shortlist(errands: Errands) -> None:
    """The items of least cost, on average over the first few guesses."""
    future = errands.future
    for draw in range(_SHORTLIST_DRAWS):
        begin(future, draw)
        cost_items(future.scene, future.seat, errands.costs)
    for rank in range(SHORTLIST):
        item = errands.shortlist[rank] = ranked_item(future.scene, errands.costs, min(rank, 1))
        cost = errands.costs[item] / _SHORTLIST_DRAWS
        extra = sideways_cost(future.scene, future.seat, item)
        errands.first_costs[2 * rank] = cost + max(-extra, 0.0)
        errands.first_costs[2 * rank + 1] = cost + max(extra, 0.0)


@compiled
def approach(
    table: DistanceTable,
    board: Board,
    state: State,
    seat: int,
    item: int,
    sideways: bool,
    stream: Stream,
) -> int:
    """An action that heads for an item, closing the given axis first where it can."""
    cell, item = natural(state.cells[seat]), natural(item)
    mask = mask_to(table, board, state, seat, item)
    nearer = mask & table.downhill[item, cell]
    move = one_of(stream, nearer & (_SIDEWAYS if sideways else _UPRIGHT) or mask)
    ahead, other = beside(board.grid, cell, move), nearer & ~(1 << move)
    if other and table.steps[item, ahead] == 2:  # where someone who waits at the item may block it
        for onward in range(MOVES):
            is_free = state.occupant[beside(board.grid, ahead, onward)] == EMPTY
            if is_free and table.downhill[item, ahead] >> onward & 1:
                return move
        return one_of(stream, other)
    return move
