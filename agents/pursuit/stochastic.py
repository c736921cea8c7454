"""The two types of predator that act by chance. Each fills in every action's probability."""

import numpy as np

from adhoclab.agents.pursuit.atlas import at_bearing, gap
from adhoclab.agents.pursuit.scene import PursuitScene, is_blocked, is_taken, prey_of
from adhoclab.sim.arrays import Floats
from adhoclab.sim.compiled import inlined, natural
from adhoclab.sim.grid import beside
from adhoclab.sim.pursuit.rules import ACTIONS, EAST, NORTH, SOUTH, STAY, WEST
from adhoclab.sim.rng import uniform

BLOCKED_PENALTY = 3
_DECAY = np.exp(-np.arange(700.0))  # [n]: e^−n, for any n that a board can ask


@inlined
def waver(scene: PursuitScene, seat: int, goal: int, out: Floats) -> None:
    """`greedy-probabilistic`: most likely the longer axis, and on it the shorter way round."""
    grid, way = scene.board.grid, gap(scene.atlas, scene.cells[seat], goal)
    dx, dy = way.dx, way.dy
    on_x = _favour(abs(dx) - abs(dy))
    east = _forwards(dx, grid.width, _penalty(scene, seat, WEST) - _penalty(scene, seat, EAST))
    south = _forwards(dy, grid.height, _penalty(scene, seat, NORTH) - _penalty(scene, seat, SOUTH))
    out[EAST], out[WEST] = on_x * east, on_x * (1 - east)
    out[SOUTH], out[NORTH], out[STAY] = (1 - on_x) * south, (1 - on_x) * (1 - south), 0


@inlined
def _penalty(scene: PursuitScene, seat: int, move: int) -> int:
    cell = beside(scene.board.grid, scene.cells[seat], move)
    return BLOCKED_PENALTY * int(is_taken(scene, cell) & (cell != prey_of(scene)))


@inlined
def _forwards(offset: int, side: int, head_start: int) -> float:
    """The chance of going the positive way along one axis."""
    ahead, behind = offset + side * (offset < 0), side * (offset > 0) - offset
    return _favour(behind - ahead + head_start)


@inlined
def _favour(lead: int) -> float:
    """The chance of the first of two options, when each is drawn in proportion to e^(2 × score)."""
    odds = float(_DECAY[natural(2 * abs(lead))])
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
    atlas, origin, prey = scene.atlas, scene.cells[seat], prey_of(scene)
    east = west = south = north = 0.0
    for place in range(atlas.ring_starts[radius], atlas.ring_starts[radius + 1]):
        cell = at_bearing(atlas, prey, atlas.rings[natural(place)])
        way = gap(atlas, origin, cell)
        weight, move = _DECAY[natural(way.distance)] * (not is_taken(scene, cell)), way.longer
        east, west = east + weight * (move == EAST), west + weight * (move == WEST)
        south, north = south + weight * (move == SOUTH), north + weight * (move == NORTH)
    east *= not is_blocked(scene, origin, EAST)
    west *= not is_blocked(scene, origin, WEST)
    south *= not is_blocked(scene, origin, SOUTH)
    north *= not is_blocked(scene, origin, NORTH)
    total = east + west + south + north
    weights = (east, west, south, north, 0.0)
    for action in range(ACTIONS):
        out[action] += share * (weights[action] / total if total else 1 / ACTIONS)
