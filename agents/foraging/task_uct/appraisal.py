"""`task-uct`'s rules of thumb: which item is worth taking, and from which side.

The constants are in steps. An evolution strategy tuned them on seeds 1000 to 2299.
"""

import math

from adhoclab.agents.foraging.distances import UNREACHABLE
from adhoclab.agents.foraging.scene import ForagingScene
from adhoclab.sim.arrays import Floats
from adhoclab.sim.compiled import inlined, natural
from adhoclab.sim.foraging.rules import EAST, NO_ITEM, NORTH, SOUTH, WEST
from adhoclab.sim.grid import beside

# It is best to take what the others would be slow to.
OUTSKIRTS = 0.3  # the gain for each cell from the middle of the items that are left
HEAVY = 1.5  # for each unit of weight
REMOTE = 0.11  # for each cell from the nearest teammate that could lift it
FAR, NOBODY = 25.0, 30.0  # the most that such a distance counts for, and that of no teammate
CLAIMED, CLAIM_FADES = 6.0, 0.35  # the cost of a teammate's item, less for each step that it lags
BEATEN = 10.0  # and more, if the teammate would be there first
UNAIDED = 30.0  # the cost of an item that is too heavy, and to which no help is coming
ONWARD = 0.7  # how much the walk to the next item counts in choosing a side


@inlined
def cost_items(scene: ForagingScene, me: int, costs: Floats) -> None:
    """Add to `costs[item]` what it costs the team for the learner to take each item next."""
    board, items, left = scene.board, scene.state.items, scene.state.left[0]
    x = y = 0.0
    for place in range(left):
        x += board.item_x[natural(items[place])] / left
        y += board.item_y[natural(items[place])] / left
    for place in range(left):
        item = natural(items[place])
        off_centre = abs(board.item_x[item] - x) + abs(board.item_y[item] - y)
        costs[item] += _cost(scene, me, item) - OUTSKIRTS * off_centre


@inlined
def _cost(scene: ForagingScene, me: int, item: int) -> float:
    steps, cells, weight = scene.distances.steps[item], scene.state.cells, scene.board.weights[item]
    promised = due = 0.0  # the levels that are heading for it, and when they will be there
    nearest, nearest_able = FAR, NOBODY
    for seat in range(len(cells)):
        guess = scene.team[seat]
        if seat != me and guess.honest:
            away = float(steps[natural(cells[seat])])
            nearest = min(nearest, away)
            if guess.level >= weight:
                nearest_able = min(nearest_able, away, FAR)
            if guess.target == item:
                due = min(due, away) if promised >= weight else max(due, away)
                promised += guess.level
    walk, level = float(steps[natural(cells[me])]), scene.team[me].level
    if level >= weight:
        claim = max(0.0, CLAIMED - CLAIM_FADES * (due - walk)) + BEATEN * (due <= walk)
        return float(walk + claim * (promised >= weight) - HEAVY * weight - REMOTE * nearest_able)
    if promised < weight <= promised + level:
        return max(walk, due)
    return UNAIDED + walk + nearest + (UNAIDED if promised >= weight else 0.0)


@inlined
def ranked_item(scene: ForagingScene, costs: Floats, rank: int) -> int:
    """The item of a given rank by cost, from 0. It spends the costs of those before it."""
    items, left = scene.state.items, scene.state.left[0]
    best = NO_ITEM
    for _ in range(min(rank + 1, left)):
        if best != NO_ITEM:
            costs[best] = math.inf
        best = natural(items[0])
        for place in range(left):
            item = natural(items[place])
            best = item if costs[item] < costs[best] else best
    return best


@inlined
def sideways_cost(scene: ForagingScene, me: int, item: int) -> float:
    """The extra steps of closing the east-west gap first: in turning, and to the next item."""
    state, grid, steps = scene.state, scene.board.grid, scene.distances.steps
    here, goal = natural(state.cells[me]), natural(scene.board.item_cells[item])
    dx, dy = grid.x[goal] - grid.x[here], grid.y[goal] - grid.y[here]
    if dx == 0 or dy == 0:
        return 0.0
    after_sideways = beside(grid, goal, NORTH if dy > 0 else SOUTH)
    after_upright = beside(grid, goal, WEST if dx > 0 else EAST)
    onward_sideways = onward_upright = int(UNREACHABLE)
    for place in range(state.left[0]):
        other = natural(state.items[place])
        if other != item:
            onward_sideways = min(onward_sideways, steps[other, after_sideways])
            onward_upright = min(onward_upright, steps[other, after_upright])
    extra_turns = int(abs(dy) == 1) - int(abs(dx) == 1)
    return ONWARD * (onward_sideways - onward_upright) + extra_turns
