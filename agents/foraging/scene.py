"""Foraging as compiled types and planners see it: the real rules, and a guess at everyone."""

from typing import NamedTuple

from adhoclab.agents.foraging.distances import DistanceTable
from adhoclab.agents.types.guesses import Guesses, GuessFormat
from adhoclab.sim.arrays import Floats, Ints
from adhoclab.sim.foraging import rules
from adhoclab.sim.foraging.rules import Board, HiddenState, State, cone_of
from adhoclab.sim.rng import Stream


def _cone(guesses: Guesses) -> float:
    return cone_of(guesses["angle"])  # type: ignore[arg-type]


FORMAT = GuessFormat("level", "radius", "angle", cone=_cone)
make_guesses = FORMAT.make


class ForagingScene(NamedTuple):
    board: Board
    present: State
    distances: DistanceTable
    state: State
    hidden: HiddenState
    levels: Floats  # [seat]
    team: Guesses  # [seat]
    stream: Stream
    scratch: Floats  # [action]

    def reset(self) -> None:
        rules.restore(self.state, self.present)
        for seat in range(len(self.team)):
            guess = self.team[seat]
            self.levels[seat] = guess.level
            self.hidden.strengths[seat] = guess.level * guess.honest

    def step(self, actions: Ints) -> float:
        return float(rules.step(self.board, self.state, self.hidden, actions))

    def is_over(self) -> bool:
        return bool(self.state.left[0] == 0)

    def fingerprint(self) -> int:
        key = int(self.state.left[0])
        for seat in range(len(self.team)):
            key = key * 1_000_003 + self.state.cells[seat] * 4 + self.state.facing[seat]
        return key

    def copy(self) -> "ForagingScene":
        return self._replace(state=self.state.copy(), team=self.team.copy())
