"""Many boards, played at once in compiled code. See docs/training.md.

A board is a `Scene` whose `team` is the truth, and whose present is its state: the two share their
arrays. Agents are numbered by slot, with those that the caller drives first.

A world supplies these, and nothing more:

1. `make_board(opening) -> (scene, workspace)`, which its class names in `boards`. The workspace is
   a NamedTuple of whatever only boards need, such as a generator's scratch arrays, or None. Each
   board gets its own copy of every writable array, and shares all else. The result must have the
   same types and shapes for every seed.
2. The scene's `reset`, `step` and `is_over`, as for the search.
3. The scene's `observe`, which fills the layout that the world's `Observer` describes.
4. The scene's `scatter`, or else `draw`, for the opening of each episode after a seeded one.
5. Where their defaults below will not do, the scene's `prepare`, `refresh` and `is_finished`.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.agents.search import is_over
from adhoclab.agents.types.compiled import (
    Families,
    Scene,
    draw_action,
    is_legal,
    reset,
    scatter,
    step,
)
from adhoclab.agents.types.guesses import NO_TARGET, Guesses, GuessFormat
from adhoclab.sim.arrays import NOTHING, Bools, Floats, Ints, Observations
from adhoclab.sim.compiled import compiled, inlined, natural, operation, read_only
from adhoclab.sim.rng import Purpose, Stream, below, generator, slip, stream_from
from adhoclab.sim.stacks import nth

DRAWN = -1  # the kind of a teammate whose type is drawn for each episode

Workspace = Any
Actions = NDArray[np.int64]  # [board, slot]
Boards = NDArray[np.intp]  # some of their numbers


@dataclass(frozen=True)
class Opening:
    """The episode that `adhoclab run` plays for a seed, which a world makes into a board."""

    world: Any  # with its settings
    setup: Any
    seed: int
    seats: list[int]  # [slot]
    kinds: list[int]  # [seat]: the number of its type
    stream: Stream  # the scene's, from which later episodes are drawn
    has_types: bool  # whether anyone is played by a type. If not, their tables can be left empty
    models: Any  # of those types

    def team(self, form: GuessFormat) -> Guesses:
        """The true guess at each seat."""
        rows = [form.true(self.setup, seat, kind) for seat, kind in enumerate(self.kinds)]
        return np.concatenate(rows, dtype=form.dtype)

    def rules_stream(self) -> Stream:
        """The one that the Mesa model's rules draw from."""
        return stream_from(generator(self.seed, Purpose.WORLD))


@operation
def draw(self: Scene, workspace: Workspace, seats: Ints) -> None:
    """Draw an opening position, and the parameters in `team`. It may reorder `seats`."""
    scatter(self)


@operation
def prepare(self: Scene, workspace: Workspace, seats: Ints) -> None:
    """Work out what follows from an opening position, such as tables of distances."""


@operation
def refresh(self: Scene, workspace: Workspace, reward: float) -> None:
    """Bring the types' tables up to date after a step. A search does without this."""


@operation
def is_finished(self: Scene) -> bool:
    """Whether the task is done, as opposed to the steps running out."""
    return is_over(self)


@operation
def observe(
    self: Scene, workspace: Workspace, seats: Ints, actions: Ints, tasks: Floats, out: Observations
) -> None:
    """Fill `out[slot]` for each driven slot, given the last `actions` and the task it is told."""
    raise NotImplementedError


class Board(NamedTuple):
    scene: Scene
    workspace: Workspace
    seats: Ints  # [slot]
    tasks: Floats  # [slot]: the true task for a teammate, and NOTHING for the others
    actions: Ints  # [seat]: the last that were played
    streams: NDArray[np.uint64]  # [seat]: each agent's own random numbers


class Lineup(NamedTuple):
    """Who plays, which is the same on every board."""

    driven: int  # how many slots the caller has
    kinds: Ints  # [slot]: the number of its type, or DRAWN
    pool: Ints  # the kinds that are drawn from
    is_teammate: Bools  # [slot]
    noise: float  # the teammates'
    tasks: int  # how many the task is drawn from, or 0 if it stays as it is


@compiled
def start_all(stack: Board, lineup: Lineup, is_laid: bool, boards: Boards) -> None:
    """Start from the position that is laid on each board, or else from a drawn one."""
    for number in boards:
        board = nth(stack, number)
        scene, needs_drawing = board.scene, not is_laid
        while True:
            if needs_drawing:
                _draw_task(scene.team, scene.stream, lineup)
                draw(scene, board.workspace, board.seats)
                _draw_types(scene.team, scene.stream, lineup, board.seats)
            reset(scene)
            prepare(scene, board.workspace, board.seats)
            if not is_finished(scene):
                break
            needs_drawing = True  # since it was over before its first step
        for slot in range(len(board.seats)):
            board.tasks[slot] = scene.team[0].task if lineup.is_teammate[slot] else NOTHING
            board.actions[slot] = NOTHING


@compiled
def play_all(
    stack: Board,
    lineup: Lineup,
    types: Families | None,
    given: Actions,
    rewards: Floats,
    finished: Bools,
    boards: Boards,
) -> None:
    """Play the given actions beside the types' own, and write the team's rewards."""
    for index in boards:
        number = natural(index)
        board = nth(stack, number)
        for slot in range(lineup.driven):
            seat = natural(board.seats[slot])
            board.actions[seat] = _legal_or_first(board.scene, seat, given[number, slot])
        if types is not None:
            _decide(board.scene, types, lineup, board.seats, board.streams, board.actions)
        rewards[number] = step(board.scene, board.actions)
        if types is not None:
            refresh(board.scene, board.workspace, rewards[number])
        finished[number] = is_finished(board.scene)


@compiled
def observe_all(stack: Board, out: Observations, boards: Boards) -> None:
    """Fill a row of `out` for each of these boards in turn."""
    for row in range(len(boards)):
        board = nth(stack, natural(boards[row]))
        actions = read_only(board.actions)
        observe(board.scene, board.workspace, board.seats, actions, board.tasks, out[row])


@inlined
def _legal_or_first(scene: Scene, seat: int, action: int) -> int:
    if is_legal(scene, seat, action):
        return action
    first = 0
    while not is_legal(scene, seat, first):
        first += 1
    return first


@inlined
def _decide(
    scene: Scene, types: Families, lineup: Lineup, seats: Ints, streams: Stream, actions: Ints
) -> None:
    """Each undriven agent acts with its own stream, as it does in the Mesa model."""
    stream, boards_own = scene.stream, scene.stream[0]
    for slot in range(lineup.driven, len(seats)):
        seat = natural(seats[slot])
        stream[0] = streams[seat]
        actions[seat] = draw_action(types, scene, seat, natural(0))
        if lineup.noise > 0 and lineup.is_teammate[slot]:
            actions[seat] = slip(stream, lineup.noise, actions[seat], len(scene.scratch))
        streams[seat] = stream[0]
    stream[0] = boards_own


@inlined
def _draw_task(team: Guesses, stream: Stream, lineup: Lineup) -> None:
    if lineup.tasks:
        task = below(stream, lineup.tasks)
        for seat in range(len(team)):
            team[seat].task = task


@inlined
def _draw_types(team: Guesses, stream: Stream, lineup: Lineup, seats: Ints) -> None:
    for slot in range(len(seats)):
        me, kind = team[seats[slot]], lineup.kinds[slot]
        me.kind = lineup.pool[below(stream, len(lineup.pool))] if kind == DRAWN else kind
        me.target, me.memory = NO_TARGET, 0
