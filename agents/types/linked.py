"""Users' compiled types, as the search and the estimators call them: by address, and checked."""

import ctypes
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from adhoclab.agents.types.compiled import BY_CHANCE, CompiledType, Scene, is_legal, random_action
from adhoclab.agents.types.guesses import Guess
from adhoclab.sim.arrays import Floats
from adhoclab.sim.compiled import call_python, inlined, operation
from adhoclab.sim.linking import CALLEE, Callee, Links, call_linked, links_to, whole_number
from adhoclab.sim.policy import ROUNDING, valid_action, valid_probabilities
from adhoclab.sim.rng import pick
from adhoclab.sim.translation import Translation

METHODS = ("act", "probabilities", "sample", "choose", "follow")
ACT, PROBABILITIES, SAMPLE, CHOOSE, FOLLOW = range(len(METHODS))


_by_id: dict[int, "UsersType"] = {}  # all that were ever made, which links may still lead to


class UsersType:
    """One class with one set of options, compiled in this process."""

    def __init__(self, name: str, callees: list[Callee | None], model: Any = None) -> None:
        self.name, self.callees, self.model = name, callees, model
        _by_id[id(self)] = self

    def __call__(self, method: int, value: int, count: int) -> None:
        """Raise the error that plain Python would, for a result that compiled code found wrong."""
        name = self.name
        if method == CHOOSE:
            raise ValueError(f"{name} chose {value}; it should choose one that is there, or -1")
        if method == PROBABILITIES:
            valid_probabilities(list((ctypes.c_double * count).from_address(value)), count, name)
        raise ValueError(f"{name} played {valid_action(value, count, name)}, which is not legal")

    def __deepcopy__(self, memo: Any) -> "UsersType":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        if self.model is None:
            raise TypeError("a simulator of a compiled world cannot be pickled")
        return users_type, (self.model,)


_latest: dict[Any, tuple[Translation, UsersType]] = {}  # by class and options


def users_type(model: CompiledType) -> UsersType:
    """It is compiled again only if something that its code reads has changed."""
    key = type(model), *((each.dtype, each.shape, each.tobytes()) for each in map(np.array, model))
    if key not in _latest or not _latest[key][0].is_current():
        translation = Translation(allocates=False)
        callees = [_callee(model, method, translation) for method in METHODS]
        _latest[key] = translation, UsersType(type(model).__name__, callees, model)
    return _latest[key][1]


def _callee(model: CompiledType, method: str, translation: Translation) -> Callee | None:
    if not (defined := translation.read(lambda: getattr(type(model), method, None))):
        return None
    function = translation.function(defined)

    def answer(arguments: Any) -> int:
        return whole_number(function(model, *arguments))

    def fill(arguments: Any) -> int:
        function(model, *arguments)
        return 0

    entry = translation.wrapper(fill if method == "probabilities" else answer)
    return Callee(f"{type(model).__name__}.{method}()", entry)


@operation
def handed(self: Scene) -> Any:
    """What a user's code is given for a scene."""
    return self


class Linked(NamedTuple):
    """A compiled type that is whichever of a user's its guess names."""

    links: Links  # [kind, method]
    owners: Links  # [kind]: the `id` of its UsersType

    def act(self, scene: Scene, seat: int, me: Guess) -> int:
        return _action(self, ACT, scene, seat, me)

    def probabilities(self, scene: Scene, seat: int, me: Guess, out: Floats) -> None:
        _fill(self, scene, seat, me, out)

    def sample(self, scene: Scene, seat: int, me: Guess) -> int:
        if defines(self, me, SAMPLE):
            return _action(self, SAMPLE, scene, seat, me)
        if not defines(self, me, PROBABILITIES):
            return random_action(scene, seat)
        _fill(self, scene, seat, me, scene.scratch)
        return pick(scene.stream, scene.scratch)

    def __reduce__(self) -> tuple[Any, ...]:
        return linked, ([_by_id.get(owner) for owner in self.owners.tolist()],)


def linked(types: Sequence[UsersType | None]) -> Linked:
    """For each kind, its user's type, or None if it is another's."""
    callees = [it for each in types for it in (each.callees if each else [None] * len(METHODS))]
    owners = np.array([id(each) if each else 0 for each in types], np.int64)
    return Linked(links_to(callees).reshape(len(types), len(METHODS), 3), owners)


@inlined
def defines(types: Linked, me: Guess, method: int) -> bool:
    return bool(types.links[me.kind, method, CALLEE])


@inlined
def refuse(types: Linked, me: Guess, method: int, value: int, count: int) -> None:
    call_python(types.owners[me.kind], method, value, count)


@inlined
def _action(types: Linked, method: int, scene: Scene, seat: int, me: Guess) -> int:
    if not defines(types, me, method):
        return BY_CHANCE
    action: int = call_linked(types.links[me.kind, method], (handed(scene), seat, me))
    if method == ACT and action == BY_CHANCE:
        return action
    if not (0 <= action < len(scene.scratch) and is_legal(scene, seat, action)):
        refuse(types, me, method, action, len(scene.scratch))
    return action


@inlined
def _fill(types: Linked, scene: Scene, seat: int, me: Guess, out: Floats) -> None:
    is_defined = defines(types, me, PROBABILITIES)
    for action in range(len(out)):
        out[action] = 0 if is_defined else 1 / len(out)
    if is_defined:
        call_linked(types.links[me.kind, PROBABILITIES], (handed(scene), seat, me, out))
    total = least = 0.0
    for action in range(len(out)):
        total += out[action]
        least = min(least, out[action])
    if not (abs(total - 1) < ROUNDING and least >= 0):
        refuse(types, me, PROBABILITIES, out.ctypes.data, len(out))
