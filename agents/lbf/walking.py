"""How a forager goes to a food: by a shortest path, to a side that nobody holds."""

from adhoclab.agents.lbf.habits import ANY_WAY, LONGER_FIRST, ROWS_FIRST
from adhoclab.agents.lbf.scene import FAR, SIDES, LbfScene
from adhoclab.sim.arrays import Floats
from adhoclab.sim.compiled import inlined
from adhoclab.sim.lbf.rules import (
    COLUMN,
    DOWN,
    LEVEL,
    LOAD,
    NONE,
    NORTH,
    RIGHT,
    ROW,
    WEST,
    distance_to,
    is_open,
)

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
