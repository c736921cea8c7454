"""The teammates of `lbf`: one family, whose members differ in their habits. See docs/lbf.md."""

import math
from typing import NamedTuple

from adhoclab.agents.lbf import (
    ALONE,
    ANY_WAY,
    AT_RANDOM,
    BY_ANGLE,
    BY_COLUMN,
    BY_LEVEL,
    BY_ROW,
    CENTRE,
    COLUMNS_FIRST,
    CROWDED,
    FAR,
    HIDDEN,
    LIMITS,
    LONGER_FIRST,
    MIDDLE,
    NEAR,
    NEVER,
    PARTNER,
    PRIORS,
    ROWS_FIRST,
    SIDES,
    SOONEST,
    START,
    TOGETHER,
    WANTED,
    LbfScene,
)
from adhoclab.agents.limits import Limit
from adhoclab.agents.types.guesses import NO_TARGET, Guess
from adhoclab.sim.arrays import Floats
from adhoclab.sim.compiled import inlined
from adhoclab.sim.grid import EMPTY
from adhoclab.sim.lbf.rules import (
    ACTIONS,
    COLUMN,
    DOWN,
    LEVEL,
    LOAD,
    NONE,
    NORTH,
    RIGHT,
    ROW,
    WEST,
    cell_of,
    distance,
    distance_to,
    is_open,
)
from adhoclab.sim.rng import uniform

_FRESH_WHIMS = 4  # how much likelier a whim is when it has no target


class Forager(NamedTuple):
    """Heads for the food of least cost, which is `first` + `blend` × `second`, and loads there."""

    first: int = NEAR
    second: int = NEAR
    blend: float = 0.001  # which only breaks ties
    fickleness: float = 1.0  # the chance in each step that it chooses afresh
    whims: float = 0.0  # that it turns to a food at random
    dawdling: float = 0.0  # that it does nothing
    noise: float = 0.0  # that it acts at random
    reach: int = NEVER  # it waits until a partner is this near its food
    route: int = ANY_WAY
    yielding: float = 0.7  # the chance that it gives way, after a step in which it got nowhere
    pushiness: int = 0  # 1 if it walks as though nobody were in its way
    tailing: int = 0  # 1 if it walks after its partner while it waits
    leaves_room: bool = False  # whether it avoids the side that another will reach first
    opposes: bool = False  # whether it takes the side opposite its partner

    def option_limits(self) -> dict[str, Limit]:
        """A habit that is HIDDEN is drawn from its prior, so it needs no limit."""
        return {key: limit for key, limit in LIMITS.items() if getattr(self, key) != HIDDEN}

    def probabilities(self, scene: LbfScene, seat: int, me: Guess, out: Floats) -> None:
        for action in range(ACTIONS):
            out[action] = 0
        if scene.state.players[seat, LEVEL]:  # or else the planner cannot see it
            start, is_stuck = _recall(scene, seat, me)
            _intend(self, scene, seat, me, _choose(self, scene, seat, me, start), is_stuck, out)
        total = 0.0
        for action in range(ACTIONS):
            total += out[action]
        dawdling = _habit(self.dawdling, me.dawdling) if total else 1.0
        noise = _habit(self.noise, me.noise)
        share = (1 - noise) * (1 - dawdling) / total if total else 0.0
        for action in range(ACTIONS):
            out[action] = out[action] * share + noise / ACTIONS
        out[NONE] += (1 - noise) * dawdling


@inlined
def _habit(option: float, drawn: float) -> float:
    return drawn if option == HIDDEN else option


@inlined
def _recall(scene: LbfScene, seat: int, me: Guess) -> tuple[int, bool]:
    """Where it began, and whether it has just stood still: any move changes its cell's colour."""
    players, width = scene.state.players, scene.state.field.shape[1]
    colour = (players[seat, ROW] + players[seat, COLUMN]) & 1
    is_stuck = me.memory != 0 and me.memory & 1 == colour
    start = me.memory // 2 - 1 if me.memory else cell_of(players, seat, width)
    me.memory = 2 * (start + 1) + colour
    return start, is_stuck


@inlined
def _choose(forager: Forager, scene: LbfScene, seat: int, me: Guess, start: int) -> int:
    """Bring its target up to date, and return that food, or EMPTY."""
    foods, field, luck = scene.state.foods, scene.state.field, uniform(scene.stream)
    width = field.shape[1]
    food = field[me.target // width, me.target % width] if 0 <= me.target < field.size else EMPTY
    has_whim = luck < _habit(forager.whims, me.whims) * (_FRESH_WHIMS if food == EMPTY else 1)
    if food != EMPTY and not has_whim and 1 - luck > _habit(forager.fickleness, me.fickleness):
        return int(food)
    first = AT_RANDOM if has_whim else int(_habit(forager.first, me.first))
    second, blend = int(_habit(forager.second, me.second)), _habit(forager.blend, me.blend)
    best, least = EMPTY, math.inf
    for food in range(len(foods)):
        if foods[food, LEVEL]:
            total = 0.0
            for criterion, weight in ((first, 1.0), (second, float(blend))):
                total += weight * cost(criterion, scene, seat, start, food)
            best, least = (food, total) if total < least else (best, least)
    me.target = NO_TARGET if best == EMPTY else cell_of(foods, best, width)
    return best


@inlined
def _intend(
    forager: Forager, scene: LbfScene, seat: int, me: Guess, food: int, is_stuck: bool, out: Floats
) -> None:
    """Write the odds of what it means to do. They are all 0 if it waits."""
    if food == EMPTY:  # it knows of none, so it wanders
        for move in range(NORTH, LOAD):
            out[move] = 1
        return
    reach = _habit(forager.reach, me.reach)
    if reach < NEVER and partner_distance(scene, seat, food) > reach:
        if _habit(forager.tailing, me.tailing) > 0:
            tail(scene, seat, out)
        return
    players, is_pushy = scene.state.players, _habit(forager.pushiness, me.pushiness) > 0
    taken = 0 if is_pushy else taken_sides(scene, seat, food, forager.leaves_room)
    facing = ((taken & 0b0101) << 1 | (taken & 0b1010) >> 1) & ~taken
    unwanted = ~facing if forager.opposes and facing else 0
    if steps_to(scene, food, players[seat, ROW], players[seat, COLUMN], unwanted) == 0:
        out[LOAD] = 1
        return
    yielding = _habit(forager.yielding, me.yielding) * is_stuck
    route = int(_habit(forager.route, me.route))
    walk(scene, seat, food, taken | unwanted, route, yielding, is_pushy, out)


# Those that a learner may model, and be tuned beside.
NEAREST = Forager(route=ROWS_FIRST)
CENTRAL = Forager(CENTRE, route=ROWS_FIRST)
SOLO = Forager(ALONE, route=ROWS_FIRST)
CENTRAL_LIFTABLE = Forager(TOGETHER, route=ROWS_FIRST)
ROWS = Forager(BY_ROW, BY_COLUMN)
COLUMNS_REVERSED = Forager(-BY_COLUMN, -BY_ROW, route=COLUMNS_FIRST)
OUTWARDS = Forager(START, BY_ROW, route=LONGER_FIRST)
SHADOW = Forager(PARTNER, leaves_room=True)
LIGHTEST = Forager(BY_LEVEL)
CONVENTION = Forager(SOONEST, CENTRE)

# Those that are held out.
ROWS_REVERSED = Forager(-BY_ROW, -BY_COLUMN, route=ROWS_FIRST)
COLUMNS = Forager(BY_COLUMN, BY_ROW)
INWARDS = Forager(-START, BY_ROW, route=ROWS_FIRST)
MIDPOINT = Forager(CENTRE, PARTNER, fickleness=0.0, route=LONGER_FIRST)
HEAVIEST = Forager(-BY_LEVEL, fickleness=0.0, route=COLUMNS_FIRST)
ENTITLED = Forager(reach=1, opposes=True)
CLOCKWISE = Forager(BY_ANGLE, route=LONGER_FIRST)
OUTLIER = Forager(-CROWDED, fickleness=0.0)
DAWDLER = Forager(CROWDED, fickleness=0.0, dawdling=0.35)
WHIMSICAL = Forager(fickleness=0.0, whims=0.06, route=ROWS_FIRST)
CLUMSY_FOLLOWER = Forager(PARTNER, MIDDLE, blend=0.3, noise=0.25)

STRANGER = Forager(*(type(Forager._field_defaults[habit])(HIDDEN) for habit in PRIORS))
# No teammate's type, but how learners play.
GUIDE = Forager(WANTED, PARTNER, leaves_room=True)

FORAGERS = tuple(each for each in list(vars().values()) if isinstance(each, Forager))


# What a food costs a forager, by each criterion.

_DETOUR = 30  # steps before a player that is heading elsewhere is expected
_SPARE = 15  # steps that it would rather walk than join those who need no help


@inlined
def cost(criterion: int, scene: LbfScene, seat: int, start: int, food: int) -> float:
    (players, foods, field, _), kind = scene.state, abs(criterion)
    (height, width), level = field.shape, foods[food, LEVEL]
    down, right = foods[food, ROW] - (height - 1) / 2, foods[food, COLUMN] - (width - 1) / 2
    value = float(distance(players, seat, foods, food))
    if kind == PARTNER:
        value = _from_partner(scene, seat, food, value)
    elif kind in (SOONEST, WANTED):
        value = _time_to_lift(scene, seat, food, kind == WANTED)
    elif kind in (CENTRE, TOGETHER):
        value = _from_centre(scene, food, kind == TOGETHER)
    elif kind == START:
        value = distance_to(foods, food, start // width, start % width)
    elif kind == MIDDLE:
        value = abs(down) + abs(right)
    elif kind in (BY_ROW, BY_COLUMN):
        value = down if kind == BY_ROW else right
    elif kind == BY_LEVEL:
        value = 10 * level
    elif kind == AT_RANDOM:
        value = width * uniform(scene.stream)
    elif kind == ALONE:
        value += FAR * (level > players[seat, LEVEL])
    elif kind == BY_ANGLE:
        value = width * math.atan2(down, right)
    elif kind == CROWDED:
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


# How a forager goes to a food: by a shortest path, to a side that nobody holds.

_OFF_ROUTE = 0.1  # the odds of a move that is as short, but not its habit


@inlined
def taken_sides(scene: LbfScene, seat: int, food: int, leaves_room: bool) -> int:
    """As bits, the sides that others stand on. To leave room, also those they will reach first."""
    players, paths, taken = scene.state.players, scene.paths, 0
    for other in range(len(players)):
        if other != seat and players[other, LEVEL]:
            least, nearest, is_tied = FAR, 0, False
            for side in range(SIDES):
                steps = paths[food, players[other, ROW], players[other, COLUMN], side]
                is_tied = steps == least or (is_tied and steps > least)
                least, nearest = (steps, side) if steps < least else (least, nearest)
            is_first = least <= paths[food, players[seat, ROW], players[seat, COLUMN], nearest]
            taken |= (least == 0 or (leaves_room and is_first and not is_tied)) << nearest
    return taken


@inlined
def steps_to(scene: LbfScene, food: int, row: int, column: int, ruled_out: int) -> int:
    least = FAR
    for side in range(SIDES):
        least = min(least, FAR if ruled_out >> side & 1 else scene.paths[food, row, column, side])
    return least


@inlined
def _gap(scene: LbfScene, seat: int, move: int) -> int:
    """From where a move would lead, the distance to the nearest other player in sight."""
    players, gap = scene.state.players, FAR
    row, column = players[seat, ROW] + DOWN[move], players[seat, COLUMN] + RIGHT[move]
    for other in range(len(players)):
        if other != seat and players[other, LEVEL]:
            gap = min(gap, distance_to(players, other, row, column))
    return gap


@inlined
def tail(scene: LbfScene, seat: int, out: Floats) -> None:
    """Write even odds for the moves that close in on the nearest other player."""
    for move in range(NORTH, LOAD):
        out[move] = 0 < _gap(scene, seat, move) < _gap(scene, seat, NONE)


@inlined
def walk(
    scene: LbfScene,
    seat: int,
    food: int,
    ruled_out: int,
    route: int,
    yielding: float,
    is_pushy: bool,
    out: Floats,
) -> None:
    """Write the odds of each action. It gives way by `yielding` where another could go too."""
    players, foods = scene.state.players, scene.state.foods
    row, column = players[seat, ROW], players[seat, COLUMN]
    longer_is_down = abs(foods[food, ROW] - row) >= abs(foods[food, COLUMN] - column)
    likes_down = longer_is_down if route == LONGER_FIRST else route == ROWS_FIRST
    least, contested = FAR - 1, 0
    for move in range(NORTH, LOAD):
        y, x, gap = row + DOWN[move], column + RIGHT[move], _gap(scene, seat, move)
        is_free = (is_pushy or gap > 0) and is_open(scene.state.field, y, x)
        out[move] = steps = steps_to(scene, food, y, x, ruled_out) if is_free else FAR
        least, contested = min(least, steps), contested | (gap == 1) << move
    for move in range(NORTH, LOAD):
        is_habit = route == ANY_WAY or likes_down == (move < WEST)
        odds = (out[move] == least) * (1.0 if is_habit else _OFF_ROUTE)
        out[move] = odds * (1 - yielding * (contested >> move & 1))
        out[NONE] += odds - out[move]
