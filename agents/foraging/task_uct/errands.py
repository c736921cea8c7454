"""Foraging as a choice of errands, in which every step costs one and the aim is to finish.

An errand is an item, and the axis to close first, which settles the side that it is lifted from.
"""

from typing import NamedTuple

from adhoclab.agents.foraging.distances import Table, one_of, ways_to
from adhoclab.agents.foraging.imagination import Imagined, play_step, return_to_present
from adhoclab.agents.foraging.task_uct.appraisal import ranked_item, sideways_first, work_left
from adhoclab.agents.search import Budget, Tree, search
from adhoclab.sim.arrays import Floats, Ints
from adhoclab.sim.chance import Stream
from adhoclab.sim.compiled import compiled, natural
from adhoclab.sim.foraging.rules import EAST, NORTH, SOUTH, WEST, Board, State, is_present

SHORTLIST = 5
ERRANDS = 2 * SHORTLIST  # action 2k + s takes the item of rank k, with s choosing the axis
_SIDEWAYS, _UPRIGHT = 1 << EAST | 1 << WEST, 1 << NORTH | 1 << SOUTH


class Errands(NamedTuple):
    world: Imagined
    horizon: int  # steps after which the rest is estimated
    shortlist: Ints  # [rank]: the items on offer in the present
    first_moves: Ints  # [errand]: how each of those errands starts
    steps: Ints  # [1]: imagined in all
    scratch: Floats  # [item]

    def begin(self, draw: int) -> None:
        return_to_present(self.world, draw)

    def advance(self, action: int) -> float:
        """Go for an item until it is gone. The reward is minus the steps that this takes."""
        world, started = self.world, self.world.elapsed[0]
        rank, flipped = action // 2, action % 2 == 1
        if started == 0:  # the same errand in every future
            item, sideways = int(self.shortlist[rank]), flipped
        else:
            item = ranked_item(world, rank, self.scratch)
            sideways = sideways_first(world, item) != flipped
        board, state, stream = world.board, world.state, world.referee.stream
        while world.elapsed[0] < self.horizon and is_present(state, item):
            move = approach(world.distances, board, state, world.seat, item, sideways, stream)
            if world.elapsed[0] == 0:
                self.first_moves[action] = move
            play_step(world, move)
        taken = world.elapsed[0] - started
        self.steps[0] += taken
        rest = work_left(world, self.scratch) if world.elapsed[0] == self.horizon else 0.0
        return float(-taken - rest)

    def is_over(self) -> bool:
        return bool(self.world.state.left[0] == 0 or self.world.elapsed[0] == self.horizon)

    def rollout_action(self) -> int:
        return 0

    def fingerprint(self) -> int:
        return 0


@compiled
def search_errands(errands: Errands, tree: Tree, budget: Budget) -> tuple[int, int]:
    return_to_present(errands.world, 0)
    for rank in range(SHORTLIST):
        errands.shortlist[rank] = ranked_item(errands.world, rank, errands.scratch)
    return search(errands, tree, budget)


@compiled
def approach(
    table: Table, board: Board, state: State, seat: int, item: int, sideways: bool, stream: Stream
) -> int:
    """An action that heads for an item, closing the given axis first where it can."""
    ways = ways_to(table, board, state, seat, item)
    nearer = ways & table.downhill[natural(item), natural(state.cells[seat])]
    return one_of(stream, nearer & (_SIDEWAYS if sideways else _UPRIGHT) or ways)
