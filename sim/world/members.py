"""A user's class as compiled code meets it: its methods, and a `self` made of constants."""

from collections.abc import Mapping
from functools import cached_property, partial
from types import FunctionType
from typing import Any

import numba
import numpy as np

from adhoclab.sim.records import record_class
from adhoclab.sim.settings import Section
from adhoclab.sim.translation import Translation, is_users
from adhoclab.sim.world.states import as_tuples

_TABLE = record_class("Table", ["count"], {})  # all that it can read of a table of settings


class Members:
    """All that the user wrote in the class is watched, so that an edit is compiled."""

    def __init__(self, kind: type, translation: Translation) -> None:
        self.kind, self.translation = kind, translation
        scopes = [vars(base) for base in reversed(kind.__mro__) if is_users(base.__module__)]
        members = {
            name: translation.read(partial(scope.get, name))
            for scope in scopes
            for name in scope
            if not name.startswith(("__", "model_"))
        }
        self.methods: dict[str, Any] = {}
        for name, member in members.items():
            if isinstance(member, FunctionType) and is_users(member.__module__):
                self.methods[name] = translation.function(member)
            elif isinstance(member, property | cached_property):
                getter: Any = member.fget if isinstance(member, property) else member.func
                translation.function(getter)  # which is never compiled, but is watched

    def maker(self, owner: Any, options: Mapping[str, Any], changing: list[str]) -> Any:
        """A compiled function that makes `self` from a tuple of the attributes that change.

        The others are constants: the `options`, and whatever the code may read of the `owner`.
        """
        names = sorted(self.translation.attributes - {*changing, *self.methods})
        public = (name for name in names if not name.startswith(("_", "model_")))
        found = {name: _constant(options.get(name, getattr(owner, name, None))) for name in public}
        constants = {name: value for name, value in found.items() if value is not None}
        methods = {name: method.py_func for name, method in self.methods.items()}
        record = record_class(self.kind.__name__, [*constants, *changing], methods)
        values = tuple(constants.values())
        return self.translation.wrapper(lambda given: record(*(values + given)))


def _constant(value: Any) -> Any:
    """As compiled code can read it, or None if it cannot."""
    if isinstance(value, Section):
        return _TABLE(value.count) if hasattr(value, "count") else None
    value = as_tuples(value)
    if not isinstance(value, int | float | str | tuple | np.ndarray | np.generic):
        return None
    try:
        numba.typeof(value)
    except ValueError:
        return None
    return value
