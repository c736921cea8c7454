"""Objects as compiled code meets them: NamedTuples whose methods can be called."""

import math
from collections import namedtuple
from collections.abc import Callable, Mapping
from copy import copy
from functools import cache
from typing import Any, NamedTuple, cast

import numba
import numpy as np
from numba.core.typing.templates import infer_getattr, make_overload_method_template
from numba.extending import overload

from adhoclab.sim.rng import Stream, below, uniform
from adhoclab.sim.translation import CHECKED

_methods: dict[tuple[type, str], Callable[..., Any]] = {}  # by class and name


def record_class(name: str, fields: list[str], methods: Mapping[str, Callable[..., Any]]) -> Any:
    """A NamedTuple class whose methods compiled code can call."""
    kind = cast(Any, namedtuple)(name, fields)
    add_methods(kind, methods)
    return kind


def add_methods(kind: type, methods: Mapping[str, Callable[..., Any]]) -> None:
    for name, function in methods.items():
        _methods[kind, name] = function
        _register(name)


def allow_replace(kind: Any) -> None:
    """Give compiled code a NamedTuple's `_replace`, which Numba lacks."""
    options = ", ".join(f"{name}=None" for name in kind._fields)
    values = ", ".join(f"_self.{name} if {name} is None else {name}" for name in kind._fields)
    function = eval(f"lambda _self, {options}: _kind({values})", {"_kind": kind})
    add_methods(kind, {"_replace": function})


@cache
def _register(name: str) -> None:
    """As Numba's `overload_method`, whose method would hide any NamedTuple's field of this name."""

    def implementation(record: Any, *_: Any, **__: Any) -> Any:
        return _methods[record.instance_class, name]

    base = make_overload_method_template(numba.types.BaseNamedTuple, name, implementation, "never")

    class OnlyWhereDefined(base):  # type: ignore[misc, valid-type]
        def _resolve(self, record: Any, attribute: str) -> Any:
            if attribute != name or not (function := _methods.get((record.instance_class, name))):
                return None
            twin = copy(self)
            twin._overload_func = function  # whose signature then places the call's keywords
            return base._resolve(twin, record, attribute)

    infer_getattr(OnlyWhereDefined)
    overload(implementation, jit_options=CHECKED, strict=False)(implementation)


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


DRAWS = ("random", "uniform", "normal", "integers", "choice", "permutation")
add_methods(Generator, {name: getattr(Generator, name) for name in DRAWS})
