"""Many copies of a nested NamedTuple of arrays, laid out so that compiled code can pick one."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numba
import numpy as np
from numba.extending import overload
from numpy.typing import NDArray

from adhoclab.sim.compiled import OPTIONS

Record = TypeVar("Record")


class Stack(NamedTuple):
    rows: NDArray[Any]  # [copy, ...]


def stacked(record: Record, count: int, stacks: dict[int, Stack] | None = None) -> Record:
    """Each writable array gets a row for each copy, and all else is shared.

    Two fields that hold one array still do, since `stacks` keeps each by the array's `id`.
    """
    stacks = {} if stacks is None else stacks
    value: Any = record
    if isinstance(value, np.ndarray) and value.flags.writeable:
        if id(value) not in stacks:
            stacks[id(value)] = Stack(np.repeat(value[None], count, axis=0))
        value = stacks[id(value)]
    elif hasattr(value, "_fields"):
        value = value._make(stacked(field, count, stacks) for field in value)
    return value  # type: ignore[no-any-return]


def bytes_each(record: Any) -> int:
    """What each copy of a record would take."""
    stacks: dict[int, Stack] = {}
    stacked(record, 1, stacks)
    return sum(stack.rows.nbytes for stack in stacks.values())


def copy_record(target: Any, source: Any) -> None:
    """Overwrite the arrays of a stack, or of one copy, but not those that are shared."""
    if isinstance(source, tuple):
        for pair in zip(target, source, strict=True):
            copy_record(*pair)
    elif isinstance(target, np.ndarray) and target.flags.writeable:
        target[...] = source


def nth(stack: Record, index: int) -> Record:
    """One copy, whose arrays are views of the stack's."""
    value: Any = stack
    if isinstance(value, Stack):
        value = value.rows[index]
    elif hasattr(value, "_fields"):
        value = value._make(nth(field, index) for field in value)
    return value  # type: ignore[no-any-return]


@overload(nth, jit_options=OPTIONS, strict=False)
def _compiled_nth(stack: Any, index: Any) -> Callable[..., Any]:
    classes: dict[str, Any] = {}

    def spelt(kind: Any, path: str) -> str:
        if not isinstance(kind, numba.types.BaseNamedTuple):
            return path
        if kind.instance_class is Stack:
            return f"{path}.rows[index]"
        classes[name := f"Record{len(classes)}"] = kind.instance_class
        fields = (spelt(it, f"{path}[{place}]") for place, it in enumerate(kind.types))
        return f"{name}({', '.join(fields)})"

    exec(f"def nth(stack, index): return {spelt(stack, 'stack')}", classes)
    return classes["nth"]  # type: ignore[no-any-return]
