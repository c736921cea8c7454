"""Many boards, played at once in compiled code. See docs/training.md.

An arena is one board of some world: a NamedTuple of arrays, with a method for each operation
below. The guesses in its scene's `team` are the truth. Agents are numbered by slot, with those that
the caller drives first, and `seats[slot]` says where each sits.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.agents.types.compiled import Families, Scene, draw_action
from adhoclab.agents.types.guesses import NO_TARGET, Guesses
from adhoclab.sim.arrays import NOTHING, Bools, Floats, Ints, Observations
from adhoclab.sim.compiled import compiled, inlined, natural, operation
from adhoclab.sim.rng import Stream, below, slip
from adhoclab.sim.stacks import nth

DRAWN = -1  # the kind of a teammate whose type is drawn for each episode

Arena = Any
Actions = NDArray[np.int64]  # [board, slot]
Boards = NDArray[np.intp]  # some of their numbers


@operation
def draw(self: Arena, seats: Ints) -> None:
    """Draw an opening position, and all that is hidden but the types. It may reorder `seats`."""
    raise NotImplementedError


@operation
def prepare(self: Arena, seats: Ints) -> None:
    """Work out what follows from an opening position."""
    raise NotImplementedError


@operation
def scene_of(self: Arena) -> Scene:
    """The position, as types read it."""
    raise NotImplementedError


@operation
def play(self: Arena, actions: Ints) -> float:
    """Play a joint action by the rules, and return the team's reward."""
    raise NotImplementedError


@operation
def is_finished(self: Arena) -> bool:
    raise NotImplementedError


@operation
def observe(self: Arena, seats: Ints, actions: Ints, out: Observations) -> None:
    """Fill `out[slot]` for each driven slot. `actions` are the last that were played."""
    raise NotImplementedError


class Game(NamedTuple):
    arena: Arena
    seats: Ints  # [slot]
    actions: Ints  # [seat]: the last that were played
    streams: NDArray[np.uint64]  # [seat]: each agent's own luck


class Cast(NamedTuple):
    """Who plays, which is the same on every board."""

    driven: int  # how many slots the caller has
    kinds: Ints  # [slot]: the number of its type, or DRAWN
    pool: Ints  # the kinds that are drawn from
    noise: Floats  # [slot]


@compiled
def start_all(games: Game, cast: Cast, is_laid: bool, boards: Boards) -> None:
    """Start from the position that is laid on each board, or else from a drawn one."""
    for board in boards:
        game, is_drawn, is_ready = nth(games, board), not is_laid, False
        while not is_ready:
            if is_drawn:
                draw(game.arena, game.seats)
                scene = scene_of(game.arena)
                _draw_types(scene.team, scene.stream, cast, game.seats)
            prepare(game.arena, game.seats)
            is_ready, is_drawn = not is_finished(game.arena), True  # a prey may start surrounded
        for seat in range(len(game.actions)):
            game.actions[seat] = NOTHING


@compiled
def play_all(
    games: Game,
    cast: Cast,
    types: Families | None,
    given: Actions,
    rewards: Floats,
    finished: Bools,
    boards: Boards,
) -> None:
    """Play the given actions beside the types' own, and write the team's rewards."""
    for number in boards:
        board = natural(number)
        game = nth(games, board)
        for slot in range(cast.driven):
            game.actions[natural(game.seats[slot])] = given[board, slot]
        if types is not None:
            _decide(scene_of(game.arena), types, cast, game.seats, game.streams, game.actions)
        rewards[board] = play(game.arena, game.actions)
        finished[board] = is_finished(game.arena)


@compiled
def observe_all(games: Game, out: Observations, boards: Boards) -> None:
    """Fill a row of `out` for each of these boards in turn."""
    for row in range(len(boards)):
        game = nth(games, natural(boards[row]))
        observe(game.arena, game.seats, game.actions, out[row])


@inlined
def _decide(
    scene: Scene, types: Families, cast: Cast, seats: Ints, streams: Stream, actions: Ints
) -> None:
    """Each undriven agent acts with its own stream, as it does in the Mesa model."""
    stream, boards_own = scene.stream, scene.stream[0]
    for slot in range(cast.driven, len(seats)):
        seat = natural(seats[slot])
        stream[0] = streams[seat]
        actions[seat] = draw_action(types, scene, seat, natural(0))
        if cast.noise[slot] > 0:
            actions[seat] = slip(stream, cast.noise[slot], actions[seat], len(scene.scratch))
        streams[seat] = stream[0]
    stream[0] = boards_own


@inlined
def _draw_types(team: Guesses, stream: Stream, cast: Cast, seats: Ints) -> None:
    for slot in range(len(seats)):
        me, kind = team[seats[slot]], cast.kinds[slot]
        me.kind = cast.pool[below(stream, len(cast.pool))] if kind == DRAWN else kind
        me.target, me.memory = NO_TARGET, 0
