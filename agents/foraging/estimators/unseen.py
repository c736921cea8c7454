"""How `bayes` keeps up with an agent in fog, where neither its choices nor its board are in sight.

Each particle makes its own guess at where the agent chose, and at which items were still there.
"""

from adhoclab.agents.foraging.estimators.particles import AgentFilter
from adhoclab.agents.foraging.scene import ForagingScene
from adhoclab.agents.foraging.walking import is_aimless, retarget_as
from adhoclab.agents.types.compiled import Families
from adhoclab.agents.types.guesses import Guess
from adhoclab.sim.arrays import Floats
from adhoclab.sim.compiled import compiled, inlined
from adhoclab.sim.foraging import rules
from adhoclab.sim.foraging.rules import MOVES, NO_ITEM
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.grid import Grid
from adhoclab.sim.rng import Stream, below, uniform

TRIP = 20  # the usual steps from one choice to the next
ASTRAY = 0.1  # the chance that an agent who comes into sight heads for none of the guesses


def presence_after(presence: Floats, view: ForagingView, unseen_pickups: int) -> Floats:
    """[item]: the chance that it is still there. Unseen pickups are shared among those unseen."""
    assert view.seen is not None
    in_sight = view.seen[view.board.item_cells]
    doubtful = float(presence @ (view.present & ~in_sight))
    presence = presence * max(1 - unseen_pickups / max(doubtful, 1), 0.1)
    presence[in_sight] = 1
    return presence


@compiled
def reaim(
    types: Families,
    scene: ForagingScene,
    seat: int,
    belief: AgentFilter,
    presence: Floats,
    gap: int,
) -> None:
    """Give each particle a target, now that the agent is in sight after `gap` steps out of it."""
    if gap:
        _split(belief)
    rules.restore(scene.state, scene.present)
    state, grid, stream = scene.state, scene.board.grid, belief.stream
    here, facing = state.cells[seat], state.facing[seat]
    for index in range(belief.alive[0]):
        guess, weight = belief.particles[index], belief.tracked[index] + belief.strayed[index]
        if gap and guess.kind != belief.stranger:
            if uniform(stream) * weight > belief.tracked[index] * (1 - 1 / TRIP) ** gap:
                guess.target = NO_ITEM
            belief.tracked[index], belief.strayed[index] = weight * (1 - ASTRAY), weight * ASTRAY
        if guess.kind != belief.stranger and is_aimless(state, guess):
            if gap:
                state.cells[seat] = _near(grid, here, 1 + below(stream, min(gap, TRIP)), stream)
                state.facing[seat] = below(stream, MOVES)
            _choose(types, scene, seat, guess, presence, belief)
    state.cells[seat], state.facing[seat] = here, facing
    for aim in range(len(belief.aims) if gap else 0):
        belief.aims[aim] = 0


@inlined
def _near(grid: Grid, cell: int, steps: int, stream: Stream) -> int:
    """A cell that is some steps away, or as far as the board allows."""
    across = below(stream, steps + 1)
    x = grid.x[cell] + across * (1 - 2 * below(stream, 2))
    y = grid.y[cell] + (steps - across) * (1 - 2 * below(stream, 2))
    return int(min(max(y, 0), grid.height - 1) * grid.width + min(max(x, 0), grid.width - 1))


@inlined
def _choose(
    types: Families,
    scene: ForagingScene,
    seat: int,
    me: Guess,
    presence: Floats,
    belief: AgentFilter,
) -> None:
    """Choose again for as long as the choice is drawn to have gone already."""
    board, state, left = scene.board, scene.state, scene.state.left[0]
    while True:
        retarget_as(types, me.kind, None, board, state, seat, me, scene.levels)
        if is_aimless(state, me) or uniform(belief.stream) < presence[me.target]:
            break
        rules.remove(board, state, me.target)
    for item in state.items[state.left[0] : left]:
        state.present[item], state.occupant[board.item_cells[item]] = 1, item
    state.left[0] = left


@inlined
def _split(belief: AgentFilter) -> None:
    """Share heavy particles among copies, in most of the room that is left."""
    alive = belief.alive[0]
    room = (len(belief.particles) - alive) * 0.8
    for index in range(alive):
        weight = belief.tracked[index] + belief.strayed[index]
        copies = int(weight * room) * (belief.particles[index].kind != belief.stranger)
        belief.tracked[index] /= copies + 1
        belief.strayed[index] /= copies + 1
        for twin in range(belief.alive[0], belief.alive[0] + copies):
            belief.particles[twin] = belief.particles[index]
            belief.tracked[twin], belief.strayed[twin] = (
                belief.tracked[index],
                belief.strayed[index],
            )
        belief.alive[0] += copies
