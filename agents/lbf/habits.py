"""The habits that tell foragers apart, and how common each is taken to be among strangers."""

from functools import partial
from typing import Any

import numpy as np
from numba import literal_unroll

from adhoclab.agents.limits import CHANCE, SWITCH, Limit, whole
from adhoclab.agents.types.guesses import Guess, Guesses, GuessFormat
from adhoclab.sim.compiled import inlined
from adhoclab.sim.frame import Setup
from adhoclab.sim.rng import Stream, pick

# Criteria: a forager wants the food for which one is least. Negated, it is reversed.
(
    NEAR,  # the distance from itself
    PARTNER,  # from the nearest other player
    CENTRE,  # from the players' centre
    START,  # from where it began
    MIDDLE,  # from the middle of the board
    BY_ROW,
    BY_COLUMN,
    BY_LEVEL,
    AT_RANDOM,
    ALONE,  # NEAR, among those that it can lift alone
    TOGETHER,  # CENTRE, among those that the team can lift
    SOONEST,  # how soon enough players could be there
    WANTED,  # SOONEST, counting on those that it knows to be heading there
    CROWDED,  # the distance from the nearest other food
    CLOCKWISE,  # the angle about the middle of the board
) = range(1, 16)
ANY_WAY, ROWS_FIRST, COLUMNS_FIRST, LONGER_FIRST = range(4)  # routes, where several are shortest
NEVER = 10_000  # waits, for one whose `reach` is this
HIDDEN = -100  # a habit that is drawn for each agent, from its prior

_CRITERION = Limit(
    lambda value: abs(value) in range(NEAR, CLOCKWISE + 1),
    f"a criterion from {NEAR} to {CLOCKWISE}, or one negated",
)
LIMITS = {
    "first": _CRITERION,
    "second": _CRITERION,
    "fickleness": CHANCE,
    "whims": CHANCE,
    "dawdling": CHANCE,
    "noise": CHANCE,
    "reach": whole(0, NEVER),
    "route": whole(ANY_WAY, LONGER_FIRST),
    "yielding": CHANCE,
    "pushiness": SWITCH,
    "tailing": SWITCH,
}

_SWEEPS = START, MIDDLE, BY_ROW, BY_COLUMN
_EITHER_WAY: dict[float, float] = {sign * sweep: 2 for sweep in _SWEEPS for sign in (1, -1)}
PRIORS: dict[str, dict[float, float]] = {  # the odds of each value
    "first": {NEAR: 9, PARTNER: 8, CENTRE: 4, SOONEST: 6, AT_RANDOM: 4, -NEAR: 3, -PARTNER: 1}
    | {ALONE: 1, BY_LEVEL: 1, -BY_LEVEL: 1, **_EITHER_WAY},
    "second": {NEAR: 8, PARTNER: 3, AT_RANDOM: 2, **_EITHER_WAY, BY_ROW: 6},
    "blend": {0.001: 7, 0.5: 1, 1: 2},
    "fickleness": {0: 5, 0.15: 1, 1: 4},
    "whims": {0.003: 6, 0.02: 2, 0.08: 2},
    "dawdling": {0.01: 6, 0.2: 2, 0.45: 2},
    "noise": {0.01: 7, 0.15: 2, 0.3: 1},
    "reach": {NEVER: 16, 1: 3, 3: 1},
    "route": {ANY_WAY: 3, ROWS_FIRST: 4, COLUMNS_FIRST: 1.5, LONGER_FIRST: 1.5},
    "yielding": {0.05: 1, 0.5: 1},
    "pushiness": {0: 9, 1: 1},
    "tailing": {0: 2, 1: 1},
}

# The same as arrays of [habit, value], for compiled code.
_HABITS = tuple(PRIORS)
_MOST = max(map(len, PRIORS.values()))
_VALUES = np.array(
    [np.pad(list(it), (0, _MOST - len(it)), "edge") for it in PRIORS.values()], float
)
_ODDS = np.array([np.pad(list(it.values()), (0, _MOST - len(it))) for it in PRIORS.values()])
_CHANCES = _ODDS / _ODDS.sum(axis=1, keepdims=True)


@inlined
def draw_habits(me: Guess, stream: Stream) -> None:
    habit = 0
    for name in literal_unroll(_HABITS):
        me[name] = _VALUES[habit, pick(stream, _CHANCES[habit])]
        habit += 1  # noqa: SIM113  (Numba cannot enumerate an unrolled loop)


def _at_quantile(habit: str, guesses: Guesses) -> Any:
    ends = np.cumsum(list(PRIORS[habit].values()))
    index = ends[:-1].searchsorted(guesses[f"{habit}_quantile"] * ends[-1], side="right")
    return np.array(list(PRIORS[habit]))[index]


class _Format(GuessFormat):
    def true(self, setup: Setup, seat: int, kind: int = 0) -> Guesses:
        """Most types ignore the quantiles, so a seat does not offer them to be scored."""
        truth: Any = setup.seats[seat]
        return self.make(kind, np.array([truth.quantiles]))


FORMAT = _Format(
    *(f"{habit}_quantile" for habit in PRIORS),
    **{habit: partial(_at_quantile, habit) for habit in PRIORS},
)
