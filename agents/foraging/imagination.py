"""Foraging as a planner imagines it: the real rules, and guessed teammates."""

from typing import NamedTuple

import numpy as np

from adhoclab.agents.foraging.ambush import ambush_ways
from adhoclab.agents.foraging.distances import (
    ANY_MOVE,
    Distances,
    Table,
    head_for,
    nearest_item,
    one_of,
    ways_towards,
)
from adhoclab.agents.foraging.guesses import (
    AMBUSHER,
    GATHERER,
    GUESS,
    ROVER,
    STATUE,
    Guess,
    Guesses,
)
from adhoclab.agents.foraging.targets import NOBODY, followed, keep_or_choose
from adhoclab.agents.search import Budget, Tree, search
from adhoclab.sim.arrays import Floats, Ints
from adhoclab.sim.chance import Stream, below, stream_from, uniform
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
from adhoclab.sim.foraging.view import UNSEEN, ForagingView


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
    foreseen: Ints  # [seat]: its action in the first step, if that is known, or UNSEEN
    draw: Ints  # [1]: which sample this future has
    elapsed: Ints  # [1]: steps since the present
    common_seed: int  # 0 unless futures are paired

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


class Imagination:
    """Makes one planner's `Imagined` worlds. Beyond its tree, it plays as the kind `rollout`."""

    def __init__(
        self,
        seat: int,
        rng: np.random.Generator,
        rollout: int,
        *,
        helps: bool = True,
        paired: bool = False,
    ) -> None:
        self.seat, self.rollout, self.helps, self.paired = seat, rollout, helps, paired
        self.distances = Distances()
        self.stream = stream_from(rng)

    def of(self, view: ForagingView, samples: Guesses) -> Imagined:
        seats = samples.shape[1]
        _write_in_planner(samples, self.seat, self.rollout, self.helps)
        return Imagined(
            board=view.board,
            present=view.state,
            distances=self.distances.to_items(view),
            samples=samples,
            seat=self.seat,
            reward=(1 if self.helps else -1) / max(int(view.state.left[0]), 1),
            state=view.state.copy(),
            referee=rules.make_referee(view.board, np.zeros(seats), self.stream),
            team=np.empty(seats, GUESS),
            levels=np.zeros(seats),
            actions=np.zeros(seats, np.int32),
            foreseen=np.full(seats, UNSEEN, np.int32),
            draw=np.zeros(1, np.int32),
            elapsed=np.zeros(1, np.int32),
            common_seed=_fresh_seed(self.stream) if self.paired else 0,
        )


@compiled
def _write_in_planner(samples: Guesses, seat: int, kind: int, lifts: bool) -> None:
    for draw in range(len(samples)):
        me = samples[draw, seat]
        me.kind, me.target, me.level, me.lifts = kind, NO_ITEM, 1.0, lifts


@compiled
def _fresh_seed(stream: Stream) -> int:
    return 1 + int(uniform(stream) * 2.0**53)


@compiled
def search_foraging(world: Imagined, tree: Tree, budget: Budget) -> tuple[int, int]:
    return search(world, tree, budget)


@inlined
def return_to_present(world: Imagined, draw: int) -> None:
    rules.restore(world.state, world.present)
    world.draw[0], world.elapsed[0] = draw, 0
    _share_luck(world)
    for seat in range(len(world.team)):
        guess = world.samples[draw % len(world.samples), seat]
        world.team[seat] = guess
        world.levels[seat] = guess.level
        world.referee.strengths[seat] = guess.level * guess.lifts


@inlined
def play_step(world: Imagined, action: int) -> int:
    """Imagine the others' actions, play them with the planner's, and count the items collected."""
    for seat in range(len(world.team)):
        world.actions[seat] = action if seat == world.seat else imagined_action(world, seat)
    if world.elapsed[0] == 0:
        for seat in range(len(world.team)):
            if world.foreseen[seat] != UNSEEN:
                world.actions[seat] = world.foreseen[seat]
    collected = rules.step(world.board, world.state, world.referee, world.actions)
    world.elapsed[0] += 1
    _share_luck(world)
    return collected


@inlined
def _share_luck(world: Imagined) -> None:
    """Common random numbers: futures of one draw meet the same luck at each step."""
    if world.common_seed:
        world.referee.stream[0] = world.common_seed + (world.draw[0] << 32) + world.elapsed[0]


@inlined
def own_rollout_action(world: Imagined) -> int:
    me = world.team[world.seat]
    if me.kind == ROVER:
        return below(world.referee.stream, ACTIONS)
    if me.kind == AMBUSHER:
        ways = ambush_ways(world.distances, world.board, world.state, world.seat, world.team)
        return one_of(world.referee.stream, ways)
    return _go_for(world, world.seat, _gather(world, world.seat))


@inlined
def imagined_action(world: Imagined, seat: int) -> int:
    """Draw a guessed agent's next action, and bring its target up to date."""
    board, state, guess = world.board, world.state, world.team[seat]
    if guess.kind == ROVER:
        return below(world.referee.stream, ACTIONS)
    if guess.kind == STATUE:
        return LOAD
    if guess.kind == GATHERER:
        target = _gather(world, seat)
    else:
        target = keep_or_choose(board, state, seat, guess, world.levels)
        if target == NO_ITEM:
            return one_of(world.referee.stream, idle_ways(board, state, seat, guess, world.levels))
    return _go_for(world, seat, target)


@inlined
def idle_ways(board: Board, state: State, seat: int, guess: Guess, levels: Floats) -> int:
    """The set of moves of a teammate that has no target."""
    leader = followed(board, state, seat, guess, levels)
    return ANY_MOVE if leader == NOBODY else ways_towards(board, state, seat, state.cells[leader])


@inlined
def _gather(world: Imagined, seat: int) -> int:
    guess = world.team[seat]
    if guess.target == NO_ITEM or not is_present(world.state, guess.target):
        guess.target = nearest_item(world.distances, world.state, seat)
    return int(guess.target)


@inlined
def _go_for(world: Imagined, seat: int, target: int) -> int:
    if target == NO_ITEM:
        return below(world.referee.stream, MOVES)
    return head_for(world.distances, world.board, world.state, seat, target, world.referee.stream)
