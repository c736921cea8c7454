"""Foraging as a planner imagines it: the real rules, and guessed teammates."""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.foraging.distances import (
    ANY_MOVE,
    Table,
    head_for,
    nearest_item,
    one_of,
    ways_after,
)
from adhoclab.agents.foraging.guesses import GATHERER, GUESS, ROVER, STATUE, Guess, Guesses
from adhoclab.agents.foraging.targets import NOBODY, followed, keep_or_choose
from adhoclab.agents.search import Budget, Tree, search
from adhoclab.sim.arrays import Floats, Ints
from adhoclab.sim.chance import Stream, below
from adhoclab.sim.compiled import compiled, inlined
from adhoclab.sim.foraging import rules
from adhoclab.sim.foraging.rules import (
    ACTIONS,
    LOAD,
    MOVES,
    NO_ITEM,
    Board,
    Referee,
    State,
    is_present,
)
from adhoclab.sim.foraging.view import ForagingView


class Imagined(NamedTuple):
    """One future of the board, played from the present by one joint guess."""

    board: Board
    present: State
    distances: Table
    samples: Guesses  # [draw, seat]
    seat: int  # the planner's
    reward: float  # to the planner, of each item collected
    state: State
    referee: Referee
    team: Guesses  # [seat]
    levels: Floats  # [seat]
    actions: Ints  # [seat]

    def begin(self, draw: int) -> None:
        return_to_present(self, draw)

    def advance(self, action: int) -> float:
        return play_step(self, action) * self.reward

    def is_over(self) -> bool:
        return bool(self.state.left[0] == 0)

    def rollout_action(self) -> int:
        return own_rollout_action(self)

    def fingerprint(self) -> int:
        key = int(self.state.left[0])
        for seat in range(len(self.team)):
            key = key * 1_000_003 + self.state.cells[seat] * 4 + self.state.facing[seat]
        return key


def imagine(
    view: ForagingView, distances: Table, samples: Guesses, seat: int, reward: float, stream: Stream
) -> Imagined:
    """The planner's own column of `samples` says how it plays beyond the tree."""
    seats = samples.shape[1]
    return Imagined(
        board=view.board,
        present=view.state,
        distances=distances,
        samples=samples,
        seat=seat,
        reward=reward,
        state=view.state.copy(),
        referee=rules.make_referee(view.board, np.zeros(seats), stream),
        team=np.empty(seats, GUESS),
        levels=np.zeros(seats),
        actions=np.zeros(seats, np.int32),
    )


@compiled
def search_foraging(world: Imagined, tree: Tree, budget: Budget) -> tuple[int, int]:
    return search(world, tree, budget)


@inlined
def return_to_present(world: Imagined, draw: int) -> None:
    rules.restore(world.state, world.present)
    for seat in range(len(world.team)):
        guess = world.samples[draw % len(world.samples), seat]
        world.team[seat] = guess
        world.levels[seat] = guess.level
        world.referee.strengths[seat] = guess.level * guess.lifts


@inlined
def play_step(world: Imagined, action: int) -> int:
    """Imagine the others' actions, play them with the planner's, and count the items collected."""
    decide_all(world, action)
    return rules.step(world.board, world.state, world.referee, world.actions)


@inlined
def decide_all(world: Imagined, action: int) -> None:
    for seat in range(len(world.team)):
        world.actions[seat] = action if seat == world.seat else imagined_action(world, seat)


@inlined
def synchronise(world: Imagined, seed: int, draw: int, step: int) -> None:
    """Common random numbers: futures of the same draw meet the same luck at each step."""
    world.referee.stream[0] = seed + (draw << 32) + step


@inlined
def own_rollout_action(world: Imagined) -> int:
    me = world.team[world.seat]
    if me.kind == ROVER:
        return below(world.referee.stream, ACTIONS)
    return _go_for(
        world, world.seat, _gather(world.distances, world.board, world.state, world.seat, me)
    )


@inlined
def imagined_action(world: Imagined, seat: int) -> int:
    """Draw a guessed agent's next action, and bring its target up to date."""
    board, state, guess = world.board, world.state, world.team[seat]
    if guess.kind == ROVER:
        return below(world.referee.stream, ACTIONS)
    if guess.kind == STATUE:
        return LOAD
    if guess.kind == GATHERER:
        target = _gather(world.distances, board, state, seat, guess)
    else:
        target = keep_or_choose(board, state, seat, guess, world.levels)
        if target == NO_ITEM:
            return one_of(world.referee.stream, idle_ways(board, state, seat, guess, world.levels))
    return _go_for(world, seat, target)


@inlined
def idle_ways(board: Board, state: State, seat: int, guess: Guess, levels: Floats) -> int:
    """The set of moves of a teammate that has no target."""
    leader = followed(board, state, seat, guess, levels)
    return ANY_MOVE if leader == NOBODY else ways_after(board, state, seat, leader)


@inlined
def _gather(distances: Table, board: Board, state: State, seat: int, guess: Guess) -> int:
    if guess.target == NO_ITEM or not is_present(board, state, guess.target):
        guess.target = nearest_item(distances, state, seat)
    return int(guess.target)


@inlined
def _go_for(world: Imagined, seat: int, target: int) -> int:
    if target == NO_ITEM:
        return below(world.referee.stream, MOVES)
    return head_for(world.distances, world.board, world.state, seat, target, world.referee.stream)
