"""Foraging as a planner imagines it: the real rules, and guessed teammates."""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.foraging.distances import (
    ANY_ACTION,
    ANY_MOVE,
    Table,
    nearest_item,
    one_of,
    ways_after,
    ways_to,
)
from adhoclab.agents.foraging.guesses import GATHERER, ROVER, STATUE, Guess, Guesses
from adhoclab.agents.foraging.targets import NOBODY, followed, keep_or_choose
from adhoclab.agents.search import Budget, Tree, search
from adhoclab.sim.arrays import Floats, Ints
from adhoclab.sim.chance import Stream
from adhoclab.sim.compiled import compiled, inlined
from adhoclab.sim.foraging import rules
from adhoclab.sim.foraging.rules import LOAD, NO_ITEM, Board, Referee, State, is_present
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
        return one_of(self.referee.stream, _own_ways(self))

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
        team=samples[0].copy(),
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
    board, state, stream = world.board, world.state, world.referee.stream
    for seat in range(len(world.team)):
        if seat != world.seat:
            ways = ways_of(world.distances, board, state, seat, world.team[seat], world.levels)
            world.actions[seat] = one_of(stream, ways)
    world.actions[world.seat] = action
    return rules.step(board, state, world.referee, world.actions)


@inlined
def ways_of(
    distances: Table, board: Board, state: State, seat: int, guess: Guess, levels: Floats
) -> int:
    """The set of actions that a guessed agent takes one of. Its target is brought up to date."""
    if guess.kind == ROVER:
        return ANY_ACTION
    if guess.kind == STATUE:
        return 1 << LOAD
    if guess.kind == GATHERER:
        target = _gather(distances, board, state, seat, guess)
    else:
        target = keep_or_choose(board, state, seat, guess, levels)
        leader = followed(board, state, seat, guess, levels) if target == NO_ITEM else NOBODY
        if leader != NOBODY:
            return ways_after(board, state, seat, leader)
    return ANY_MOVE if target == NO_ITEM else ways_to(distances, board, state, seat, target)


@inlined
def _gather(distances: Table, board: Board, state: State, seat: int, guess: Guess) -> int:
    if guess.target == NO_ITEM or not is_present(board, state, guess.target):
        guess.target = nearest_item(distances, state, seat)
    return int(guess.target)


@inlined
def _own_ways(world: Imagined) -> int:
    me = world.team[world.seat]
    if me.kind == ROVER:
        return ANY_ACTION
    target = _gather(world.distances, world.board, world.state, world.seat, me)
    if target == NO_ITEM:
        return ANY_MOVE
    return ways_to(world.distances, world.board, world.state, world.seat, target)
