"""The two types of predator that act by chance. Each fills in every action's probability."""

import numpy as np

from adhoclab.agents.pursuit.scene import PursuitScene, is_taken, prey_of, wrap
from adhoclab.agents.pursuit.steering import along_longer_axis
from adhoclab.sim.arrays import Floats
from adhoclab.sim.compiled import inlined
from adhoclab.sim.pursuit.rules import (
    ACTIONS,
    EAST,
    MOVES,
    NORTH,
    SOUTH,
    STAY,
    WEST,
    gaps,
    shorter_way,
)
from adhoclab.sim.rng import uniform

BLOCKED_PENALTY = 3
_DECAY = np.exp(-np.arange(700.0))  # [n]: e^−n, for any n that a board can ask


@inlined
def waver(scene: PursuitScene, seat: int, goal: int, out: Floats) -> None:
    """`greedy-probabilistic`: most likely the longer axis, and on it the shorter way round."""
    grid = scene.board.grid
    dx, dy = gaps(grid, scene.cells[seat], goal)
    on_x = _favour(abs(dx) - abs(dy))
    east = _forwards(dx, grid.width, _penalty(scene, seat, WEST) - _penalty(scene, seat, EAST))
    south = _forwards(dy, grid.height, _penalty(scene, seat, NORTH) - _penalty(scene, seat, SOUTH))
    out[EAST], out[WEST] = on_x * east, on_x * (1 - east)
    out[SOUTH], out[NORTH], out[STAY] = (1 - on_x) * south, (1 - on_x) * (1 - south), 0


@inlined
def _penalty(scene: PursuitScene, seat: int, move: int) -> int:
    cell = scene.board.grid.neighbours[scene.cells[seat], move]
    return BLOCKED_PENALTY * int(is_taken(scene, cell) & (cell != prey_of(scene)))


@inlined
def _forwards(gap: int, side: int, head_start: int) -> float:
    """The chance of going the positive way along one axis."""
    ahead, behind = gap + side * (gap < 0), side * (gap > 0) - gap
    return _favour(behind - ahead + head_start)


@inlined
def _favour(lead: int) -> float:
    """The chance of the first of two options, when each is drawn in proportion to e^(2 × score)."""
    odds = float(_DECAY[2 * abs(lead)])
    return (1 if lead > 0 else odds) / (1 + odds)


@inlined
def circle(scene: PursuitScene, seat: int, widest: int, exactly: bool, out: Floats) -> None:
    """`probabilistic-destinations`: to a cell on a ring round the prey, most likely a tight one.

    Unless asked `exactly`, it draws the ring, which spares working out the others.
    """
    radii = min(widest, min(scene.board.grid.width, scene.board.grid.height) // 2)
    first, last = 1, radii
    if not exactly:
        tail = 1 - uniform(scene.stream) * (1 - _DECAY[radii])
        while first < radii and tail < _DECAY[first]:
            first += 1
        last = first
    for action in range(ACTIONS):
        out[action] = 0
    total = (1 - _DECAY[last - first + 1]) / (1 - _DECAY[1])
    for radius in range(first, last + 1):
        _add_ring(scene, seat, radius, _DECAY[radius - first] / total, out)


@inlined
def _add_ring(scene: PursuitScene, seat: int, radius: int, share: float, out: Floats) -> None:
    """Spread some probability over first steps to a ring's free cells, favouring the near."""
    grid, origin, prey = scene.board.grid, scene.cells[seat], prey_of(scene)
    east = west = south = north = 0.0
    for place in range(radius):
        across, down = radius - place, place
        for _ in range(MOVES):
            across, down = -down, across  # a quarter turn
            is_repeat = (2 * across == -grid.width) | (2 * down == -grid.height)
            x, y = wrap(grid.x[prey] + across, grid.width), wrap(grid.y[prey] + down, grid.height)
            dx = shorter_way(x - grid.x[origin], grid.width)
            dy = shorter_way(y - grid.y[origin], grid.height)
            is_out = is_repeat | is_taken(scene, y * grid.width + x)
            weight, move = _DECAY[abs(dx) + abs(dy)] * (not is_out), along_longer_axis(dx, dy)
            east, west = east + weight * (move == EAST), west + weight * (move == WEST)
            south, north = south + weight * (move == SOUTH), north + weight * (move == NORTH)
    east *= not is_taken(scene, grid.neighbours[origin, EAST])
    west *= not is_taken(scene, grid.neighbours[origin, WEST])
    south *= not is_taken(scene, grid.neighbours[origin, SOUTH])
    north *= not is_taken(scene, grid.neighbours[origin, NORTH])
    total = east + west + south + north
    weights = (east, west, south, north, 0.0)
    for action in range(ACTIONS):
        out[action] += share * (weights[action] / total if total else 1 / ACTIONS)
