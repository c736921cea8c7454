"""Compiled foragers that walk to a target. Such a type need only say how it chooses one."""

from typing import Any, NamedTuple, Protocol, runtime_checkable

from adhoclab.agents.foraging.distances import (
    ANY_MOVE,
    head_for,
    mask_to,
    mask_towards,
    momentum,
    nearest_item,
    one_of,
    share_of,
)
from adhoclab.agents.foraging.scene import ForagingScene
from adhoclab.agents.types.compiled import CompiledType, Families
from adhoclab.agents.types.guesses import Guess, Guesses
from adhoclab.agents.types.linked import CHOOSE, FOLLOW, Linked, defines, refuse
from adhoclab.sim.arrays import Floats, Ints
from adhoclab.sim.compiled import by_kind, compiled, inlined, natural, operation
from adhoclab.sim.foraging.rules import ACTIONS, LOAD, NO_ITEM, Board, State, is_present
from adhoclab.sim.grid import AWAY
from adhoclab.sim.linking import call_linked

NOBODY = -1


@runtime_checkable
class Chooser(CompiledType, Protocol):
    """A compiled type that leaves its moves to `Walking`. It may also define `follow`."""

    def choose(self, board: Board, state: State, seat: int, me: Guess, levels: Floats) -> int: ...


class SceneChooser(CompiledType, Protocol):
    """One that needs the whole scene to choose."""

    def next_target(self, scene: ForagingScene, seat: int, me: Guess) -> int: ...


AnyChooser = Chooser | SceneChooser


@operation
def choose(
    self: AnyChooser, board: Board, state: State, seat: int, me: Guess, levels: Floats
) -> int:
    """The item to go for, or NO_ITEM. It is asked when it has none, or the last has gone."""
    return NO_ITEM


@operation
def follow(
    self: AnyChooser, board: Board, state: State, seat: int, me: Guess, levels: Floats
) -> int:
    """The seat to walk after while it has no target, or NOBODY."""
    return NOBODY


@operation
def next_target(self: AnyChooser, scene: ForagingScene, seat: int, me: Guess) -> int:
    """`choose`, for a chooser that needs the whole scene."""
    return choose(self, scene.board, scene.state, seat, me, scene.levels)


@operation
def retarget(self: Any, board: Board, state: State, seat: int, me: Guess, levels: Floats) -> None:
    """Bring a guess's target up to date. A type that does not walk has none."""


class Walking(NamedTuple):
    """It keeps its target until that is gone. With none, it looks again at every step."""

    chooser: AnyChooser

    def retarget(self, board: Board, state: State, seat: int, me: Guess, levels: Floats) -> None:
        if is_aimless(state, me):
            me.target = choose(self.chooser, board, state, seat, me, levels)

    def probabilities(self, scene: ForagingScene, seat: int, me: Guess, out: Floats) -> None:
        way = _way(scene.state, seat, me)
        if _target(self.chooser, scene, seat, me) == NO_ITEM:
            mask = _idle_mask(self.chooser, scene, seat, me)
        else:
            mask = mask_to(scene.distances, scene.board, scene.state, seat, me.target) | way
        for action in range(ACTIONS):
            out[action] = share_of(action, mask)

    def sample(self, scene: ForagingScene, seat: int, me: Guess) -> int:
        way = _way(scene.state, seat, me)
        target = _target(self.chooser, scene, seat, me)
        if target == NO_ITEM:
            return one_of(scene.stream, _idle_mask(self.chooser, scene, seat, me))
        return head_for(scene.distances, scene.board, scene.state, seat, target, way, scene.stream)


class LinkedChooser(NamedTuple):
    """Whichever of a user's choosers its guess names."""

    types: Linked

    def choose(self, board: Board, state: State, seat: int, me: Guess, levels: Floats) -> int:
        link = self.types.links[me.kind, CHOOSE]
        item: int = call_linked(link, (board, state, seat, me, levels))
        if item != NO_ITEM and not (0 <= item < len(board.weights) and is_present(state, item)):
            refuse(self.types, me, CHOOSE, item, len(board.weights))
        return item

    def follow(self, board: Board, state: State, seat: int, me: Guess, levels: Floats) -> int:
        if not defines(self.types, me, FOLLOW):
            return NOBODY
        link = self.types.links[me.kind, FOLLOW]
        return int(call_linked(link, (board, state, seat, me, levels)))


class Nearest(NamedTuple):
    def next_target(self, scene: ForagingScene, seat: int, me: Guess) -> int:
        return nearest_item(scene.distances, scene.state, seat)


class Static(NamedTuple):
    def act(self, scene: ForagingScene, seat: int, me: Guess) -> int:
        return LOAD


GREEDY, STATIC = Walking(Nearest()), Static()


@inlined
def is_aimless(state: State, me: Guess) -> bool:
    return bool(me.target == NO_ITEM or not is_present(state, me.target))


@inlined
def _way(state: State, seat: int, me: Guess) -> int:
    return 0 if is_aimless(state, me) else momentum(state, seat)


@inlined
def _target(chooser: AnyChooser, scene: ForagingScene, seat: int, me: Guess) -> int:
    if is_aimless(scene.state, me):
        me.target = next_target(chooser, scene, seat, me)
    return int(me.target)


@inlined
def _leader(
    it: AnyChooser, board: Board, state: State, seat: int, me: Guess, levels: Floats
) -> int:
    leader = follow(it, board, state, seat, me, levels)
    return leader if 0 <= leader < len(state.cells) and state.cells[leader] != AWAY else NOBODY


@inlined
def _idle_mask(chooser: AnyChooser, scene: ForagingScene, seat: int, me: Guess) -> int:
    board, state = scene.board, scene.state
    leader = _leader(chooser, board, state, seat, me, scene.levels)
    return ANY_MOVE if leader == NOBODY else mask_towards(board, state, seat, state.cells[leader])


retarget_as = by_kind(retarget)


@compiled
def retarget_all(
    types: Families, board: Board, state: State, levels: Floats, seats: Ints, guesses: Guesses
) -> None:
    for row in range(len(seats)):
        if state.cells[seats[row]] != AWAY:
            for me in guesses[row]:
                retarget_as(types, me.kind, None, board, state, natural(seats[row]), me, levels)


@compiled
def intent(
    it: Chooser, board: Board, state: State, seat: int, me: Guesses, levels: Floats
) -> tuple[int, int]:
    """Whom it follows, and what it chooses, for Python to call with a row of one guess."""
    target = choose(it, board, state, seat, me[0], levels)
    return _leader(it, board, state, seat, me[0], levels), target
