"""Random boards of foraging, drawn in compiled code for the many that are played at once."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from adhoclab.agents.boards import Opening
from adhoclab.agents.foraging.sweeps import Lanes, make_lanes
from adhoclab.agents.types.guesses import Guesses
from adhoclab.sim.arrays import Bools, Floats, Ints, frozen, ints
from adhoclab.sim.compiled import inlined, natural
from adhoclab.sim.foraging import layout, rules
from adhoclab.sim.foraging.layout import ITEM, ROOMY_ITEM, WALL, Floor
from adhoclab.sim.foraging.rules import MOVES, NO_ITEM, ROUNDING, Board, State
from adhoclab.sim.frame import Role
from adhoclab.sim.grid import AGENT, EMPTY, Grid, beside, make_grid
from adhoclab.sim.rng import Stream, below, shuffle, uniform

if TYPE_CHECKING:
    from adhoclab.agents.foraging.scene import ForagingScene

_BARRED = -3  # as an occupant, while agents are being placed


class Distribution(NamedTuple):
    """That of the opening positions. It is read-only, and the same for all boards."""

    bare: Grid  # with no walls
    lows: Floats  # [slot, parameter]
    highs: Floats  # [slot, parameter]
    honest: Bools  # [slot]
    lightest: float
    heaviest: float
    is_roomy: bool


class Workspace(NamedTuple):
    """What only a batched board needs. Kept in the scene, it would slow the search."""

    distribution: Distribution
    walls: Ints  # their cells, in reading order
    levels: Floats  # [slot]
    floor: Floor  # scratch, as are the rest
    order: Ints  # [cell]: each once
    queue: Ints  # [cell + 1]
    gone: Ints  # [seat]
    is_free: Bools  # [cell]
    lanes: Lanes


def make_workspace(opening: Opening, grid: Grid) -> Workspace:
    seats, area = len(opening.seats), len(grid.x)
    return Workspace(
        distribution=_distribution(opening),
        walls=np.sort(grid.cells(opening.setup.obstacles)),
        levels=np.zeros(seats),
        floor=layout.make_floor(opening.setup.size),
        order=ints(range(area)),
        queue=np.zeros(area + 1, np.int32),
        gone=np.zeros(seats, np.int32),
        is_free=np.zeros(area, bool),
        lanes=make_lanes(area if opening.has_types else 0),
    )


def _distribution(opening: Opening) -> Distribution:
    """Only teammates draw their parameters."""
    world, agents = opening.world, [opening.setup.seats[seat] for seat in opening.seats]
    is_teammate = np.array([[agent.role == Role.TEAMMATE] for agent in agents])
    given = np.array([agent.parameters for agent in agents], float)
    low, high = world.teammates.parameter_range
    return Distribution(
        bare=make_grid(world.size, rules.OFFSETS),
        lows=frozen(np.where(is_teammate, low, given)),
        highs=frozen(np.where(is_teammate, high, given)),
        honest=frozen(np.array([agent.role != Role.ADVERSARY for agent in agents])),
        lightest=float(world.weight_range[0]),
        heaviest=float(world.weight_range[1]),
        is_roomy=world.is_roomy,
    )


@inlined
def draw_opening(scene: "ForagingScene", workspace: Workspace, seats: Ints) -> None:
    board, walls, odds = scene.board, workspace.walls, workspace.distribution
    floor, order, stream = workspace.floor, workspace.order, scene.stream
    is_done = False
    while not is_done:
        if _lay_out(floor, walls, board.item_cells, odds.is_roomy, order, stream):
            _build(board, odds.bare, walls, scene.state)
            _draw_team(scene.team, seats, odds, stream)
            is_done = _weigh(board, scene.team, odds, scene.scratch, stream)
    _seat_agents(scene.state, walls, stream)


@inlined
def _lay_out(
    floor: Floor, walls: Ints, items: Ints, is_roomy: bool, order: Ints, stream: Stream
) -> bool:
    layout.clear(floor, walls[:0])
    laid = 0
    for thing in range(ITEM + 1):
        if is_roomy or thing != ROOMY_ITEM:
            shuffle(stream, order)
            cells = walls if thing == WALL else items[laid - len(walls) :]
            laid += layout.place(floor, order, thing, cells)
            if laid < len(walls):
                return False
    return laid == len(walls) + len(items)


@inlined
def _build(board: Board, bare: Grid, walls: Ints, state: State) -> None:
    """Put up the walls and set out the items, as `make_grid` and `make_state` do."""
    neighbours, count = board.grid.neighbours, 0
    for cell in range(len(neighbours)):
        state.occupant[cell] = EMPTY
    for cell in walls:
        state.occupant[cell] = _BARRED
    for cell in range(len(neighbours)):
        for move in range(MOVES):
            side = beside(bare, cell, move)
            neighbours[cell, move] = cell if state.occupant[side] == _BARRED else side
        if state.occupant[cell] == _BARRED:
            walls[count], count = cell, count + 1
    for item, cell in enumerate(board.item_cells):
        board.item_x[item], board.item_y[item] = bare.x[cell], bare.y[cell]
        state.occupant[cell], state.present[item], state.items[item] = item, 1, item
    state.left[0] = len(board.item_cells)


@inlined
def _draw_team(team: Guesses, seats: Ints, odds: Distribution, stream: Stream) -> None:
    shuffle(stream, seats)  # a seat's number must not betray its role
    for slot in range(len(seats)):
        me, lows, highs = team[seats[slot]], odds.lows[slot], odds.highs[slot]
        me.level = _between(stream, lows[0], highs[0])
        me.radius = _between(stream, lows[1], highs[1])
        me.angle = _between(stream, lows[2], highs[2])
        me.cone, me.honest = rules.cone_of(me.angle), odds.honest[slot]


@inlined
def _weigh(board: Board, team: Guesses, odds: Distribution, best: Floats, stream: Stream) -> bool:
    """No item outweighs the strongest who fit round it. Say whether each could be light enough."""
    for rank in range(MOVES):
        best[rank] = 0
    for me in team:
        strength = me.level * me.honest
        for rank in range(MOVES):
            best[rank], strength = max(best[rank], strength), min(best[rank], strength)
    for item, cell in enumerate(board.item_cells):
        most, lifters = ROUNDING if best[0] else np.inf, 0
        for move in range(MOVES):
            if beside(board.grid, cell, move) != cell:
                most, lifters = most + best[lifters], lifters + 1
        if most < odds.lightest:
            return False
        board.weights[item] = _between(stream, odds.lightest, min(odds.heaviest, most))
    return True


@inlined
def _seat_agents(state: State, walls: Ints, stream: Stream) -> None:
    for seat in range(len(state.cells)):
        cell = below(stream, len(state.occupant))
        while state.occupant[cell] != EMPTY:
            cell = below(stream, len(state.occupant))
        state.cells[seat], state.occupant[cell] = cell, AGENT
        state.facing[seat], state.lifted[seat] = below(stream, MOVES), NO_ITEM
    for cell in walls:
        state.occupant[natural(cell)] = EMPTY


@inlined
def _between(stream: Stream, low: float, high: float) -> float:
    return low + (high - low) * uniform(stream)
