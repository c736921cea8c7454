"""One board of foraging, among many that are played at once.

Teammates walk by the tables of distances, as they do in a planner's imagination, and not by A*.
"""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.foraging.distances import DistanceTable, blank_table, open_cells
from adhoclab.agents.foraging.scene import ForagingScene
from adhoclab.agents.foraging.sweeps import Lanes, make_lanes, sweep
from adhoclab.agents.types.guesses import Guesses
from adhoclab.sim.arrays import Bools, Floats, Ints, Observations, ints
from adhoclab.sim.compiled import inlined, natural, read_only
from adhoclab.sim.foraging import layout, rules
from adhoclab.sim.foraging.layout import ITEM, ROOMY_ITEM, WALL, Floor
from adhoclab.sim.foraging.observation import observe
from adhoclab.sim.foraging.rules import ACTIONS, MOVES, NO_ITEM, ROUNDING, Board, HiddenState, State
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.grid import AGENT, EMPTY, Grid, beside
from adhoclab.sim.rng import Stream, below, shuffle, uniform

_BARRED = -3  # as an occupant, while agents are being placed


class Odds(NamedTuple):
    """How boards are drawn. It is read-only, and the same for all."""

    bare: Grid  # with no walls
    lows: Floats  # [slot, parameter]
    highs: Floats  # [slot, parameter]
    honest: Bools  # [slot]
    lightest: float
    heaviest: float
    is_roomy: bool


class ForagingArena(NamedTuple):
    odds: Odds
    board: Board  # which here is writable, but for the grid's coordinates
    walls: Ints  # their cells, in reading order
    distances: DistanceTable  # with no rows if nobody walks by it
    state: State
    hidden: HiddenState
    levels: Floats  # [seat]
    told: Floats  # [slot]: its own level
    team: Guesses  # [seat]
    stream: Stream
    scratch: Floats  # [action]
    floor: Floor  # scratch, as are the rest
    order: Ints  # [cell]: each once
    queue: Ints  # [cell + 1]
    gone: Ints  # [seat]
    is_free: Bools  # [cell]
    lanes: Lanes

    def draw(self, seats: Ints) -> None:
        is_done = False
        while not is_done:
            if _lay_out(
                self.floor,
                self.walls,
                self.board.item_cells,
                self.odds.is_roomy,
                self.order,
                self.stream,
            ):
                _build(self.board, self.odds.bare, self.walls, self.state)
                _draw_team(self.team, seats, self.odds, self.stream)
                is_done = _weigh(self.board, self.team, self.odds, self.scratch, self.stream)
        _seat_agents(self.state, self.walls, self.stream)

    def prepare(self, seats: Ints) -> None:
        for slot in range(len(seats)):
            me = self.team[seats[slot]]
            self.told[slot] = self.levels[seats[slot]] = me.level
            self.hidden.strengths[seats[slot]] = me.level * me.honest
        if len(self.distances.steps):
            for cell in range(len(self.is_free)):
                self.is_free[cell] = self.state.occupant[cell] < 0
            for cell in self.walls:
                self.is_free[cell] = False
            sweep(self.distances, self.board, self.is_free, self.lanes)

    def scene_of(self) -> ForagingScene:
        board, present = _fixed(self.board), _present(self.state)
        working = self.state, self.hidden, self.levels, self.team, self.stream, self.scratch
        return ForagingScene(board, present, self.distances, *working)

    def play(self, actions: Ints) -> float:
        board, state = _fixed(self.board), self.state
        collected = rules.step(board, state, self.hidden, actions)
        if collected and len(self.distances.steps):
            for place in range(collected):
                self.gone[place] = board.item_cells[state.items[state.left[0] + place]]
            open_cells(self.distances, board, _present(state), self.gone[:collected], self.queue)
        return float(collected)

    def is_finished(self) -> bool:
        return bool(self.state.left[0] == 0)

    def observe(self, seats: Ints, actions: Ints, out: Observations) -> None:
        board, state = _fixed(self.board), _present(self.state)
        observe(board, state, self.walls, read_only(actions), seats, self.told, out)


def make_arena(
    opening: ForagingView,
    walls: Ints,
    team: Guesses,
    stream: Stream,
    rules_stream: Stream,
    odds: Odds,
    has_walkers: bool,
) -> ForagingArena:
    grid, seats = opening.board.grid, len(team)
    area, own_grid = len(grid.x), grid._replace(neighbours=grid.neighbours.copy())
    return ForagingArena(
        odds=odds,
        board=Board._make([own_grid, *(array.copy() for array in opening.board[1:])]),
        walls=np.sort(walls),
        distances=blank_table(len(opening.weights) * has_walkers, area),
        state=opening.state.copy(),
        hidden=rules.make_hidden(opening.board, np.zeros(seats), rules_stream),
        levels=np.zeros(seats),
        told=np.zeros(seats),
        team=team,
        stream=stream,
        scratch=np.zeros(ACTIONS),
        floor=layout.make_floor((grid.width, grid.height)),
        order=ints(range(area)),
        queue=np.zeros(area + 1, np.int32),
        gone=np.zeros(seats, np.int32),
        is_free=np.zeros(area, bool),
        lanes=make_lanes(area * has_walkers),
    )


@inlined
def _fixed(board: Board) -> Board:
    grid = board.grid
    return Board(
        Grid(grid.width, grid.height, grid.x, grid.y, read_only(grid.neighbours)),
        read_only(board.item_cells),
        read_only(board.item_x),
        read_only(board.item_y),
        read_only(board.weights),
    )


@inlined
def _present(state: State) -> State:
    cells, facing, lifted = read_only(state.cells), read_only(state.facing), read_only(state.lifted)
    items = read_only(state.present), read_only(state.items), read_only(state.left)
    return State(cells, facing, lifted, read_only(state.occupant), *items)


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
def _draw_team(team: Guesses, seats: Ints, odds: Odds, stream: Stream) -> None:
    shuffle(stream, seats)  # a seat's number must not betray its role
    for slot in range(len(seats)):
        me, lows, highs = team[seats[slot]], odds.lows[slot], odds.highs[slot]
        me.level = _between(stream, lows[0], highs[0])
        me.radius = _between(stream, lows[1], highs[1])
        me.angle = _between(stream, lows[2], highs[2])
        me.cone, me.honest = rules.cone_of(me.angle), odds.honest[slot]


@inlined
def _weigh(board: Board, team: Guesses, odds: Odds, best: Floats, stream: Stream) -> bool:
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
