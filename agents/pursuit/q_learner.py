"""Tabular Q-learning. It needs thousands of episodes, so it is compiled."""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.pursuit.behaviours import KINDS, RANDOM, make_workspace, nearest_side
from adhoclab.agents.pursuit.imagination import Chase, imagine, play_step, scatter
from adhoclab.agents.pursuit.options import PursuerOptions
from adhoclab.agents.pursuit.teammates import Truth
from adhoclab.sim.arrays import Fields, Floats, Ints, ints
from adhoclab.sim.chance import Stream, below, stream_from, uniform
from adhoclab.sim.compiled import compiled, inlined
from adhoclab.sim.grid import Grid
from adhoclab.sim.policy import Briefing, Policy, Transition
from adhoclab.sim.pursuit.rules import ACTIONS, PREY, gaps
from adhoclab.sim.pursuit.view import PursuitView

REACH = 5  # a gap to the prey is told apart up to this size, so any board has the same table
_OFFSETS = (2 * REACH + 1) ** 2
_EPISODES_A_CALL = 50  # compiled code does not hear Ctrl-C


class Table(NamedTuple):
    values: Floats  # [state, action]
    exploration: float  # ε
    rate: float  # α
    discount: float  # γ
    grid: Grid
    seat: int
    stream: Stream


class QLearner(Policy[PursuitView]):
    """Practises with its team first. The truth only sets up those games: it learns from reward."""

    informed = True

    def __init__(self, briefing: Briefing[PursuerOptions], truth: Truth) -> None:
        super().__init__(briefing)
        self.setup = truth.setup
        self.state = 0

    def start(self, view: PursuitView) -> None:
        options = self.briefing.options
        rates = float(options.q.exploration), float(options.q.rate), float(options.q.discount)
        values = np.zeros((_OFFSETS * _OFFSETS, ACTIONS))
        self.table = Table(values, *rates, view.board.grid, self.seat, stream_from(self.rng))
        if episodes := options.training_episodes:
            games = self._games(view)
            for played in range(0, episodes, _EPISODES_A_CALL):
                count = min(_EPISODES_A_CALL, episodes - played)
                train(self.table, games, count, self.setup.max_steps)

    def _games(self, view: PursuitView) -> Chase:
        names = [seat.policy for seat in self.setup.seats]
        kinds = [KINDS.index(name) if name in KINDS else RANDOM for name in names]
        models = ints([(kind, self.setup.task) for kind in kinds])
        workspace = make_workspace(view.board, self.table.stream)
        games = imagine(workspace, view.cells, self.seat, RANDOM, models)
        games.belief[:] = np.eye(len(models))
        return games

    def act(self, view: PursuitView) -> int:
        action, self.state = choose(self.table, view.cells)
        return action

    def observe(self, transition: Transition[PursuitView]) -> None:
        before, after = transition.before.cells, transition.after.cells
        learn(
            self.table, before, int(transition.actions[self.seat]), bool(transition.reward), after
        )

    def mind(self) -> Fields:
        return {"values": self.table.values[self.state].copy()}


@compiled
def train(table: Table, games: Chase, episodes: int, max_steps: int) -> None:
    for _ in range(episodes):
        scatter(games)
        state = _state(table, games.cells)
        for _ in range(max_steps):
            if games.caught[0]:
                break
            action = _choose(table, state)
            caught = play_step(games, action)
            after = _state(table, games.cells)
            _learn(table, state, action, caught, after)
            state = after


@compiled
def choose(table: Table, cells: Ints) -> tuple[int, int]:
    """An action, and the state that it was chosen in."""
    state = _state(table, cells)
    return _choose(table, state), state


@compiled
def learn(table: Table, before: Ints, action: int, caught: bool, after: Ints) -> None:
    _learn(table, _state(table, before), action, caught, _state(table, after))


@inlined
def _choose(table: Table, state: int) -> int:
    """ε-greedy, with ties broken uniformly."""
    if uniform(table.stream) < table.exploration:
        return below(table.stream, ACTIONS)
    highest, ties = _highest(table, state), 0
    for action in range(ACTIONS):
        ties += table.values[state, action] == highest
    skip, best = below(table.stream, ties), 0
    for action in range(ACTIONS - 1):
        skip -= table.values[state, action] == highest
        best += skip >= 0
    return best


@inlined
def _learn(table: Table, state: int, action: int, caught: bool, after: int) -> None:
    target = 1.0 if caught else table.discount * _highest(table, after)
    table.values[state, action] += table.rate * (target - table.values[state, action])


@inlined
def _highest(table: Table, state: int) -> float:
    highest = 0.0
    for action in range(ACTIONS):
        highest = max(highest, table.values[state, action])
    return highest


@inlined
def _state(table: Table, cells: Ints) -> int:
    """Its offset from the prey, and its teammate's; or, of three, the sides they are nearest."""
    team = 0
    if len(cells) == 3:
        team = _offset(table.grid, cells[1 - table.seat], cells[PREY])
    else:
        for seat in range(len(cells) - 1):
            if seat != table.seat:
                team |= 1 << nearest_side(table.grid, cells[seat], cells[PREY], 0)[0]
    return team * _OFFSETS + _offset(table.grid, cells[table.seat], cells[PREY])


@inlined
def _offset(grid: Grid, cell: int, prey: int) -> int:
    dx, dy = gaps(grid, prey, cell)
    x, y = max(-REACH, min(dx, REACH)) + REACH, max(-REACH, min(dy, REACH)) + REACH
    return y * (2 * REACH + 1) + x
