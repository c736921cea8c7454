"""Foraging as a choice of errands, in which every step costs one and the aim is to finish.

An errand is an item, and the axis to close first, which settles the side that it is lifted from.
"""

from typing import NamedTuple

from adhoclab.agents.foraging.distances import DistanceTable, mask_to, one_of
from adhoclab.agents.foraging.task_uct.appraisal import ranked_item, sideways_first, work_left
from adhoclab.agents.search import Budget, Tree, advance, begin, is_over, search
from adhoclab.agents.types.futures import Future
from adhoclab.sim.arrays import Floats, Ints
from adhoclab.sim.compiled import compiled, natural
from adhoclab.sim.foraging.rules import EAST, NORTH, SOUTH, WEST, Board, State, is_present
from adhoclab.sim.rng import Stream

SHORTLIST = 5
ERRANDS = 2 * SHORTLIST  # action 2k + s takes the item of rank k, with s choosing the axis
_SIDEWAYS, _UPRIGHT = 1 << EAST | 1 << WEST, 1 << NORTH | 1 << SOUTH


class Errands(NamedTuple):
    future: Future
    horizon: int  # steps after which the rest is estimated
    shortlist: Ints  # [rank]: the items on offer in the present
    first_moves: Ints  # [errand]: how each of those errands starts
    steps: Ints  # [1]: imagined in all
    scratch: Floats  # [item]

    def begin(self, draw: int) -> None:
        begin(self.future, draw)

    def advance(self, action: int) -> float:
        """Go for an item until it is gone. The reward is minus the steps that this takes."""
        future, scene, seat = self.future, self.future.scene, self.future.seat
        started = future.elapsed[0]
        rank, flipped = action // 2, action % 2 == 1
        if started == 0:  # the same errand in every future
            item, sideways = int(self.shortlist[rank]), flipped
        else:
            item = ranked_item(scene, seat, rank, self.scratch)
            sideways = sideways_first(scene, seat, item) != flipped
        board, state, stream = scene.board, scene.state, scene.stream
        while future.elapsed[0] < self.horizon and is_present(state, item):
            move = approach(scene.distances, board, state, seat, item, sideways, stream)
            if future.elapsed[0] == 0:
                self.first_moves[action] = move
            advance(future, move)
        taken = future.elapsed[0] - started
        self.steps[0] += taken
        rest = work_left(scene, seat, self.scratch) if future.elapsed[0] == self.horizon else 0.0
        return float(-taken - rest)

    def is_over(self) -> bool:
        return bool(is_over(self.future) or self.future.elapsed[0] == self.horizon)


@compiled
def grow(errands: Errands, tree: Tree, budget: Budget) -> tuple[int, int]:
    future = errands.future
    begin(future, 0)
    for rank in range(SHORTLIST):
        errands.shortlist[rank] = ranked_item(future.scene, future.seat, rank, errands.scratch)
    return search(errands, tree, budget)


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
    mask = mask_to(table, board, state, seat, item)
    nearer = mask & table.downhill[natural(item), natural(state.cells[seat])]
    return one_of(stream, nearer & (_SIDEWAYS if sideways else _UPRIGHT) or mask)
