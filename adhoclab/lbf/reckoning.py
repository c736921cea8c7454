"""From lbforaging's flat observations to views, for an agent that is told nothing else."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from adhoclab.lbf.continuity import Continuity, Sighting
from adhoclab.sim.arrays import Ints, ints
from adhoclab.sim.lbf import LbfSetup
from adhoclab.sim.lbf.rules import ABSENT, DOWN, LEVEL, RIGHT
from adhoclab.sim.lbf.view import LbfView, Memory

_UNMET = 6  # how far off a player is taken to be, that it has never seen
_WRONG_LEVEL = 1000


class Reckoner:
    """Dead reckoning. With limited sight, only the top and left edges tell a player where it is.

    Until it has seen them it supposes itself as far down and right as it can be. So it never walks
    into an edge unawares, and what is left to explore lies towards those that it can see.
    """

    def __init__(self, setup: LbfSetup, seat: int, foods: int) -> None:
        self.seat, self.sight, self.foods = seat, setup.sight, foods
        self.shape, self.max_steps = ints(setup.size[::-1]), setup.max_steps
        self.continuity = Continuity(setup, foods)
        self.memory = Memory(setup.size, self.foods, setup.sight)
        self.place, self.is_sure = self.shape - 1, np.zeros(2, bool)  # [axis]
        self.met = ints([ABSENT] * len(setup.seats))  # [seat]: as it was last seen
        self.others = np.zeros((0, 2), np.int32)  # where those were that it saw last
        self.has_shifted = False  # whether this view's coordinates differ from the last one's

    def see(self, observation: ArrayLike, action: int) -> LbfView:
        """The next view, given its own last action."""
        foods, players = self._parsed(observation)
        self.continuity.check(Sighting(foods.copy(), players.copy()), action)
        local = players[0, :LEVEL].copy()
        foods[:, :LEVEL] -= local
        players[:, :LEVEL] -= local
        expected = self._reckoned(action, local, foods[:, :LEVEL], players[1:, :LEVEL])
        # What it sees is on the board, and food is off the border.
        spans = np.vstack((players[:, :LEVEL], foods[:, :LEVEL] - 1, foods[:, :LEVEL] + 1))
        least, most = np.maximum(-spans.min(0), self.sight), self.shape - 1 - spans.max(0)
        self.place = ints(np.where(local < self.sight, local, expected.clip(least, most)))
        foods[:, :LEVEL] += self.place
        players[:, :LEVEL] += self.place
        LbfView(players, foods, self.memory.unexplored, 0, 0).checked()

        shift, self.others = self.place - expected, players[1:, :LEVEL]
        self.has_shifted = bool(shift.any())
        if self.has_shifted:
            self.memory.shift(*shift.tolist())
            self.met[:, :LEVEL] += shift
        self.is_sure |= self.place <= self.sight
        self.memory.unexplored[0], self.memory.unexplored[:, 0] = ~self.is_sure
        steps_left = max(self.max_steps - self.continuity.steps, 1)
        return self.memory.view(self.seat, self._seated(players), foods, steps_left)

    def _parsed(self, observation: ArrayLike) -> tuple[Ints, Ints]:
        """The foods and the players that it holds, the observer first."""
        flat, size = np.asarray(observation, float), 3 * (self.foods + len(self.met))
        if flat.shape != (size,):
            raise ValueError(f"an observation should have the shape ({size},), not {flat.shape}")
        if not ((flat == flat.round()) & (abs(flat) < 2**20)).all():
            raise ValueError(f"an observation should hold whole numbers, not {flat.tolist()}")
        foods, players = np.split(ints(flat).reshape(-1, 3), [self.foods])
        if players[0, LEVEL] < 1:
            raise ValueError("after its foods, an observation should hold the observer's own level")
        return foods[foods[:, LEVEL] > 0], players[players[:, LEVEL] > 0]

    def _reckoned(self, action: int, local: Ints, foods: Ints, others: Ints) -> Ints:
        """Where its move led. If another could have blocked it, whichever fits what it now sees."""
        goal = self.place + ints([DOWN[action], RIGHT[action]])
        rivals = self.others[abs(self.others - goal).sum(axis=1) <= 1].tolist()
        if not any(other in rivals for other in (self.place + others).tolist()):
            return goal

        def misfit(place: Ints) -> tuple[int, int]:
            edges = self.is_sure & (np.minimum(place, self.sight) != local)
            cells = tuple((place + foods).clip(0, self.shape - 1).T)
            surprises = (self.memory.levels[cells] == 0) & ~self.memory.unexplored[cells]
            return int(edges.sum() + surprises.sum()), -int(place.sum())

        return min(goal, self.place, key=misfit)

    def _seated(self, players: Ints) -> Ints:
        """An observation skips those out of sight, so the rest are matched to whom it has met."""
        seats, seen = np.delete(np.arange(len(self.met)), self.seat), players[1:]
        if len(seen) < len(seats):
            gaps, levels = abs(seen[:, None] - self.met[seats]), self.met[seats, LEVEL]
            costs = gaps[..., :LEVEL].sum(axis=2) + _WRONG_LEVEL * gaps[..., LEVEL]
            seats = seats[linear_sum_assignment(np.where(levels, costs, _UNMET))[1]]
        seated = ints([ABSENT] * len(self.met))
        seated[[self.seat, *seats]] = self.met[[self.seat, *seats]] = players
        return seated
