"""How functions are compiled and cached.

Compiled code never allocates: Python makes the arrays and hands them in. That lets Numba's
reference counting be switched off, which would otherwise cost more than the rules themselves.
"""

import gc
import inspect
import time
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.cgutils import is_null
from numba.extending import intrinsic, overload, register_jitable

from adhoclab.sim.cache import cache_folder, version_of

Function = TypeVar("Function", bound=Callable[..., Any])

OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True, "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    """Compile a function that Python calls, and keep the result on disk."""
    return cast(Function, _dispatcher(function, ""))


def specialised(function: Function, classes: tuple[type, ...]) -> Function:
    """A `compiled` function, cached apart for arguments that hold classes of a user's."""
    if not (version := version_of(classes)):
        return function
    return cast(Function, _dispatcher(cast(Any, function).py_func, version))


def bound(function: Function, *fixed: Any) -> Callable[..., Any]:
    """A `compiled` function, given its first arguments. The rest must never change their types.

    It works out the types only once, which for many arrays takes longer than a small call.
    """
    entry: list[Callable[..., Any]] = []

    def call(*rest: Any) -> Any:
        if not entry:
            entry.append(cast(Any, function).compile(tuple(map(numba.typeof, (*fixed, *rest)))))
        return entry[0](*fixed, *rest)

    return call


@cache
def steady(function: Function, label: str = "") -> Function:
    """A `compiled` function for callers whose arguments, under one label, have the same types."""
    return cast(Function, bound(function))


def type_label(value: Any) -> str:
    return str(numba.typeof(value))


def uncompiled(function: Function) -> Function:
    """A `compiled` function as plain Python, in which random streams wrap round quietly."""
    return cast(Function, np.errstate(over="ignore")(cast(Any, function).py_func))


@cache
def _dispatcher(function: Callable[..., Any], version: str) -> Any:
    dispatcher = numba.njit(nogil=True, **OPTIONS)(function)
    if folder := cache_folder():
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder / version)
        dispatcher.enable_caching()
        numba.config.CACHE_DIR = usual
    return dispatcher


def inlined(function: Function) -> Function:
    """Compile a function into its compiled callers. From Python it runs as plain Python."""
    return cast(Function, register_jitable(**OPTIONS)(function))


@inlined
def natural(number: int) -> int:
    """A number known not to be negative, which spares each use as an index a test of its sign."""
    return int(number & 0x7FFFFFFF)


def operation(default: Function) -> Function:
    """Make `default(tables, ...)` call the NamedTuple's method of that name, where it has one."""

    @wraps(default)
    def dispatch(tables: Any, *arguments: Any) -> Any:
        return getattr(type(tables), default.__name__, default)(tables, *arguments)

    @overload(dispatch, jit_options=OPTIONS, strict=False)
    def method_of(tables: Any, *_: Any) -> Any:
        return getattr(tables.instance_class, default.__name__, default)

    return cast(Function, dispatch)


def by_kind(function: Callable[..., Any]) -> Callable[..., Any]:
    """Turn `function(member, ...)` into compiled code's `(families, kind, otherwise, ...)`.

    A family is a tuple of NamedTuples of one class, and kinds count through the families. It is a
    test and a call for each family. Numba's `literal_unroll` makes a search a fifth slower.
    """
    names = ", ".join(list(inspect.signature(function).parameters)[1:])
    scope = {"function": function}

    def dispatch(*_: Any) -> Any:
        raise NotImplementedError("only compiled code can call this")

    @overload(dispatch, jit_options=OPTIONS, strict=False)
    def chain(families: Any, *_: Any) -> Any:
        lines, first = [f"def {function.__name__}(families, kind, otherwise, {names}):"], 0
        for number, family in enumerate(families):
            member = f"kind - {first}" if len(family) > 1 else 0
            call = f"function(families[{number}][{member}], {names})"
            lines.append(
                f"    if {first} <= kind < {(first := first + len(family))}: return {call}"
            )
        exec("\n".join([*lines, "    return otherwise"]), own := dict(scope))
        return own[function.__name__]

    return dispatch


@intrinsic
def read_only(_: Any, array: Any) -> Any:
    """In compiled code, an array typed as a frozen one, so that a callee is compiled only once."""
    return array.copy(readonly=True)(array), lambda context, builder, _, arguments: arguments[0]


@intrinsic
def _call_python(_: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        result = python.call_function_objargs(builder.inttoptr(arguments[0], python.pyobj), [])
        python.decref(result)
        python.gil_release(lock)
        with builder.if_then(is_null(builder, result), likely=False):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return numba.none(address), emit


@inlined
def call_back(address: int | None) -> None:
    """Call the Python object that has this `id`, and pass on what it raises.

    With None it compiles to nothing. A call that is merely skipped would halve a search's speed.
    """
    if address is not None:
        _call_python(address)


def cpu_seconds() -> float:
    """A clock of this thread's CPU time that stands still while Numba compiles."""
    return time.thread_time() - _compiler.seconds


def on_first_compile(announce: Callable[[], None]) -> None:
    """Call `announce` once, if something turns out not to be in the cache."""
    event.register("numba:compile", _Announcer(announce))


class _CompilerClock(event.Listener):
    """Adds up the CPU time spent inside the compiler, whose lock is taken recursively.

    It also holds off garbage collection, which would search the compiler's many objects in vain.
    """

    seconds = 0.0
    depth = 0

    def on_start(self, _: event.Event) -> None:
        if self.depth == 0:
            self.started, self.was_collecting = time.thread_time(), gc.isenabled()
            gc.disable()
        self.depth += 1

    def on_end(self, _: event.Event) -> None:
        self.depth -= 1
        if self.depth == 0:
            if self.was_collecting:
                if gc.get_count()[0] > gc.get_threshold()[0]:
                    gc.collect(1)  # now, or the caller's clock would be charged with it
                gc.enable()
            self.seconds += time.thread_time() - self.started


class _Announcer(event.Listener):
    def __init__(self, announce: Callable[[], None]) -> None:
        self.pending = [announce]

    def on_start(self, _: event.Event) -> None:
        if self.pending:
            self.pending.pop()()

    def on_end(self, _: event.Event) -> None:
        pass


_compiler = _CompilerClock()
event.register("numba:compiler_lock", _compiler)
