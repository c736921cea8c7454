"""Calls from our compiled code to a user's, by address.

Ours is then the same for every user, and is compiled once and cached. Theirs is small, and is
compiled in each process when it is first called, for the types of that very call.
"""

import zlib
from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
from numba.core import cgutils
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from adhoclab.sim.compiled import compiling
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.translation import explain

Links = NDArray[np.int64]  # [..., field]
CALLEE, SIGNATURE, ADDRESS = range(3)  # a link's fields. The first is an `id`, or 0 for no callee


class Callee:
    """A Numba function from a tuple to an int64. It must live for as long as a link to it does."""

    def __init__(self, name: str, function: Any) -> None:
        self.name, self.function = name, function
        self._addresses: dict[Any, int] = {}

    def address(self, arguments: Any) -> int:
        """That of its machine code, for a tuple of arguments of this Numba type."""
        if arguments not in self._addresses:
            try:
                with compiling():
                    self.function.compile((arguments,))
            except (NumbaError, UnsupportedBytecodeError) as error:
                raise BadInputError(f"{self.name} cannot be compiled: {explain(error)}") from None
            result = self.function.overloads[arguments,]
            symbol = result.fndesc.llvm_func_name
            self._addresses[arguments] = result.library.get_pointer_to_function(symbol)
        return self._addresses[arguments]

    def blame(self, kind: type[Exception], error: Any) -> None:
        """Compiled code leaves no traceback, so its errors are given the function's name."""
        cause = kind(*error) if isinstance(error, tuple) else error
        raise kind(f"{self.name}: {cause}")


def links_to(callees: Sequence[Callee | None]) -> Links:
    links = np.zeros((len(callees), 3), np.int64)
    links[:, CALLEE] = [id(callee) if callee else 0 for callee in callees]
    return links


def whole_number(value: Any) -> int:
    """In a user's compiled code, a result as the int64 that its caller expects."""
    raise NotImplementedError("only compiled code can call this")


@overload(whole_number, strict=False)
def _whole_number(value: Any) -> Any:
    if isinstance(value, numba.types.IntEnumMember):
        return lambda value: np.int64(value.value)
    if isinstance(value, numba.types.Integer | numba.types.Boolean):
        return lambda value: np.int64(value)
    raise numba.TypingError(f"it should always return a whole number, not {value}")


@intrinsic
def pointer(_: Any, address: Any) -> Any:
    """An address, as `numba.carray` takes it."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.inttoptr(given[0], cgutils.voidptr_t)

    return numba.types.voidptr(address), emit


@intrinsic
def call_linked(_: Any, link: Any, arguments: Any) -> Any:
    """Call a link's function with a tuple, and return its whole number."""
    stamp = 1 + zlib.crc32(str(arguments).encode())

    def emit(context: Any, builder: Any, _: Any, given: Any) -> Any:
        python, calls = context.get_python_api(builder), context.call_conv
        fields = context.make_array(link)(context, builder, given[0]).data
        callee, linked, address = (cgutils.gep(builder, fields, index) for index in range(3))
        wanted = context.get_constant(numba.int64, stamp)

        def ask_callee(method: str, values: Any) -> Any:
            owner = builder.inttoptr(builder.load(callee), python.pyobj)
            return python.call_method(owner, method, values)

        # An inline cache: the address is good for as long as the arguments keep their types.
        with builder.if_then(builder.icmp_signed("!=", builder.load(linked), wanted), likely=False):
            lock = python.gil_ensure()
            request = python.unserialize(python.serialize_object(arguments))
            found = ask_callee("address", [request])
            python.decref(request)
            with builder.if_then(cgutils.is_null(builder, found), likely=False):
                python.gil_release(lock)
                calls.return_exc(builder)
            builder.store(python.long_as_longlong(found), address)
            builder.store(wanted, linked)
            python.decref(found)
            python.gil_release(lock)

        pointer = calls.get_function_type(numba.int64, [arguments]).as_pointer()
        function = builder.inttoptr(builder.load(address), pointer)
        status, result = calls.call_function(builder, function, numba.int64, [arguments], given[1:])
        with builder.if_then(status.is_error, likely=False):
            lock = python.gil_ensure()
            calls.raise_error(builder, python, status)
            raised = [cgutils.alloca_once(builder, python.pyobj) for _ in range(3)]
            python.err_fetch(*raised)
            ask_callee("blame", [builder.load(part) for part in raised[:2]])
            python.gil_release(lock)
            calls.return_exc(builder)
        return result

    return numba.int64(link, arguments), emit
