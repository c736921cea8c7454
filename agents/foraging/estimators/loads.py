"""What a load says of an agent's strength, which is its level, or nothing for an adversary."""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.estimators.base import Estimator
from adhoclab.sim.arrays import Floats
from adhoclab.sim.foraging.rules import LOAD, NO_ITEM, ROUNDING, faced_item
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.policy import Transition

WRONG_LEVEL = 0.003  # the chance of a lift, or of a failure, that the levels forbid
_DRAWS = 200


def heavers(transition: Transition[ForagingView]) -> dict[int, frozenset[int]]:
    """By item, the seats that were seen to load at it."""
    view, lifted = transition.before, transition.after.state.lifted
    found: dict[int, frozenset[int]] = {}
    for seat, action in enumerate(transition.actions.tolist()):
        item = faced_item(view.board, view.state, seat) if action == LOAD else NO_ITEM
        # In fog, it may lift an item that the learner had not found.
        if item != NO_ITEM and lifted[seat] in (item, NO_ITEM):
            found[item] = found.get(item, frozenset()) | {seat}
    return found


class Load(NamedTuple):
    """One agent's part in an attempt at an item."""

    needed: Floats  # sorted draws of what the others left for it to lift
    succeeded: bool
    is_credited: bool  # a success credits all who gave anything to it, and no others

    def likelihood(self, strengths: Floats) -> Floats:
        enough = self.needed.searchsorted(strengths + ROUNDING, "right") / len(self.needed)
        if self.is_credited:
            return np.where(strengths > 0, enough.clip(min=WRONG_LEVEL), 0)
        return (enough * (strengths == 0) if self.succeeded else 1 - enough).clip(min=WRONG_LEVEL)


class Loads:
    """Shares out each attempt among those who made it, by an estimator's belief in the others."""

    def __init__(self, estimator: Estimator) -> None:
        self.estimator = estimator
        self.attempts: dict[int, frozenset[int]] = {}  # by item: who last loaded at it

    def of(self, transition: Transition[ForagingView]) -> dict[int, Load]:
        """By seat. Of an item that the learner had not found, it knows only that it was lifted."""
        lifted, me = transition.after.state.lifted.tolist(), self.estimator.seat
        loads = {seat: _UNWEIGHED for seat, item in enumerate(lifted) if item != NO_ITEM}
        for item, seats in heavers(transition).items():
            others, succeeded = sorted(seats - {me}), item in lifted
            is_repeat, self.attempts[item] = self.attempts.get(item) == seats, seats
            if len(others) > 1 and is_repeat and not succeeded:
                continue  # the belief holds this failure already
            own = self.estimator.models.known.parameters[0] * (me in seats)
            gave = self._strengths(others, [lifted[seat] == item for seat in others], succeeded)
            short = transition.before.weights[item] - own - gave.sum(axis=1)
            for seat, strength in zip(others, gave.T, strict=True):
                loads[seat] = Load(np.sort(short + strength), succeeded, lifted[seat] == item)
        return loads

    def _strengths(self, seats: list[int], credited: list[bool], succeeded: bool) -> Floats:
        """[draw, seat]: what each may have given."""
        if len(seats) < 2:
            return np.zeros((1, len(seats)))
        guesses = (self.estimator.sample_honest if succeeded else self.estimator.sample)(_DRAWS)
        strengths: Floats = (guesses["level"] * guesses["honest"])[:, seats]
        return strengths * credited if succeeded else strengths


_UNWEIGHED = Load(np.zeros(1), succeeded=True, is_credited=True)
