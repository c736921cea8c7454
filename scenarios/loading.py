"""From a name, a file or a table, with overrides, to a validated scenario."""

import os
import reprlib
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from adhoclab.scenarios.files import SCENARIOS, bundled, locate, read_toml
from adhoclab.scenarios.registry import WORLDS
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.errors import BadInputError, fold
from adhoclab.sim.settings import Section, as_meant, fold_key

Source = str | os.PathLike[str] | Mapping[str, Any] | Scenario
Overrides = Mapping[str, Any]
AnySection = TypeVar("AnySection", bound=Section)

_MAX_PROBLEMS = 5
_PLAIN_WORDS = {
    "tuple_type": "should be a list",
    "model_type": "should be a table",
    "dict_type": "should be a table",
    "int_type": "should be a whole number",
    "float_type": "should be a number",
    "string_type": "should be text in quotes",
    "bool_type": "should be true or false",
}


def load_scenario(source: Source, overrides: Overrides | None = None) -> Scenario:
    """`source` is a bundled name, a path, a table of settings or a scenario."""
    if isinstance(source, Scenario):
        if not overrides:
            return source
        source = source.model_dump(exclude_unset=True)
    if isinstance(source, Mapping):
        table, origin, folder = dict(source), "scenario", Path()
    elif isinstance(source, str) and (spelt := spelt_out(source)):
        table, origin, folder = spelt, source, Path()
    else:
        path = locate(source, SCENARIOS, "scenario")
        table, origin, folder = read_toml(path), str(source), path.parent
    try:
        for key, value in (overrides or {}).items():
            table = _with_value(table, str(key).split("."), value)
        key = _spelling(table, "world")
        if table.get(key) is None:
            raise BadInputError(_why_no_world(table))
        table[key] = world = WORLDS.canonical(str(as_meant(table[key])))
        schema: type[Scenario] = WORLDS.load(world)
    except BadInputError as error:
        raise BadInputError(f"{origin}: {error}") from None
    return validate(schema, table, origin, folder)


def _why_no_world(table: dict[str, Any]) -> str:
    if not table:
        return "it is empty; a scenario needs the key 'world', and an experiment 'scenario'"
    if {fold_key(str(key)) for key in table} & {"scenario", "extends"}:
        return "this is an experiment, and not a scenario; play it with `adhoclab batch`"
    return f"the key 'world' is missing; choose from {', '.join(WORLDS.entries)}"


def spelt_out(name: str) -> dict[str, Any] | None:
    """The settings that some world reads in a name which is neither bundled nor a file."""
    if fold(name) in bundled(SCENARIOS) or os.path.isfile(name):
        return None
    return next(filter(None, (WORLDS.load(world).named(name) for world in WORLDS.entries)), None)


def validate(schema: type[AnySection], table: Any, origin: str, folder: Path) -> AnySection:
    """Validators find in their context the `folder` that relative paths start from."""
    named = table.get(_spelling(table, "types")) if isinstance(table, dict) else None
    types = {fold(str(name)) for name in named} if isinstance(named, Mapping) else set()
    try:
        context = {"folder": folder, "schema": schema, "types": types}
        return schema.model_validate(table, context=context)
    except ValidationError as error:
        problems = [
            f"{origin}: {_explain(problem)}" for problem in error.errors() if not _follows(problem)
        ]
        raise BadInputError("\n".join(problems[:_MAX_PROBLEMS])) from None
    except RecursionError:
        raise BadInputError(f"{origin}: a value is nested too deeply") from None


def parse_assignment(text: str) -> tuple[str, Any]:
    """KEY=VALUE, where the value is TOML and a bare word is a string."""
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise BadInputError(f"--set takes KEY=VALUE, such as items=50, not {text!r}")
    try:
        return key.strip(), tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        words = value.strip()
        if words.startswith("[") and words.endswith("]"):  # a list whose quotes the shell ate
            return key.strip(), [word.strip() for word in words[1:-1].split(",")]
        return key.strip(), words


def flattened(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as one, with dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        is_table = isinstance(value, dict)
        flat |= flattened(value, f"{prefix}{key}.") if is_table else {prefix + key: value}
    return flat


def _with_value(table: Any, path: list[str], value: Any) -> Any:
    """A copy of nested tables with one value set. A table that is set merges with the old one."""
    if not path:
        if not (isinstance(table, dict) and isinstance(value, Mapping)):
            return value
        for key, inner in value.items():
            table = _with_value(table, [str(key)], inner)
        return table
    if not isinstance(table, dict):
        raise BadInputError(f"cannot set {'.'.join(path)!r} inside {reprlib.repr(table)}")
    key = _spelling(table, path[0])
    return {**table, key: _with_value(table.get(key, {}), path[1:], value)}


def _spelling(table: dict[str, Any], key: str) -> str:
    """A key as the table already spells it."""
    return next((known for known in table if fold_key(str(known)) == fold_key(key)), key)


def _follows(problem: ErrorDetails) -> bool:
    """A list that is too short only because its elements were refused."""
    return problem["type"] == "too_short" and len(problem["input"]) >= problem["ctx"]["min_length"]


def _explain(problem: ErrorDetails) -> str:
    steps = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in problem["loc"])
    key = "".join(steps).removeprefix(".").removesuffix(".[key]")
    if problem["type"] == "value_error":
        message = str(problem["ctx"]["error"])
    elif problem["type"] == "tuple_type" and isinstance(problem["input"], dict):
        message = f"should be a list; a list of tables is written [[{key}]]"
    elif problem["type"] == "missing":
        message = "is missing"
    else:
        should = _PLAIN_WORDS.get(problem["type"], problem["msg"].removeprefix("Input "))
        given = list(problem["input"]) if isinstance(problem["input"], tuple) else problem["input"]
        should = should.removeprefix("Tuple ").partition(" after validation")[0]
        message = f"{should}, not {reprlib.repr(given)}"
    return f"{key}: {message}" if key else message
