"""Names, and the classes that they stand for. Nothing is imported until it is played."""

import importlib
import inspect
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, NamedTuple

from adhoclab.sim.errors import BadInputError, fold, unknown


class Entry(NamedTuple):
    target: str  # module:Class
    summary: str


@dataclass(frozen=True)
class Catalogue:
    """The choices for one setting of one world: ours, installed ones, and any `module:Class`."""

    world: str
    kind: str
    entries: Mapping[str, Entry]
    base: str = "adhoclab.sim.policy:Policy"  # what a user's class must extend
    guard: str | None = None  # wraps a user's object, where compiled code relies on its answers

    @property
    def group(self) -> str:
        """The entry-point group in which other packages register their classes."""
        return f"adhoclab.{self.world}.{self.kind.replace(' ', '_')}"

    def choices(self) -> dict[str, Entry]:
        """Our entries, then those of other packages, which cannot replace ours."""
        from importlib.metadata import entry_points

        choices = dict(self.entries)
        for point in entry_points(group=self.group):
            choices.setdefault(fold(point.name), Entry(point.value, point.value))
        return choices

    def canonical(self, name: str) -> str:
        """The name as it is stored, or an error that suggests one.

        An entry point is stored as its `module:Class`, so that results open where it is missing.
        """
        if fold(name) in self.entries:
            return fold(name)
        if ":" in name:
            return tidy_name(name)
        if fold(name) not in (choices := self.choices()):
            error = unknown(self.kind, name, choices)
            raise BadInputError(f"{error} (a class of your own is written module:Class)")
        return tidy_name(choices[fold(name)].target)

    def load(self, name: str) -> Any:
        if name in self.entries:
            return resolve_name(self.entries[name].target)
        kind, base = import_class(name), resolve_name(self.base)
        if not issubclass(kind, base):
            raise BadInputError(
                f"{name} cannot be a {self.world} {self.kind}: "
                f"it should extend adhoclab.{base.__name__}"
            )
        if inspect.isabstract(kind):
            missing = " and ".join(sorted(kind.__abstractmethods__))
            raise BadInputError(f"{name} does not define {missing}")
        return kind

    def build(self, name: str, briefing: object, truth: object) -> Any:
        """An agent or estimator. Only an informed one is handed the truth."""
        kind = self.load(name)
        built = kind(briefing, truth) if kind.informed else kind(briefing)
        return resolve_name(self.guard)(built) if self.guard and name not in self.entries else built


def import_class(name: str) -> Any:
    """A user's class, looked for in the current folder first. Errors in its module propagate."""
    module_name, _, class_name = tidy_name(name).partition(":")
    if (folder := os.getcwd()) not in sys.path:
        sys.path.insert(0, folder)
    if module_name not in sys.modules:
        importlib.invalidate_caches()  # the file may be newer than this process
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        if not f"{module_name}.".startswith(f"{error.name}."):
            raise
        raise BadInputError(
            f"{name}: there is no {module_name.replace('.', os.sep)}.py in {folder}, "
            f"and no installed module called {module_name}"
        ) from None
    if not isinstance(kind := getattr(module, class_name, None), type):
        own = [
            key
            for key, value in vars(module).items()
            if isinstance(value, type) and value.__module__ == module_name
        ]
        advice = unknown("class", class_name, own) if own else "it defines no class"
        raise BadInputError(f"{name}: in {vars(module).get('__file__') or module_name}, {advice}")
    return kind


def tidy_name(name: str) -> str:
    """`module:Class`, also from `folder/file.py:Class`. Letter case matters here, as in Python."""
    module, _, class_name = (part.strip() for part in name.partition(":"))
    module = module.removesuffix(".py").removeprefix("./").replace("/", ".")
    if not all(word.isidentifier() for word in (*module.split("."), class_name)):
        raise BadInputError(
            f"{name!r} should be module:Class, such as agents:Mine for the class Mine "
            "in a file agents.py in the current folder"
        )
    return f"{module}:{class_name}"
