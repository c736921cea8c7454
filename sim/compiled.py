"""How functions are compiled and cached.

Compiled code never allocates: Python makes the arrays and hands them in. That lets Numba's
reference counting be switched off, which would otherwise cost more than the rules themselves.
"""

import gc
import inspect
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from typing import Any, NamedTuple, TypeVar, cast

import numba
from numba.core import cgutils, event
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic, overload, register_jitable

from adhoclab.sim.cache import DiskCache

Function = TypeVar("Function", bound=Callable[..., Any])

OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True, "no_cfunc_wrapper": True}


class _Dispatcher(CPUDispatcher):
    def compile(self, signature: Any) -> Any:
        with compiling():
            return super().compile(signature)


def compiled(function: Function) -> Function:
    """Compile a function that Python calls, and keep the result on disk."""
    dispatcher = _Dispatcher(function, targetoptions={"nopython": True, "nogil": True, **OPTIONS})
    dispatcher._cache = DiskCache(function)
    return cast(Function, dispatcher)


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


class OpenFamily(NamedTuple):
    """One member that stands for any number of kinds: all that are left, up to `stop`."""

    member: Any
    stop: int


def by_kind(function: Callable[..., Any]) -> Callable[..., Any]:
    """Turn `function(member, ...)` into compiled code's `(families, kind, otherwise, ...)`.

    A family is a tuple of NamedTuples of one class, and kinds count through the families. Open
    ones come last. It is a test and a call for each family, since Numba's `literal_unroll` makes
    a search a fifth slower.
    """
    names = ", ".join(list(inspect.signature(function).parameters)[1:])

    def dispatch(*_: Any) -> Any:
        raise NotImplementedError("only compiled code can call this")

    @overload(dispatch, jit_options=OPTIONS, strict=False)
    def chain(families: Any, *_: Any) -> Any:
        lines, first = [f"def {function.__name__}(families, kind, otherwise, {names}):"], 0
        for number, family in enumerate(families):
            if isinstance(family, numba.types.BaseNamedTuple):
                stop, member = f"families[{number}].stop", f"families[{number}].member"
                lines.append(f"    if 0 <= kind < {stop}: return function({member}, {names})")
                continue
            index = f"kind - {first}" if len(family) > 1 else 0
            call = f"function(families[{number}][{index}], {names})"
            lines.append(f"    if {first} <= kind < {first + len(family)}: return {call}")
            first += len(family)
        scope = {"function": function}
        exec("\n".join([*lines, "    return otherwise"]), scope)
        return scope[function.__name__]

    return dispatch


@intrinsic
def read_only(_: Any, array: Any) -> Any:
    """In compiled code, an array typed as a frozen one, so that a callee is compiled only once."""
    return array.copy(readonly=True)(array), lambda context, builder, _, arguments: arguments[0]


@intrinsic
def call_python(_: Any, address: Any, *numbers: Any) -> Any:
    """Call the Python object that has this `id` with whole numbers, and pass on what it raises.

    What it returns is a float here, and None is 0.
    """

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        values = [builder.extract_value(arguments[1], index) for index in range(len(numbers))]
        boxed = [python.long_from_longlong(value) for value in values]
        result = python.call_function_objargs(builder.inttoptr(arguments[0], python.pyobj), boxed)
        number = cgutils.alloca_once_value(builder, context.get_constant(numba.float64, 0))
        is_none = builder.icmp_unsigned("==", result, python.borrow_none())
        with builder.if_then(builder.not_(builder.or_(is_none, cgutils.is_null(builder, result)))):
            builder.store(python.float_as_double(result), number)
        for each in (*boxed, result):
            python.decref(each)
        has_failed = cgutils.is_not_null(builder, python.err_occurred())
        python.gil_release(lock)
        with builder.if_then(has_failed, likely=False):
            context.call_conv.return_exc(builder)
        return builder.load(number)

    given = numba.types.StarArgTuple([numba.int64] * len(numbers))
    return numba.float64(numba.int64, given), emit


@inlined
def call_back(address: int | None) -> None:
    """`call_python`, which with None compiles to nothing.

    A call that is merely skipped would halve a search's speed.
    """
    if address is not None:
        call_python(address)


class _CompilerTime(threading.local):
    seconds = 0.0  # of this thread's CPU time
    is_running = False


_compiler = _CompilerTime()


def cpu_seconds() -> float:
    """A clock of this thread's CPU time that stands still while our code is compiled."""
    return time.thread_time() - _compiler.seconds


@contextmanager
def compiling() -> Iterator[None]:
    """Stop that clock, and garbage collection, which would search Numba's objects in vain."""
    if _compiler.is_running:
        yield
        return
    started, was_collecting = time.thread_time(), gc.isenabled()
    _compiler.is_running = True
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            if gc.get_count()[0] > gc.get_threshold()[0]:
                gc.collect(1)  # now, or the caller's clock would be charged with it
            gc.enable()
        _compiler.is_running = False
        _compiler.seconds += time.thread_time() - started


def on_first_compile(announce: Callable[[], None]) -> None:
    """Call `announce` once, if some of our code turns out not to be in the cache."""
    event.register("numba:compile", _Announcer(announce))


class _Announcer(event.Listener):
    def __init__(self, announce: Callable[[], None]) -> None:
        self.pending = [announce]

    def on_start(self, started: event.Event) -> None:
        if self.pending and isinstance(started.data["dispatcher"], _Dispatcher):
            self.pending.pop()()

    def on_end(self, _: event.Event) -> None:
        pass
