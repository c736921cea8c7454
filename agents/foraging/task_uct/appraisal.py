"""`task-uct`'s rules of thumb: which item is worth taking, and how much work is left.

The constants are in steps, and were tuned on seeds 1000 to 1059.
"""

import math

from adhoclab.agents.foraging.distances import UNREACHABLE
from adhoclab.agents.foraging.scene import ForagingScene
from adhoclab.sim.arrays import Floats
from adhoclab.sim.compiled import inlined, natural
from adhoclab.sim.foraging.rules import EAST, NO_ITEM, NORTH, SOUTH, WEST, is_present
from adhoclab.sim.grid import beside, manhattan

CLAIMED, CLAIM_FADES = 4.0, 0.3  # the cost of taking a teammate's item, less as it is further off
RESCUE = 3.0  # the gain from freeing a teammate that is stuck
OUTSKIRTS = 0.1  # the gain for each cell from the centre, since stragglers there cost the most
ONWARD = 0.7  # how much the walk to the next item counts in choosing a side

PER_ITEM, PER_CELL = 1.0, 0.35  # the work in an item, and in each cell of the tree that joins them
HEAD_START, TRIP = 2.0, 18.0  # the work saved by a teammate at the end of a trip of usual length
MAX_JOINED = 150  # joining is quadratic, so beyond this many items they are only counted
_USUAL_GAP = 3.0


@inlined
def ranked_item(scene: ForagingScene, me: int, rank: int, costs: Floats) -> int:
    """The item of a given rank, from 0, by what it costs the team for the learner to take it."""
    _cost_items(scene, me, costs)
    items, left = scene.state.items, scene.state.left[0]
    best = NO_ITEM
    for _ in range(min(rank + 1, left)):
        best = natural(items[0])
        for place in range(left):
            item = natural(items[place])
            best = item if costs[item] < costs[best] else best
        costs[best] = math.inf
    return best


@inlined
def _cost_items(scene: ForagingScene, me: int, costs: Floats) -> None:
    board, state, grid, steps = scene.board, scene.state, scene.board.grid, scene.distances.steps
    here = natural(state.cells[me])
    for place in range(state.left[0]):
        item = natural(state.items[place])
        cell = natural(board.item_cells[item])
        x, y = grid.x[cell], grid.y[cell]
        must_turn = (abs(x - grid.x[here]) == 1) & (abs(y - grid.y[here]) == 1)
        off_centre = abs(x - (grid.width - 1) / 2) + abs(y - (grid.height - 1) / 2)
        costs[item] = steps[item, here] + must_turn - OUTSKIRTS * off_centre
    for seat in range(len(scene.team)):
        item = _claim(scene, me, seat)
        if item != NO_ITEM:
            lag = float(steps[item, state.cells[seat]]) - float(steps[item, here])
            if scene.team[seat].level >= board.weights[item]:
                costs[item] += max(0.0, CLAIMED - CLAIM_FADES * lag)
            elif lag <= 0:
                costs[item] -= RESCUE


@inlined
def sideways_first(scene: ForagingScene, me: int, item: int) -> bool:
    """Whether to close the east-west gap first: to arrive facing the item, and near the next."""
    state, grid, steps = scene.state, scene.board.grid, scene.distances.steps
    here, goal = natural(state.cells[me]), natural(scene.board.item_cells[item])
    dx, dy = grid.x[goal] - grid.x[here], grid.y[goal] - grid.y[here]
    if dx == 0 or dy == 0:
        return bool(dx == 0)
    after_sideways = beside(grid, goal, NORTH if dy > 0 else SOUTH)
    after_upright = beside(grid, goal, WEST if dx > 0 else EAST)
    onward_sideways = onward_upright = int(UNREACHABLE)
    for place in range(state.left[0]):
        other = natural(state.items[place])
        if other != item:
            onward_sideways = min(onward_sideways, steps[other, after_sideways])
            onward_upright = min(onward_upright, steps[other, after_upright])
    extra_turns = int(abs(dy) == 1) - int(abs(dx) == 1)
    return ONWARD * (onward_sideways - onward_upright) + extra_turns < 0


@inlined
def work_left(scene: ForagingScene, me: int, scratch: Floats) -> float:
    """An estimate of the steps that the team needs to finish."""
    left = scene.state.left[0]
    span = _span(scene, me, scratch) if scene.present.left[0] <= MAX_JOINED else _USUAL_GAP * left
    return float(PER_ITEM * left + PER_CELL * span - HEAD_START * _progress(scene, me, scratch))


@inlined
def _span(scene: ForagingScene, me: int, gaps: Floats) -> float:
    """The length of the shortest tree that joins the learner and the items (Prim's algorithm)."""
    board, items, left = scene.board, scene.state.items, scene.state.left[0]
    joined, span = natural(scene.state.cells[me]), 0.0
    for place in range(left):
        gaps[place] = math.inf
    for waiting in range(left, 0, -1):
        nearest = 0
        for place in range(waiting):
            gaps[place] = min(gaps[place], scene.distances.steps[natural(items[place]), joined])
            nearest = place if gaps[place] < gaps[nearest] else nearest
        cell = natural(board.item_cells[items[nearest]])
        # An item behind others has no route yet, and must not outweigh all the rest.
        span += (
            gaps[nearest] if gaps[nearest] < UNREACHABLE else manhattan(board.grid, joined, cell)
        )
        joined = cell
        items[nearest], items[waiting - 1] = items[waiting - 1], items[nearest]
        gaps[nearest] = gaps[waiting - 1]
    return span


@inlined
def _progress(scene: ForagingScene, me: int, done: Floats) -> float:
    """How many trips the teammates have as good as made. Only the best for an item counts."""
    for seat in range(len(scene.team)):
        done[max(_claim(scene, me, seat), 0)] = 0
    progress = 0.0
    for seat in range(len(scene.team)):
        item = _claim(scene, me, seat)
        if item != NO_ITEM and scene.team[seat].level >= scene.board.weights[item]:
            share = max(1 - scene.distances.steps[item, scene.state.cells[seat]] / TRIP, done[item])
            progress += share - done[item]
            done[item] = share
    return progress


@inlined
def _claim(scene: ForagingScene, me: int, seat: int) -> int:
    """The item that an honest teammate is heading for, or NO_ITEM."""
    guess = scene.team[seat]
    heading = seat != me and guess.honest and guess.target != NO_ITEM
    return guess.target if heading and is_present(scene.state, guess.target) else NO_ITEM
