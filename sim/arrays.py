"""Names for the kinds of array in use. Each function keeps to one, so it compiles once."""

from array import array as c_array
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Observations = NDArray[np.float32]
Fields = Mapping[str, Any]  # named numbers and arrays, as frames hold them

NOTHING = -1  # in an observation, whatever is unseen, gone or yet to happen

Array = TypeVar("Array", bound=NDArray[Any])
Record = TypeVar("Record")


def ints(values: Any) -> Ints:
    return np.array(values, dtype=np.int32)


def frozen(array: Array) -> Array:
    """A read-only copy. It lies in a `bytes`, so its `writeable` flag cannot be set back."""
    return np.ndarray(array.shape, array.dtype, array.tobytes())  # type: ignore[return-value]


def frozen_ints(values: list[int]) -> Ints:
    """`frozen(ints(values))`, in half the time."""
    return np.frombuffer(c_array("i", values).tobytes(), np.int32)


def frozen_fields(kind: type[Record], fields: Iterable[Any]) -> Record:
    """A NamedTuple with its arrays frozen, which they would not be once unpickled."""
    return kind(*[frozen(each) if isinstance(each, np.ndarray) else each for each in fields])


def is_frozen(value: Any) -> bool:
    """Whether an array, or every array in nested tuples, is as `frozen` makes them."""
    if isinstance(value, tuple):
        return all(map(is_frozen, value))
    if isinstance(value, np.ndarray):
        return isinstance(value.base, bytes) and not value.flags.writeable
    return type(value) is int
