"""Whether two names stand for one teammate type, so that a held-out type cannot leak."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from adhoclab.experiments.sources import ABSENT, is_path_like, path_digest
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.settings import as_meant


def same_as(
    scenario: Scenario, name: str, others: Iterable[str], *, may_import: bool = False
) -> str | None:
    """The first of the others with this type's class and options, however they are written.

    The defaults of a user's compiled type are known only with `may_import`, which is for workers.
    """
    wanted = _definition(scenario, name, may_import)
    alike = (other for other in others if _definition(scenario, other, may_import) == wanted)
    return next(alike, None)


def _definition(scenario: Scenario, name: str, may_import: bool) -> tuple[Any, Any]:
    """A type's class, or else the name of it, and the options that it plays with."""
    catalogue, named = scenario.catalogue("teammate type"), scenario.types.get(name)
    class_name = getattr(named, "class") if named else name
    options = scenario.teammates.options | (named.options if named else {})
    # Built-in types differ unless they are given options, and loading them takes a second.
    if not (may_import or (scenario.types and class_name in catalogue.entries)):
        return class_name, _comparable(options)
    model = catalogue.load(class_name)
    if not hasattr(model, "_fields"):
        return model, _comparable(options)
    if isinstance(model, type):
        kind, fields = model, model._field_defaults | options  # type: ignore[attr-defined]
    else:
        kind, fields = type(model), model._asdict() | (options if named else {})
    return kind, {key: _comparable(fields.get(key)) for key in model._fields}


def _comparable(value: Any) -> Any:
    """A file stands for its contents, so a copy of a checkpoint is the same checkpoint."""
    if hasattr(value, "_fields"):  # compiled types of different classes can be equal tuples
        return value.__class__, tuple(map(_comparable, value))
    value = as_meant(value)
    if isinstance(value, Mapping):
        return {key: _comparable(inner) for key, inner in value.items()}
    if isinstance(value, tuple):
        return tuple(map(_comparable, value))
    if isinstance(value, str | os.PathLike):
        text = os.fspath(value)
        if (digest := path_digest(text)) != ABSENT:
            return digest
        return os.path.abspath(os.path.expanduser(text)) if is_path_like(text) else text
    return value
