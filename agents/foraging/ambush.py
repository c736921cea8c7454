"""How an adversary gets in the way, beyond its tree."""

from typing import NamedTuple

from adhoclab.agents.foraging.distances import DistanceTable, mask_towards, one_of
from adhoclab.agents.foraging.scene import ForagingScene
from adhoclab.agents.types.guesses import Guess
from adhoclab.sim.compiled import inlined
from adhoclab.sim.foraging.rules import LOAD, MOVES, NO_ITEM, is_present
from adhoclab.sim.grid import Grid, beside, manhattan

_LEAD = 20  # cells; a learner lifts the most, so it is worth going further for


class Ambusher(NamedTuple):
    """Heads for the first cell of a victim's route that it can win. Only a planner plays so."""

    def sample(self, scene: ForagingScene, seat: int, me: Guess) -> int:
        state, grid = scene.state, scene.board.grid
        spot, nearest = (here := state.cells[seat]), 1_000_000
        for other in range(len(scene.team)):
            guess = scene.team[other]
            if guess.honest and guess.target != NO_ITEM and is_present(state, guess.target):
                cell = _interception(scene.distances, grid, guess.target, state.cells[other], here)
                distance = manhattan(grid, here, cell) - _LEAD * (guess.level >= 1)
                if distance < nearest:
                    spot, nearest = cell, distance
        mask = 1 << LOAD if spot == here else mask_towards(scene.board, state, seat, spot)
        return one_of(scene.stream, mask)


AMBUSHER = Ambusher()


@inlined
def _interception(table: DistanceTable, grid: Grid, item: int, victim: int, here: int) -> int:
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
