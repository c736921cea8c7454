"""Whether one of lbforaging's observations can follow from the last, within one episode."""

from typing import NamedTuple

import numpy as np

from adhoclab.sim.arrays import Ints, ints
from adhoclab.sim.lbf import LbfSetup
from adhoclab.sim.lbf.rules import DOWN, LEVEL, LOAD, NONE, RIGHT

_ADVICE = "call reset() before each episode, and act() once in each step"


class Sighting(NamedTuple):
    """The triples of an observation, in its own coordinates."""

    foods: Ints
    players: Ints  # the observer is first

    def centred(self, down: int = 0, right: int = 0) -> "Sighting":
        """The same, counted from where the observer would stand after this move."""
        row, column, _ = self.players[0]
        origin = ints([row + down, column + right, 0])
        return Sighting(self.foods - origin, self.players - origin)


class Continuity:
    """It asks only what holds in every port of the rules: a step at a time, and no new food."""

    def __init__(self, setup: LbfSetup, foods: int) -> None:
        self.sight, self.is_foggy, self.max_steps = setup.sight, setup.is_foggy, setup.max_steps
        self.last: Sighting | None = None
        self.steps = 0
        self.foods_left = foods  # at most, since it may not see one go

    def check(self, now: Sighting, action: int) -> None:
        """Accept the observation that came after its own `action`, or raise a ValueError."""
        if self.last is None:
            self.last = now
            return
        if self.steps == self.max_steps:
            raise ValueError(
                f"an episode has at most {self.max_steps} steps: {_ADVICE}, or override max_steps"
            )
        # With the whole board in sight it keeps its place, whatever was played in its name.
        moves = (NONE, action) if self.is_foggy else range(LOAD)
        counts = [self._foods_gone(self.last, now, move) for move in moves]
        gone = min((count for count in counts if count is not None), default=None)
        if gone is None or self.foods_left == 0 or len(now.foods) + gone > self.foods_left:
            raise ValueError(f"this observation cannot follow from the last: {_ADVICE}")
        self.last = now
        self.steps += 1
        self.foods_left -= gone

    def _foods_gone(self, before: Sighting, now: Sighting, move: int) -> int | None:
        """How many it has seen go if it made this move, or None if it cannot have made it."""
        step = ints([DOWN[move], RIGHT[move], 0])
        # Its own coordinates stop growing where its window leaves the top or left edge.
        change = now.players[0] - before.players[0]
        is_inland = np.minimum(now.players[0], before.players[0]) == self.sight
        is_inland[LEVEL] = False
        if (change != np.where(is_inland, 0, step)).any():
            return None
        # Each is held against the other, as seen from where the observer stood for the other.
        old, old_from_here = before.centred(), before.centred(DOWN[move], RIGHT[move])
        new, new_from_there = now.centred(), now.centred(-DOWN[move], -RIGHT[move])
        vanished = _unmatched(old_from_here.players[1:], new.players[1:], self.sight - 1, 1)
        appeared = _unmatched(new_from_there.players[1:], old.players[1:], self.sight - 1, 1)
        new_foods = _unmatched(new_from_there.foods, old.foods, self.sight, 0)
        if vanished or appeared or new_foods:
            return None
        return _unmatched(old_from_here.foods, new.foods, self.sight, 0)


def _unmatched(these: Ints, those: Ints, sight: int, steps: int) -> int:
    """How many of these in sight of the origin have none of those, of their level, so near."""
    in_sight = these[(abs(these[:, :LEVEL]) <= sight).all(axis=1)]
    gaps = abs(in_sight[:, None] - those)
    matches = (gaps[..., :LEVEL].sum(axis=2) <= steps) & (gaps[..., LEVEL] == 0)
    return int((~matches.any(axis=1)).sum())
