"""How an adversary gets in the way, beyond its tree."""

from adhoclab.agents.foraging.distances import Table, ways_towards
from adhoclab.agents.foraging.guesses import GATHERER, Guesses
from adhoclab.sim.compiled import inlined
from adhoclab.sim.foraging.rules import LOAD, MOVES, NO_ITEM, Board, State, is_present
from adhoclab.sim.grid import Grid, beside, manhattan

_GATHERER_LEAD = 20  # cells; a learner lifts the most, so it is worth going further for


@inlined
def ambush_ways(table: Table, board: Board, state: State, seat: int, team: Guesses) -> int:
    """The set of actions that head for the first cell of a victim's route that can be won."""
    grid, here = board.grid, state.cells[seat]
    spot, nearest = here, 1_000_000
    for other in range(len(team)):
        guess = team[other]
        if guess.lifts and guess.target != NO_ITEM and is_present(state, guess.target):
            cell = _interception(table, grid, guess.target, state.cells[other], here)
            distance = manhattan(grid, here, cell) - _GATHERER_LEAD * (guess.kind == GATHERER)
            if distance < nearest:
                spot, nearest = cell, distance
    return 1 << LOAD if spot == here else ways_towards(board, state, seat, spot)


@inlined
def _interception(table: Table, grid: Grid, item: int, victim: int, here: int) -> int:
    cell, steps = int(victim), 0
    while table.steps[item, cell] > 1 and table.downhill[item, cell]:
        ahead = cell
        for move in range(MOVES):
            side = beside(grid, cell, move)
            if table.downhill[item, cell] >> move & 1 and (
                ahead == cell or manhattan(grid, here, side) < manhattan(grid, here, ahead)
            ):
                ahead = side
        cell, steps = ahead, steps + 1
        if manhattan(grid, here, cell) <= steps:
            break
    return cell
