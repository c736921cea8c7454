"""The teammates of `lbf`: one family, whose members differ in their habits. See docs/lbf.md."""

import math
from typing import NamedTuple

from adhoclab.agents.lbf import habits as by
from adhoclab.agents.lbf.criteria import cost, partner_distance
from adhoclab.agents.lbf.habits import HIDDEN, NEVER
from adhoclab.agents.lbf.scene import LbfScene
from adhoclab.agents.lbf.walking import steps_to, tail, taken_sides, walk
from adhoclab.agents.limits import Limit
from adhoclab.agents.types.guesses import NO_TARGET, Guess
from adhoclab.sim.arrays import Floats
from adhoclab.sim.compiled import inlined
from adhoclab.sim.grid import EMPTY
from adhoclab.sim.lbf.rules import ACTIONS, COLUMN, LEVEL, LOAD, NONE, NORTH, ROW, cell_of
from adhoclab.sim.rng import uniform

_FRESH_WHIMS = 4  # how much likelier a whim is when it has no target


class Forager(NamedTuple):
    """Heads for the food of least cost, which is `first` + `blend` × `second`, and loads there."""

    first: int = by.NEAR
    second: int = by.NEAR
    blend: float = 0.001  # which only breaks ties
    fickleness: float = 1.0  # the chance in each step that it chooses afresh
    whims: float = 0.0  # that it turns to a food at random
    dawdling: float = 0.0  # that it does nothing
    noise: float = 0.0  # that it acts at random
    reach: int = NEVER  # it waits until a partner is this near its food
    route: int = by.ANY_WAY
    yielding: float = 0.7  # the chance that it gives way, after a step in which it got nowhere
    pushiness: int = 0  # 1 if it walks as though nobody were in its way
    tailing: int = 0  # 1 if it walks after its partner while it waits
    leaves_room: bool = False  # whether it avoids the side that another will reach first
    opposes: bool = False  # whether it takes the side opposite its partner

    def option_limits(self) -> dict[str, Limit]:
        """A habit that is HIDDEN is drawn from its prior, so it needs no limit."""
        return {key: limit for key, limit in by.LIMITS.items() if getattr(self, key) != HIDDEN}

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
    first = by.AT_RANDOM if has_whim else int(_habit(forager.first, me.first))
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
NEAREST = Forager(route=by.ROWS_FIRST)
CENTRAL = Forager(by.CENTRE, route=by.ROWS_FIRST)
SOLO = Forager(by.ALONE, route=by.ROWS_FIRST)
CENTRAL_LIFTABLE = Forager(by.TOGETHER, route=by.ROWS_FIRST)
ROWS = Forager(by.BY_ROW, by.BY_COLUMN)
COLUMNS_REVERSED = Forager(-by.BY_COLUMN, -by.BY_ROW, route=by.COLUMNS_FIRST)
OUTWARDS = Forager(by.START, by.BY_ROW, route=by.LONGER_FIRST)
SHADOW = Forager(by.PARTNER, leaves_room=True)
LIGHTEST = Forager(by.BY_LEVEL)
CONVENTION = Forager(by.SOONEST, by.CENTRE)

# Those that are held out.
ROWS_REVERSED = Forager(-by.BY_ROW, -by.BY_COLUMN, route=by.ROWS_FIRST)
COLUMNS = Forager(by.BY_COLUMN, by.BY_ROW)
INWARDS = Forager(-by.START, by.BY_ROW, route=by.ROWS_FIRST)
MIDPOINT = Forager(by.CENTRE, by.PARTNER, fickleness=0.0, route=by.LONGER_FIRST)
HEAVIEST = Forager(-by.BY_LEVEL, fickleness=0.0, route=by.COLUMNS_FIRST)
ENTITLED = Forager(reach=1, opposes=True)
CLOCKWISE = Forager(by.CLOCKWISE, route=by.LONGER_FIRST)
OUTLIER = Forager(-by.CROWDED, fickleness=0.0)
DAWDLER = Forager(by.CROWDED, fickleness=0.0, dawdling=0.35)
WHIMSICAL = Forager(fickleness=0.0, whims=0.06, route=by.ROWS_FIRST)
CLUMSY_FOLLOWER = Forager(by.PARTNER, by.MIDDLE, blend=0.3, noise=0.25)

STRANGER = Forager(*(type(Forager._field_defaults[habit])(HIDDEN) for habit in by.PRIORS))
GUIDE = Forager(
    by.WANTED, by.PARTNER, leaves_room=True
)  # no teammate's type, but how learners play

FORAGERS = tuple(each for each in list(vars().values()) if isinstance(each, Forager))
