"""States and views: NamedTuples of numbers, of tuples of them and, if compiled, of arrays."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from adhoclab.sim.arrays import frozen
from adhoclab.sim.errors import BadInputError

State = Any

_TAKEN = {"last_actions", "true_task", "own_parameters", "step", "finished", "reward"}


def checked(state: State, world: str, noun: str, *, allows_arrays: bool) -> State:
    """Agents and simulations share states and views, so nothing in one may be changeable."""
    if not hasattr(state, "_asdict"):
        raise BadInputError(f"{world}: a {noun} should be a NamedTuple, not {state!r}")
    for name, value in state._asdict().items():
        if name in _TAKEN:  # by observations and frames
            raise BadInputError(f"{world}: the name {name!r} is taken; rename that field")
        is_array = allows_arrays and isinstance(value, np.ndarray) and value.dtype.kind in "biuf"
        if not is_array and _shape(value) is None:
            others = "list or text" if allows_arrays else "list, text or array"
            raise BadInputError(
                f"{world}: a {noun}'s {name} should be a number, or tuples of numbers whose "
                f"rows are equally long, with no {others} in it, not {value!r}"
            )
    return state


def identity(state: State) -> Hashable:
    """A key that equal states share."""
    return tuple([part.tobytes() if type(part) is np.ndarray else part for part in state])


def read_only(state: State) -> State:
    if not hasattr(state, "_make"):  # which `checked` explains
        return state
    return state._make([frozen(part) if type(part) is np.ndarray else part for part in state])


def writable(state: State) -> State:
    return state._make([part.copy() if type(part) is np.ndarray else part for part in state])


def as_tuples(value: Any) -> Any:
    """Nested lists as nested tuples."""
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value


def _shape(value: object) -> tuple[int, ...] | None:
    """That of the array of numbers that a value would make, or None if it would make none."""
    if not isinstance(value, tuple):
        return () if np.isscalar(value) and np.asarray(value).dtype.kind in "biuf" else None
    first, *others = set(map(_shape, value)) or {()}
    return None if others or first is None else (len(value), *first)
