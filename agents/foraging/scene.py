"""Foraging as compiled types and planners see it: the real rules, and a guess at everyone."""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.boards import Opening
from adhoclab.agents.foraging.boards import Workspace, draw_opening, make_workspace
from adhoclab.agents.foraging.distances import DistanceTable, blank_table, nearest_item, open_cells
from adhoclab.agents.foraging.sweeps import sweep
from adhoclab.agents.types.guesses import Guesses, GuessFormat
from adhoclab.sim.arrays import Floats, Ints, Observations
from adhoclab.sim.compiled import inlined
from adhoclab.sim.foraging import rules
from adhoclab.sim.foraging.observation import observe
from adhoclab.sim.foraging.rules import Board, HiddenState, State, cone_of
from adhoclab.sim.foraging.view import opening_view
from adhoclab.sim.rng import Stream

_REACH = 3  # Q-learning tells gaps to an item apart up to this size
_SPAN = 2 * _REACH + 1
FEATURES = _SPAN * _SPAN * rules.MOVES * 2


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

    def features(self, seat: int) -> int:
        """The way that it faces, where the nearest item lies, and whether it can lift that."""
        item, cell = nearest_item(self.distances, self.state, seat), self.state.cells[seat]
        if item == rules.NO_ITEM:
            return 0
        dx = _clipped(self.board.item_x[item] - self.board.grid.x[cell])
        dy = _clipped(self.board.item_y[item] - self.board.grid.y[cell])
        is_light = self.board.weights[item] <= self.levels[seat]
        return int(((dy * _SPAN + dx) * rules.MOVES + self.state.facing[seat]) * 2 + is_light)

    def draw(self, workspace: Workspace, seats: Ints) -> None:
        draw_opening(self, workspace, seats)

    def prepare(self, workspace: Workspace, seats: Ints) -> None:
        for slot in range(len(seats)):
            workspace.levels[slot] = self.levels[seats[slot]]
        if len(self.distances.steps):  # or else nobody is played by a type
            is_free = workspace.is_free
            for cell in range(len(is_free)):
                is_free[cell] = self.state.occupant[cell] < 0
            for cell in workspace.walls:
                is_free[cell] = False
            sweep(self.distances, self.board, is_free, workspace.lanes)

    def refresh(self, workspace: Workspace, reward: float) -> None:
        if reward:
            board, state, gone = self.board, self.state, workspace.gone[: int(reward)]
            for place in range(len(gone)):
                gone[place] = board.item_cells[state.items[state.left[0] + place]]
            open_cells(self.distances, board, state, gone, workspace.queue)

    def observe(
        self, workspace: Workspace, seats: Ints, actions: Ints, tasks: Floats, out: Observations
    ) -> None:
        observe(self.board, self.state, workspace.walls, actions, seats, workspace.levels, out)

    def copy(self) -> "ForagingScene":
        return self._replace(state=self.state.copy(), team=self.team.copy())


@inlined
def _clipped(gap: float) -> int:
    return max(-_REACH, min(int(gap), _REACH)) + _REACH


def make_board(opening: Opening) -> tuple[ForagingScene, Workspace]:
    """Teammates walk by the tables of distances, as they do in a search, and not by A*."""
    view, seats = opening_view(opening.setup), len(opening.seats)
    grid = view.board.grid._replace(neighbours=view.board.grid.neighbours.copy())
    board = Board._make([grid, *(array.copy() for array in view.board[1:])])
    state = view.state.copy()
    routed_items = len(board.weights) if opening.has_types else 0
    scene = ForagingScene(
        board=board,
        present=state,
        distances=blank_table(routed_items, len(grid.x)),
        state=state,
        hidden=rules.make_hidden(board, np.zeros(seats), opening.rules_stream()),
        levels=np.zeros(seats),
        team=opening.team(FORMAT),
        stream=opening.stream,
        scratch=np.zeros(rules.ACTIONS),
    )
    return scene, make_workspace(opening, grid)
