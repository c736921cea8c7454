"""What a food costs a forager, by each criterion of `habits`."""

import math

from adhoclab.agents.lbf import habits as by
from adhoclab.agents.lbf.scene import FAR, LbfScene
from adhoclab.sim.compiled import inlined
from adhoclab.sim.lbf.rules import COLUMN, LEVEL, ROW, cell_of, distance, distance_to
from adhoclab.sim.rng import uniform

_DETOUR = 30  # steps before a player that is heading elsewhere is expected
_SPARE = 15  # steps that it would rather walk than join those who need no help


@inlined
def cost(criterion: int, scene: LbfScene, seat: int, start: int, food: int) -> float:
    (players, foods, field, _), kind = scene.state, abs(criterion)
    (height, width), level = field.shape, foods[food, LEVEL]
    down, right = foods[food, ROW] - (height - 1) / 2, foods[food, COLUMN] - (width - 1) / 2
    value = float(distance(players, seat, foods, food))
    if kind == by.PARTNER:
        value = _from_partner(scene, seat, food, value)
    elif kind in (by.SOONEST, by.WANTED):
        value = _time_to_lift(scene, seat, food, kind == by.WANTED)
    elif kind in (by.CENTRE, by.TOGETHER):
        value = _from_centre(scene, food, kind == by.TOGETHER)
    elif kind == by.START:
        value = distance_to(foods, food, start // width, start % width)
    elif kind == by.MIDDLE:
        value = abs(down) + abs(right)
    elif kind in (by.BY_ROW, by.BY_COLUMN):
        value = down if kind == by.BY_ROW else right
    elif kind == by.BY_LEVEL:
        value = 10 * level
    elif kind == by.AT_RANDOM:
        value = width * uniform(scene.stream)
    elif kind == by.ALONE:
        value += FAR * (level > players[seat, LEVEL])
    elif kind == by.CLOCKWISE:
        value = width * math.atan2(down, right)
    elif kind == by.CROWDED:
        value = FAR
        for other in range(len(foods)):
            if other != food and foods[other, LEVEL]:
                value = min(value, distance(foods, other, foods, food))
    return value if criterion > 0 else -value


@inlined
def partner_distance(scene: LbfScene, seat: int, food: int) -> int:
    """From the nearest other player in sight, or FAR."""
    players, least = scene.state.players, FAR
    for other in range(len(players)):
        if other != seat and players[other, LEVEL]:
            least = min(least, distance(players, other, scene.state.foods, food))
    return least


@inlined
def _from_partner(scene: LbfScene, seat: int, food: int, otherwise: float) -> float:
    least = partner_distance(scene, seat, food)
    return otherwise if least == FAR else least


@inlined
def _from_centre(scene: LbfScene, food: int, must_lift: bool) -> float:
    players, foods = scene.state.players, scene.state.foods
    down = right = count = strength = 0
    for seat in range(len(players)):
        if players[seat, LEVEL]:
            down += players[seat, ROW] - foods[food, ROW]
            right += players[seat, COLUMN] - foods[food, COLUMN]
            count, strength = count + 1, strength + players[seat, LEVEL]
    return (abs(down) + abs(right)) / count + FAR * (must_lift and strength < foods[food, LEVEL])


@inlined
def _time_to_lift(scene: LbfScene, seat: int, food: int, knows_targets: bool) -> int:
    """When the last arrives, of this player and the nearest others that it takes."""
    players, foods = scene.state.players, scene.state.foods
    cell, time = cell_of(foods, food, scene.state.field.shape[1]), 0
    following = distance(players, seat, foods, food)
    while following < FAR:
        time, following, strength, committed = following, FAR, players[seat, LEVEL], 0
        for other in range(len(players)):
            if other != seat:
                is_coming = scene.team[other].target == cell
                away = distance(players, other, foods, food)
                away += _DETOUR * (knows_targets and not is_coming)
                strength += players[other, LEVEL] * (away <= time)
                committed += players[other, LEVEL] * (knows_targets and is_coming)
                following = min(following, away if away > time else FAR)
        if strength >= foods[food, LEVEL]:
            return time + (_SPARE if committed >= foods[food, LEVEL] else 0)
    return FAR
