"""Classes of a script or a notebook. No worker can import them, so they are sent by value."""

import dis
import hashlib
import io
import pickle
import re
import sys
from collections.abc import Iterator
from copyreg import dispatch_table
from functools import cached_property, lru_cache
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

from adhoclab.sim.errors import BadInputError

# What Python and pydantic keep in a class for themselves. It varies from one process to the next.
_INCIDENTAL = re.compile(
    r"__(dict|firstlineno|signature|slotnames|weakref|pydantic_(?!fields__)\w+)__|_abc_impl"
)
_CACHED = type(lru_cache(print))


class Definition(NamedTuple):
    pickled: bytes
    digest: str


def define(name: str) -> Definition:
    """The `module:Name` of this process, with the functions, classes and globals that it uses."""
    module_name, _, attribute = name.partition(":")
    module = sys.modules[module_name]
    value = getattr(module, attribute)
    cloudpickle.register_pickle_by_value(module)
    try:
        _Pickler(pickled := io.BytesIO()).dump(value)
        outline = _Outliner().outline(value)
    except (pickle.PicklingError, TypeError) as error:
        raise BadInputError(
            f"{name} cannot be sent to the workers ({error}); define it in a module of its own"
        ) from None
    finally:
        cloudpickle.unregister_pickle_by_value(module)
    return Definition(pickled.getvalue(), hashlib.sha256(ascii(outline).encode()).hexdigest())


def install(name: str, definition: Definition) -> None:
    """Make `name` importable in this process."""
    module_name, _, attribute = name.partition(":")
    module = sys.modules.setdefault(module_name, ModuleType(module_name))
    setattr(module, attribute, pickle.loads(definition.pickled))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        """cloudpickle would send only the name of a cached function."""
        if isinstance(value, _CACHED) and value.__module__ in _by_value():
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _cached(function: FunctionType, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _by_value() -> set[str]:
    return {"__main__", *cloudpickle.cloudpickle.list_registry_pickle_by_value()}


class _Outliner:
    """A canonical form of an object graph: a pickle also holds line numbers, ids and set orders."""

    def __init__(self) -> None:
        self.seen: dict[int, tuple[int, Any]] = {}  # holds each object, so that ids stay apart

    def outline(self, value: Any) -> Any:
        if value is None or value is ... or type(value) in (bool, int, float, complex, str, bytes):
            return value
        if type(value) in (set, frozenset):
            return sorted(ascii(self.outline(each)) for each in sorted(value, key=repr))
        if type(value) is tuple:
            return tuple(map(self.outline, value))
        if id(value) in self.seen:
            return "object", self.seen[id(value)][0]
        self.seen[id(value)] = len(self.seen), value
        return [self.outline(part) for part in self._parts(value)]

    def _parts(self, value: Any) -> list[Any]:
        if type(value) is list:
            return list(value)
        if type(value) in (dict, MappingProxyType):
            return list(value.items())
        if isinstance(value, ModuleType):
            return [value.__name__]
        if isinstance(value, CodeType):
            names = value.co_names, value.co_varnames, value.co_freevars
            return [value.co_code, value.co_exceptiontable, value.co_consts, *names]
        if isinstance(value, type | FunctionType):
            return self._definition(value)
        if isinstance(value, property):
            return [value.fget, value.fset]
        if isinstance(value, cached_property):
            return [value.func]
        if hasattr(value, "__wrapped__"):  # a static or class method, a cached or compiled function
            return [type(value), value.__wrapped__]
        if hasattr(value, "tolist"):  # an array or a tensor
            return [hashlib.sha256(ascii(value.tolist()).encode()).digest()]
        return _reduced(value)

    def _definition(self, value: type | FunctionType) -> list[Any]:
        if value.__module__ not in _by_value() and "<" not in value.__qualname__:
            return [value.__module__, value.__qualname__]
        if isinstance(value, type):
            members = sorted(
                item for item in vars(value).items() if not _INCIDENTAL.fullmatch(item[0])
            )
            return [value.__bases__, *members]
        names = sorted(set(_globals_of(value.__code__)) & value.__globals__.keys())
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        used = [(name, value.__globals__[name]) for name in names]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, *cells, *used]


def _reduced(value: Any) -> list[Any]:
    """What pickle would keep of an object. Only the type is left of one that it cannot."""
    try:
        reducer = dispatch_table.get(type(value))
        parts = reducer(value) if reducer else value.__reduce_ex__(4)
    except (pickle.PicklingError, TypeError):
        return [type(value)]
    return [list(part) if isinstance(part, Iterator) else part for part in parts]


def _globals_of(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
        elif isinstance(instruction.argval, CodeType):
            yield from _globals_of(instruction.argval)
