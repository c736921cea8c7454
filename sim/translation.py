"""A user's Python functions as Numba functions that check their indices.

Numba freezes the globals that a function reads. So each is compiled from a copy, with a note of
what it read, and is compiled again once any of that has changed. None of it is kept on disk.
"""

import dis
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from linecache import getline
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numba
import numpy as np

_LIBRARIES = {"adhoclab", "numba", "numpy", *sys.stdlib_module_names} - {"__main__"}
CHECKED = {
    "boundscheck": True,
    "error_model": "python",
    "forceinline": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
_COLOURS = re.compile(r"\x1b\[\d+m")
_PLACE = re.compile(r'File "(.+)", line (\d+):')
_SPECIFIC = re.compile(r"raised a specific error:\s+\w+Error: (.+(?:\n.*){0,3})")
_ADVICE = {
    r"Untyped global name '(\w+)'": "Numba cannot use {}; write a loop, or use NumPy's form of it",
    r"missing a required argument: 'size'": "rng.choice takes a count and a size; try rng.integers",
    r"Unknown attribute '(\w+)' of type Generator": (
        "rng has no {} here, only random, uniform, normal, integers, choice and permutation"
    ),
    r"Unknown attribute '(\w+)' of type (\w+)": "{1} has no {0} that compiled code can use",
    r"NRT required|returning of array": "it makes an array, which a type in this world may not",
    r"Cannot unify (.+) and (.+) for '(\w+)": "{2} is {0} in one place and {1} in another",
}


class _Reading(NamedTuple):
    read: Callable[[], Any]
    value: Any
    contents: Any  # a copy, if it is an array

    def holds(self) -> bool:
        if self.read() is not self.value:
            return False
        return self.contents is None or self.value.tobytes() == self.contents


class Translation:
    """Some functions, and the user's others that they call, as they all stand now."""

    def __init__(self, *, allocates: bool) -> None:
        self._compile = numba.njit(_nrt=allocates, **CHECKED)
        self._functions: dict[FunctionType, Any] = {}
        self._readings: list[_Reading] = []
        self.attributes: set[str] = set()  # all that its functions ask of anything

    def is_current(self) -> bool:
        return all(reading.holds() for reading in self._readings)

    def read(self, read: Callable[[], Any]) -> Any:
        value = read()
        contents = value.tobytes() if isinstance(value, np.ndarray) else None
        self._readings.append(_Reading(read, value, contents))
        return value

    def wrapper(self, function: Callable[..., Any]) -> Any:
        """A function of ours that calls translated ones."""
        return self._compile(function)

    def generated(self, arguments: str, lines: list[str], scope: dict[str, Any]) -> Any:
        """A function of ours from its source, for what Numba cannot loop over, such as fields."""
        scope = {**scope, "__name__": __name__}
        exec("\n ".join([f"def generated({arguments}):", *lines, "pass"]), scope)
        return self._compile(scope["generated"])

    def function(self, function: FunctionType) -> Any:
        if function not in self._functions:
            code, scope = function.__code__, {"__name__": function.__module__}
            cells = tuple(CellType() for _ in code.co_freevars)
            twin = FunctionType(code, scope, None, function.__defaults__, cells)
            self._functions[function] = self._compile(twin)  # first, since it may call itself
            attributes = names_in(code, "LOAD_ATTR", "LOAD_METHOD")
            self.attributes |= attributes
            scope |= self._scope(function.__globals__, names_in(code, "LOAD_GLOBAL"), attributes)
            for cell, original in zip(cells, function.__closure__ or (), strict=True):
                value = self.read(partial(getattr, original, "cell_contents"))
                cell.cell_contents = self._value(value, attributes)
        return self._functions[function]

    def _scope(self, scope: Mapping[str, Any], names: set[str], attributes: set[str]) -> Any:
        return {
            name: self._value(self.read(partial(scope.get, name)), attributes - {name})
            for name in names
            if name in scope
        }

    def _value(self, value: Any, attributes: set[str]) -> Any:
        function = getattr(value, "py_func", value)  # a helper may have been given to `njit`
        if isinstance(function, FunctionType) and is_users(function.__module__):
            return self.function(function)
        if isinstance(value, ModuleType) and is_users(value.__name__):
            twin = ModuleType(value.__name__)
            vars(twin).update(self._scope(vars(value), attributes, attributes))
            return twin
        return value


def names_in(code: CodeType, *operations: str) -> set[str]:
    """The names that some bytecode operations use, in a function and in those inside it."""
    return {it.argval for it in _instructions(code) if it.opname in operations}


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def is_users(module: str | None) -> bool:
    return (module or "").partition(".")[0] not in _LIBRARIES


def explain(error: Exception) -> str:
    """The cause of one of Numba's errors, and the user's line, without the compiler's own steps."""
    text = _COLOURS.sub("", str(error))
    specific = _SPECIFIC.findall(text)
    lines = (line.strip() for line in (specific[-1] if specific else text).splitlines())
    cause, *details = (line for line in lines if line and not line.startswith("Failed in"))
    if cause.startswith("No implementation"):
        cause = f"Numba has no {details[0].removeprefix('>>> ')}"
    for pattern, advice in _ADVICE.items():
        cause = advice.format(*match.groups()) if (match := re.search(pattern, cause)) else cause
    for file, number in _PLACE.findall(text):
        if not {"adhoclab", "numba"}.intersection(Path(file).parts[-4:-1]):
            return f"{cause}\n  {file}, line {number}: {getline(file, int(number)).strip()}"
    return cause
