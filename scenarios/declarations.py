"""What a world's class declares, checked once so that a slip gets a message and not a result."""

import math
from collections import Counter
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from keyword import iskeyword
from numbers import Real
from typing import Any

from adhoclab.sim.errors import BadInputError
from adhoclab.sim.frame import Role
from adhoclab.sim.settings import fold_key

_RESULTS = {"combination", "finished", "reward", "seed", "step", "steps", "variant", "version"}
_GUESS = {"honest", "kind", "memory", "particle", "target", "task"}  # a guess's own fields
_DECLARED = {"empty_seat_action", "reward_scale", "sees_actions", "tasks", "teammate_count"}
_ROLES = (Role.LEARNER, Role.TEAMMATE)


def actions_by_role(world: Any) -> dict[Role, tuple[str, ...]]:
    """An adversary has a teammate's, or else they would give it away."""
    actions = world.actions
    return {it: tuple(actions[it] if isinstance(actions, Mapping) else actions) for it in _ROLES}


@cache
def check_declarations(world: Any) -> None:
    try:
        _check_names(world)
        _check_settings(world)
        _check_picture(world)
        _check_parameters(world.parameters)
        if world.reward_scale == 0:
            raise ValueError("reward_scale should be about what a good episode earns, and not 0")
    except ValueError as error:
        raise BadInputError(f"{world.__name__}: {error}") from None


def _check_names(world: Any) -> None:
    actions, types = getattr(world, "actions", None), getattr(world, "teammate_types", None)
    if isinstance(actions, Mapping) and set(actions) != set(_ROLES):
        raise ValueError(
            "actions by role should have the keys 'learner' and 'teammate'; an adversary has "
            "a teammate's"
        )
    lists = list(actions.values()) if isinstance(actions, Mapping) else [actions]
    for member, names in [*(("actions", each) for each in lists), ("tasks", world.tasks)]:
        is_list = isinstance(names, tuple | list) and all(isinstance(it, str) for it in names)
        if not (is_list and names):
            advice = f"; one name needs a comma, as in ({names!r},)" * isinstance(names, str)
            raise ValueError(f"{member} should be a tuple of names, not {names!r}{advice}")
    if not (isinstance(types, Mapping) and all(isinstance(it, type) for it in types.values())):
        raise ValueError(f"teammate_types should be a dict of classes by name, not {types!r}")
    for name, kind in types.items():
        if not (hasattr(kind, "checked_act") or hasattr(kind, "_fields")):  # or it is compiled
            raise ValueError(f"teammate_types: {name} should extend adhoclab.Policy")
    if world.empty_seat_action not in (None, *actions_by_role(world)[Role.TEAMMATE]):
        raise ValueError("empty_seat_action should be the name of one of a teammate's actions")


def _check_settings(world: Any) -> None:
    for name, value in vars(world).items():
        if isinstance(value, int | float | str | tuple) and name not in _DECLARED:
            for meant in get_close_matches(name, _DECLARED - vars(world).keys(), cutoff=0.85):
                raise ValueError(f"{name} means nothing to a world; did you mean {meant}?")
    for key, count in Counter(map(fold_key, world.model_fields)).items():
        if key in _RESULTS:
            raise ValueError(f"{key}: results have a field of this name, so rename the setting")
        if count > 1:
            raise ValueError(f"{key}: settings match in any letter case, so rename one of these")


def _check_picture(world: Any) -> None:
    if isinstance(artist := getattr(world, "artist", None), str) and ":" in artist:
        raise ValueError(
            "artist: a world draws its own picture, so give it a method "
            "draw(self, painter, state) instead; see docs/viewer.md"
        )


def _check_parameters(ranges: Any) -> None:
    if not isinstance(ranges, Mapping):
        raise ValueError(f"parameters should be a dict of ranges by name, not {ranges!r}")
    for name, ends in ranges.items():
        is_word = str(name).isidentifier() and not name.startswith("_")
        if not is_word or name in _GUESS or iskeyword(name):
            raise ValueError(f"parameters: {name!r} is taken, or is no plain word; rename it")
        is_pair = isinstance(ends, tuple | list) and len(ends) == 2
        is_finite = is_pair and all(isinstance(it, Real) and math.isfinite(it) for it in ends)
        if not (is_finite and ends[0] <= ends[1]):
            raise ValueError(f"parameters: {name} should be (lowest, highest), not {ends!r}")
