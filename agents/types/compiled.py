"""The compiled form of a type: a NamedTuple of options, with any of the three methods below.

Each is given the world's `scene`, the agent's `seat`, and `me`, the guess at that agent.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

from adhoclab.agents.types.guesses import Guess, Guesses
from adhoclab.sim.arrays import Bools, Floats, Ints
from adhoclab.sim.compiled import OpenFamily, by_kind, compiled, inlined, operation
from adhoclab.sim.rng import Stream, below, pick

BY_CHANCE = -1
TOLD = -1  # the kind of an agent whose action is written in for it


class CompiledType(Protocol):
    """A NamedTuple. Each of `act`, `probabilities` and `sample` has a default, below."""

    def _asdict(self) -> dict[str, Any]: ...

    def __iter__(self) -> Iterator[Any]: ...


# Types of one class form a family, which is compiled once. Kinds count through the families.
Families = tuple[tuple[CompiledType, ...] | OpenFamily, ...]


class Scene(Protocol):
    """A world in compiled code: a NamedTuple of arrays, which hold a state and a present.

    It may also define any other operation on a scene, here or in `agents/boards.py`.
    """

    @property
    def team(self) -> Guesses:
        """A guess for each seat."""

    @property
    def stream(self) -> Stream: ...

    @property
    def scratch(self) -> Floats:
        """A number for each action."""

    def reset(self) -> None: ...

    def step(self, actions: Ints) -> float: ...

    def is_over(self) -> bool: ...

    def fingerprint(self) -> int: ...


@operation
def act(self: CompiledType, scene: Scene, seat: int, me: Guess) -> int:
    """The action that it is sure to take, or BY_CHANCE."""
    return BY_CHANCE


@operation
def probabilities(self: CompiledType, scene: Scene, seat: int, me: Guess, out: Floats) -> None:
    """Where it acts by chance, fill `out` with the probability of each action."""
    for action in range(len(out)):
        out[action] = 1 / len(out)


@operation
def sample(self: CompiledType, scene: Scene, seat: int, me: Guess) -> int:
    """Draw from `probabilities`. A type may have a quicker way."""
    probabilities(self, scene, seat, me, scene.scratch)
    return pick(scene.stream, scene.scratch)


@operation
def reset(self: Scene) -> None:
    """Go back to the present, with the hidden values that `team` now holds."""
    raise NotImplementedError


@operation
def step(self: Scene, actions: Ints) -> float:
    """Play a joint action by the rules, and return the team's reward."""
    raise NotImplementedError


@operation
def features(self: Scene, seat: int) -> int:
    """The row of a Q-table for the position, as a seat sees it."""
    raise NotImplementedError


@operation
def scatter(self: Scene) -> None:
    """After `reset`, go to a new opening position, for a game of practice. See `new_episode`."""


@operation
def is_legal(self: Scene, seat: int, action: int) -> bool:
    return True


@operation
def random_action(self: Scene, seat: int) -> int:
    """One of those that are legal."""
    return below(self.stream, len(self.scratch))


@inlined
def draw_legal(stream: Stream, legal: Bools) -> int:
    count = 0
    for action in range(len(legal)):
        count += legal[action]
    skip, drawn = below(stream, count), 0
    for action in range(len(legal) - 1):
        skip -= legal[action]
        drawn += skip >= 0
    return drawn


class Uniform(NamedTuple):
    def sample(self, scene: Scene, seat: int, me: Guess) -> int:
        return random_action(scene, seat)


UNIFORM = Uniform()


@by_kind
@inlined
def _action(model: CompiledType, scene: Scene, seat: int, me: Guess) -> int:
    action = act(model, scene, seat, me)
    return sample(model, scene, seat, me) if action == BY_CHANCE else action


@by_kind
@inlined
def _fill(model: CompiledType, scene: Scene, seat: int, me: Guess, out: Floats) -> None:
    action = act(model, scene, seat, me)
    if action == BY_CHANCE:
        probabilities(model, scene, seat, me, out)
    else:
        out[action] = 1


@inlined
def draw_action(types: Families, scene: Scene, seat: int, otherwise: int) -> int:
    """The next action of a seat's guess, or `otherwise` if its type is not compiled."""
    me = scene.team[seat]
    action: int = _action(types, me.kind, otherwise, scene, seat, me)
    return action


@compiled
def row_of(scene: Scene, seat: int) -> int:
    reset(scene)
    return features(scene, seat)


@compiled
def try_each_action(scene: Scene, seat: int, actions: Ints, rewards: Floats) -> None:
    """Fill `rewards[action]`, beside the others' `actions` and on common random numbers."""
    word = scene.stream[0]
    for action in range(len(rewards)):
        scene.stream[0], actions[seat] = word, action
        reset(scene)
        rewards[action] = step(scene, actions)
    reset(scene)


@compiled
def live_action(types: Families, scene: Scene, seat: int, me: Guesses) -> int:
    reset(scene)
    scene.team[seat] = me[0]
    action = draw_action(types, scene, seat, 0)
    me[0] = scene.team[seat]
    return action


@compiled
def predict(
    types: Families, scene: Scene, seat: int, guesses: Guesses, slips: Floats, out: Floats
) -> None:
    """Fill `out[guess, action]`, which starts at zero. `slips[action]` is its chance by mistake."""
    reset(scene)
    meant = 1.0
    for slip in slips:
        meant -= slip
    for index in range(len(guesses)):
        row = out[index]
        _fill(types, guesses[index].kind, None, scene, seat, guesses[index], row)
        for action in range(len(row)):
            row[action] = row[action] * meant + slips[action]
