"""Names, and the classes that they stand for. Nothing is imported until it is played."""

import importlib
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import Any, NamedTuple

from adhoclab.sim.errors import BadInputError, fold, unknown


class Entry(NamedTuple):
    target: Any  # the class or compiled type, or module:name for it
    summary: str


@dataclass(frozen=True)
class Catalogue:
    """The choices for one setting of one world: ours, installed ones, and any `module:Class`."""

    world: str
    kind: str
    entries: Mapping[str, Entry]
    base: str = "adhoclab.sim.policy:Policy"  # what a user's class must extend
    compiled_methods: tuple[str, ...] = ()  # a compiled type needs one of these, if it may be one

    @property
    def group(self) -> str:
        """The entry-point group in which other packages register their classes."""
        return ".".join(filter(None, ("adhoclab", self.world, self.kind.replace(" ", "_"))))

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
            target = self.entries[name].target
            return resolved(target) if isinstance(target, str) else target
        kind, base = import_member(name), resolved(self.base)
        refusal = f"{name} cannot be a {self.world} {self.kind}".replace("  ", " ")
        if hasattr(kind, "_fields") and self.compiled_methods:
            if not any(hasattr(kind, method) for method in self.compiled_methods):
                raise BadInputError(
                    f"{refusal}: it defines no {' or '.join(self.compiled_methods)}"
                )
            return kind
        if not issubclass(kind, base):
            parent = "World" if self.kind == "world" else base.__name__
            raise BadInputError(f"{refusal}: it should extend adhoclab.{parent}")
        if getattr(kind, "only_in", None) not in (None, self.world):
            raise BadInputError(f"{refusal}: it is for {kind.only_in}")
        if hasattr(kind, "default_estimator") and self.kind != "learner":
            raise BadInputError(f"{refusal}: only a learner has an estimator to simulate by")
        missing = " and ".join(sorted(getattr(kind, "__abstractmethods__", ())))
        if (
            hasattr(base, "act")
            and kind.act is base.act
            and kind.probabilities is base.probabilities
        ):
            missing = "act or probabilities"
        if missing:
            raise BadInputError(f"{name} does not define {missing}")
        return kind


resolved = cache(resolve_name)


def import_member(name: str, noun: str = "class") -> Any:
    """A user's class or function, looked for in the current folder first. Its errors propagate."""
    fits = (lambda value: isinstance(value, type)) if noun == "class" else callable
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
    if not fits(kind := getattr(module, class_name, None)):
        own = [
            key
            for key, value in vars(module).items()
            if fits(value) and getattr(value, "__module__", None) == module_name
        ]
        advice = unknown(noun, class_name, own) if own else f"it defines no {noun}"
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
