"""Ways to get to a cell of the torus. Each gives a first step, or NO_WAY."""

from adhoclab.agents.pursuit.atlas import gap
from adhoclab.agents.pursuit.scene import LEVELS, PursuitScene, is_blocked
from adhoclab.agents.types.compiled import BY_CHANCE
from adhoclab.sim.compiled import inlined, natural
from adhoclab.sim.grid import beside
from adhoclab.sim.pursuit.rules import MOVES

NO_WAY = BY_CHANCE  # so the predator acts uniformly


@inlined
def straight_for(scene: PursuitScene, origin: int, goal: int) -> int:
    """Along the longer axis, or along the other if that is blocked and it has a gap to close."""
    way = gap(scene.atlas, origin, goal)
    is_open = (way.dx * way.dy != 0) & (not is_blocked(scene, origin, way.shorter))
    otherwise = way.shorter if is_open else NO_WAY
    return int(otherwise if is_blocked(scene, origin, way.longer) else way.longer)


@inlined
def shortest_path(scene: PursuitScene, origin: int, goal: int) -> int:
    """The first step of a shortest path. Everyone is an obstacle, except someone on the goal.

    One of the two paths that turn only once is nearly always free, which spares a search.
    """
    way = gap(scene.atlas, origin, goal)
    dx, dy = way.dx, way.dy
    x_first_blocked = y_first_blocked = False
    for cell in scene.cells:
        other = gap(scene.atlas, origin, cell)
        x, y = other.dx, other.dy
        between = (x * (dx - x) >= 0) & (y * (dy - y) >= 0) & (cell != origin) & (cell != goal)
        x_first_blocked |= between & ((y == 0) | (x == dx))
        y_first_blocked |= between & ((x == 0) | (y == dy))
    if x_first_blocked & y_first_blocked:
        return _a_star(scene, origin, goal)
    return int(way.along_x if (dx != 0) & (not x_first_blocked) else way.along_y)


@inlined
def _a_star(scene: PursuitScene, origin: int, goal: int) -> int:
    fringe = scene.fringe
    fringe.searches[0] += 1
    search = fringe.searches[0]
    for cell in scene.cells:
        fringe.closed[natural(cell)] = search
    fringe.closed[goal] = 0
    for level in range(LEVELS):
        fringe.heights[level] = 0
    level, waiting = 0, _open_around(scene, origin, NO_WAY, goal, 0)
    while waiting:
        while not fringe.heights[level]:
            level = natural(level + 1) % LEVELS
        waiting -= 1
        fringe.heights[level] -= 1
        entry = natural(fringe.stacks[level, natural(fringe.heights[level])])
        cell, first = entry // MOVES, entry % MOVES
        if cell == goal:
            return first
        if fringe.closed[cell] != search:
            fringe.closed[cell] = search
            waiting += _open_around(scene, cell, first, goal, level)
    return NO_WAY


@inlined
def _open_around(scene: PursuitScene, cell: int, first: int, goal: int, level: int) -> int:
    """Stack a cell's neighbours, so that the lowest action comes off first, and count them."""
    atlas, fringe = scene.atlas, scene.fringe
    opened, left = 0, gap(atlas, cell, goal).distance
    for move in range(MOVES - 1, -1, -1):
        neighbour = beside(scene.board.grid, cell, move)
        stack = level + 1 + gap(atlas, neighbour, goal).distance - left
        stack = natural(stack - LEVELS * (stack >= LEVELS))
        entry = neighbour * MOVES + (move if first == NO_WAY else first)
        # A closed cell is written too, and overwritten by the next: that is quicker than a branch.
        is_open = fringe.closed[neighbour] != fringe.searches[0]
        fringe.stacks[stack, natural(fringe.heights[stack])] = entry
        fringe.heights[stack] += is_open
        opened += is_open
    return opened
