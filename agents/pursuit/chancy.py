"""The two types of predator that act by chance. Each fills in a chance for every action."""

import math

import numpy as np

from adhoclab.agents.pursuit.steering import along_longer_axis
from adhoclab.sim.arrays import Floats, Ints
from adhoclab.sim.chance import Stream, uniform
from adhoclab.sim.compiled import inlined
from adhoclab.sim.grid import Grid
from adhoclab.sim.pursuit.rules import (
    ACTIONS,
    EAST,
    MOVES,
    NORTH,
    PREY,
    SOUTH,
    STAY,
    WEST,
    distance,
    gaps,
    is_held,
    shorter_way,
)

BLOCKED_PENALTY = 3
_DECAY = np.exp(-np.arange(700.0))  # [n]: e^−n, for any n that a board can ask


@inlined
def pick(stream: Stream, chances: Floats) -> int:
    """Draw an index. The chances add up to 1."""
    left, index = uniform(stream), 0
    for earlier in range(len(chances) - 1):
        left -= chances[earlier]
        index += left >= 0
    return index


@inlined
def evenly(chances: Floats) -> None:
    for action in range(ACTIONS):
        chances[action] = 1 / ACTIONS


@inlined
def waver(grid: Grid, cells: Ints, seat: int, goal: int, chances: Floats) -> None:
    """`greedy-probabilistic`: most likely the longer axis, and on it the shorter way round."""
    dx, dy = gaps(grid, cells[seat], goal)
    sides, others = grid.neighbours[cells[seat]], cells[:PREY]
    on_x = _favour(abs(dx) - abs(dy))
    east = _forwards(dx, grid.width, is_held(others, sides[EAST]), is_held(others, sides[WEST]))
    south = _forwards(dy, grid.height, is_held(others, sides[SOUTH]), is_held(others, sides[NORTH]))
    chances[EAST], chances[WEST] = on_x * east, on_x * (1 - east)
    chances[SOUTH], chances[NORTH] = (1 - on_x) * south, (1 - on_x) * (1 - south)
    chances[STAY] = 0


@inlined
def _forwards(gap: int, side: int, blocked_ahead: bool, blocked_behind: bool) -> float:
    """The chance of going the positive way along one axis."""
    ahead, behind = gap + side * (gap < 0), side * (gap > 0) - gap
    return _favour(behind - ahead + BLOCKED_PENALTY * (int(blocked_behind) - int(blocked_ahead)))


@inlined
def _favour(lead: int) -> float:
    """The chance of the first of two options, when each is drawn in proportion to e^(2 × score)."""
    odds = float(_DECAY[2 * abs(lead)])
    return (1 if lead > 0 else odds) / (1 + odds)


@inlined
def circle(
    grid: Grid, cells: Ints, seat: int, chances: Floats, stream: Stream, exactly: bool
) -> None:
    """`probabilistic-destinations`: to a cell on a ring round the prey, most likely a tight one.

    Unless asked `exactly`, it draws the ring, which spares working out the others.
    """
    radii = min(distance(grid, cells[seat], cells[PREY]) - 1, min(grid.width, grid.height) // 2)
    first, last = 1, radii
    if not exactly:
        first = last = min(1 + int(-math.log(1 - uniform(stream) * (1 - _DECAY[radii]))), radii)
    for action in range(ACTIONS):
        chances[action] = 0
    total = (1 - _DECAY[last - first + 1]) / (1 - _DECAY[1])
    for radius in range(first, last + 1):
        _add_ring(grid, cells, seat, radius, _DECAY[radius - first] / total, chances)


@inlined
def _add_ring(
    grid: Grid, cells: Ints, seat: int, radius: int, share: float, chances: Floats
) -> None:
    """Spread a share of the chances over first steps to a ring's free cells, favouring the near."""
    origin, prey = cells[seat], cells[PREY]
    east = west = south = north = 0.0
    for place in range(radius):
        across, down = radius - place, place
        for _ in range(MOVES):
            across, down = -down, across  # a quarter turn
            if 2 * across == -grid.width or 2 * down == -grid.height:
                continue  # the same cell as the other way round
            x, y = _wrap(grid.x[prey] + across, grid.width), _wrap(grid.y[prey] + down, grid.height)
            dx = shorter_way(x - grid.x[origin], grid.width)
            dy = shorter_way(y - grid.y[origin], grid.height)
            weight = _DECAY[abs(dx) + abs(dy)] * (not is_held(cells, y * grid.width + x))
            move = along_longer_axis(dx, dy)
            east, west = east + weight * (move == EAST), west + weight * (move == WEST)
            south, north = south + weight * (move == SOUTH), north + weight * (move == NORTH)
    weights, total = (east, west, south, north), 0.0
    for move in range(MOVES):
        total += weights[move] * (not is_held(cells, grid.neighbours[origin, move]))
    for action in range(ACTIONS):
        if total == 0:
            chances[action] += share / ACTIONS
        elif not is_held(cells, grid.neighbours[origin, action]):
            chances[action] += share * weights[action] / total


@inlined
def _wrap(coordinate: int, side: int) -> int:
    return coordinate + side * (coordinate < 0) - side * (coordinate >= side)
