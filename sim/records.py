"""Objects as compiled code meets them: NamedTuples whose methods can be called."""

import math
from collections import namedtuple
from collections.abc import Callable, Mapping
from functools import cache, wraps
from typing import Any, NamedTuple, cast

import numba
import numpy as np
from numba.extending import overload_method

from adhoclab.sim.rng import Stream, below, uniform
from adhoclab.sim.translation import CHECKED

_methods: dict[tuple[type, str], Any] = {}  # Numba functions, by class and name


def record_class(name: str, fields: list[str], methods: Mapping[str, Any]) -> Any:
    """A NamedTuple class whose methods, which are Numba functions, compiled code can call."""
    kind = cast(Any, namedtuple)(name, fields)
    for method, function in methods.items():
        _methods[kind, method] = function
        _register(method)
    return kind


@cache
def _register(name: str) -> None:
    @overload_method(numba.types.BaseNamedTuple, name, jit_options=CHECKED, strict=False)
    def method(record: Any, *arguments: Any) -> Any:
        if function := _methods.get((record.instance_class, name)):
            return lambda record, *arguments: function(record, *arguments)
        return None


class Generator(NamedTuple):
    """The part of NumPy's random generator that a compiled world may use."""

    stream: Stream

    def random(self) -> float:
        return uniform(self.stream)

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        return low + (high - low) * uniform(self.stream)

    def normal(self, loc: float = 0.0, scale: float = 1.0) -> float:
        """The Box-Muller transform."""
        radius = math.sqrt(-2 * math.log(1 - uniform(self.stream)))
        return loc + scale * radius * math.cos(math.tau * uniform(self.stream))

    def integers(self, low: int, high: int | None = None) -> int:
        start, stop = (0, low) if high is None else (low, high)
        if stop <= start:
            raise ValueError("integers() was given an empty range")
        return start + below(self.stream, stop - start)

    def choice(self, count: int, size: int, replace: bool = True) -> Any:
        """Some whole numbers below `count`."""
        if count < 1 or (size > count and not replace):
            raise ValueError("choice() cannot draw so many")
        drawn, filled = np.empty(size, np.int64), 0
        while filled < size:
            drawn[filled], is_new = below(self.stream, count), True
            for earlier in range(0 if replace else filled):
                is_new &= drawn[earlier] != drawn[filled]
            filled += is_new
        return drawn

    def permutation(self, count: int) -> Any:
        order = np.arange(count)
        for index in range(1, count):
            place = below(self.stream, index + 1)
            order[index], order[place] = order[place], order[index]
        return order


def _register_generator_method(function: Callable[..., Any]) -> None:
    """With its own signature, so that it takes keywords as NumPy's does."""

    @overload_method(
        numba.types.NamedUniTuple, function.__name__, jit_options=CHECKED, strict=False
    )
    @wraps(function)
    def method(record: Any, *_: Any, **__: Any) -> Any:
        return function if record.instance_class is Generator else None


for _name in ("random", "uniform", "normal", "integers", "choice", "permutation"):
    _register_generator_method(getattr(Generator, _name))
