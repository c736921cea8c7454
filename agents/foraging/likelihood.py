"""How likely an observed action is, given a guess at the agent."""

import numpy as np

from adhoclab.agents.foraging.distances import Table, ways_to
from adhoclab.agents.foraging.guesses import Guesses
from adhoclab.agents.foraging.imagination import idle_ways
from adhoclab.agents.foraging.targets import keep_or_choose
from adhoclab.sim.arrays import Floats
from adhoclab.sim.compiled import compiled, inlined
from adhoclab.sim.foraging.rules import ACTIONS, NO_ITEM, Board, State

SLIP = 0.08  # the share of actions put down to noise, or to a detour that the tables don't show
_SIZES = np.array([max(ways.bit_count(), 1) for ways in range(1 << ACTIONS)])
_SHARES = (1 - SLIP) / _SIZES


@inlined
def chance_of(action: int, ways: int) -> float:
    """The probability of an action, for an agent that means to take one of a set."""
    return float(SLIP / ACTIONS + (ways >> action & 1) * _SHARES[ways])


@compiled
def weigh(
    table: Table,
    board: Board,
    state: State,
    seat: int,
    action: int,
    guesses: Guesses,
    levels: Floats,
    chances: Floats,
) -> None:
    """Fill in the chance of a seat's action under each guess, and update the guesses' targets."""
    for index in range(len(guesses)):
        guess = guesses[index]
        if keep_or_choose(board, state, seat, guess, levels) == NO_ITEM:
            chances[index] = chance_of(action, idle_ways(board, state, seat, guess, levels))
        else:
            chances[index] = chance_of(action, ways_to(table, board, state, seat, guess.target))
