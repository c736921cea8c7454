"""Ways to get to a cell of the torus. Each gives a first step, or NO_WAY."""

from adhoclab.agents.pursuit.scene import LEVELS, PursuitScene, is_taken
from adhoclab.agents.types.compiled import BY_CHANCE
from adhoclab.sim.compiled import inlined
from adhoclab.sim.pursuit.rules import EAST, MOVES, NORTH, SOUTH, WEST, distance, gaps

NO_WAY = BY_CHANCE  # so the predator acts uniformly


@inlined
def along_longer_axis(dx: int, dy: int) -> int:
    """The move that closes the larger gap, which is y on a tie."""
    return along_x(dx) if abs(dx) > abs(dy) else along_y(dy)


@inlined
def along_x(dx: int) -> int:
    return EAST if dx > 0 else WEST


@inlined
def along_y(dy: int) -> int:
    return SOUTH if dy > 0 else NORTH


@inlined
def straight_for(scene: PursuitScene, origin: int, goal: int) -> int:
    """Along the longer axis, or along the other if that is blocked and it has a gap to close."""
    grid = scene.board.grid
    dx, dy = gaps(grid, origin, goal)
    move = along_longer_axis(dx, dy)
    if not is_taken(scene, grid.neighbours[origin, move]):
        return move
    move = along_y(dy) if abs(dx) > abs(dy) else along_x(dx)
    is_open = dx != 0 and dy != 0 and not is_taken(scene, grid.neighbours[origin, move])
    return move if is_open else NO_WAY


@inlined
def shortest_path(scene: PursuitScene, origin: int, goal: int) -> int:
    """The first step of a shortest path. Everyone is an obstacle, except someone on the goal.

    One of the two paths that turn only once is nearly always free, which spares a search.
    """
    grid = scene.board.grid
    dx, dy = gaps(grid, origin, goal)
    x_first_blocked = y_first_blocked = False
    for seat in range(len(scene.cells)):
        cell = scene.cells[seat]
        x, y = gaps(grid, origin, cell)
        between = (x * (dx - x) >= 0) & (y * (dy - y) >= 0) & (cell != origin) & (cell != goal)
        x_first_blocked |= between & ((y == 0) | (x == dx))
        y_first_blocked |= between & ((x == 0) | (y == dy))
    if x_first_blocked & y_first_blocked:
        return _a_star(scene, origin, goal)
    return along_x(dx) if (dx != 0) & (not x_first_blocked) else along_y(dy)


@inlined
def _a_star(scene: PursuitScene, origin: int, goal: int) -> int:
    fringe = scene.fringe
    fringe.searches[0] += 1
    search = fringe.searches[0]
    for seat in range(len(scene.cells)):
        fringe.closed[scene.cells[seat]] = search
    fringe.closed[goal] = 0
    for level in range(LEVELS):
        fringe.heights[level] = 0
    level, waiting = 0, _open_around(scene, origin, NO_WAY, goal, 0)
    while waiting:
        while not fringe.heights[level]:
            level = (level + 1) % LEVELS
        waiting -= 1
        fringe.heights[level] -= 1
        entry = int(fringe.stacks[level, fringe.heights[level]])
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
    grid, fringe = scene.board.grid, scene.fringe
    opened, left = 0, distance(grid, cell, goal)
    for move in range(MOVES - 1, -1, -1):
        neighbour = grid.neighbours[cell, move]
        stack = level + 1 + distance(grid, neighbour, goal) - left
        stack -= LEVELS * (stack >= LEVELS)
        entry = neighbour * MOVES + (move if first == NO_WAY else first)
        # A closed cell is written too, and overwritten by the next: that is quicker than a branch.
        is_open = fringe.closed[neighbour] != fringe.searches[0]
        fringe.stacks[stack, fringe.heights[stack]] = entry
        fringe.heights[stack] += is_open
        opened += is_open
    return opened
