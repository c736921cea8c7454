"""A scenario as commented TOML, to start a file from. The comments are the schema's docstrings."""

import inspect
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any, Literal, get_args, get_origin

import tomlkit
from pydantic.fields import FieldInfo

from adhoclab.scenarios.schema import Choice, Scenario
from adhoclab.sim.settings import Section

_WIDTH = 100


def as_toml(scenario: Scenario) -> str:
    """It loads back as the same scenario. What is implied is commented out, so it follows edits."""
    return "\n".join(_table(scenario, scenario.settings(), "", scenario)) + "\n"


def fields_of(schema: type[Section]) -> dict[str, FieldInfo]:
    """In reading order: a table's own keys, such as `policy`, before those that it inherits."""
    fields = schema.model_fields
    order = ["world", "description", "count", "policy", *inspect.get_annotations(schema), *fields]
    return {name: fields[name] for name in order if name in fields}


def describe(field: FieldInfo, world: Scenario) -> str:
    """A field's docstring, and the words that it accepts."""
    text = " ".join((field.description or "").split())
    words = dict.fromkeys(_words((field.annotation, *field.metadata), world))
    return f"{text} Choices: {', '.join(f'`{word}`' for word in words)}." if words else text


def _words(parts: tuple[Any, ...], world: Scenario) -> Iterator[str]:
    for part in parts:
        if isinstance(choice := getattr(part, "func", None), Choice):
            yield from world.catalogue(choice.kind).entries
        elif get_origin(part) is Literal:
            yield from get_args(part)
        else:
            yield from _words(get_args(part), world)


def _table(section: Section, plain: dict[str, Any], prefix: str, world: Scenario) -> Iterator[str]:
    implied = {key for key, _, _ in world.implied()}
    tables: list[str] = []  # in TOML they must follow the plain keys
    for name, field in fields_of(type(section)).items():
        key, value = prefix + name, getattr(section, name)
        comment = [f"# {line}" for line in textwrap.wrap(describe(field, world), _WIDTH - 2)]
        if isinstance(value, Section):
            tables += ["", *comment, f"[{key}]", *_table(value, plain[name], f"{key}.", world)]
        elif members := list(_members(key, value)):
            tables += ["", *comment, "\n\n".join(members)]
        elif value is None or value == {} or value == field.default == ():
            yield from [*comment, f"# {name} = ..."]
        else:
            follows = key in implied and name not in section.model_fields_set
            yield from [*comment, ("# " if follows else "") + _assignment(name, plain[name])]
    yield from tables


def _members(key: str, value: Any) -> Iterator[str]:
    """A list or dict of tables. These repeat, so each shows only what differs from the default."""
    if isinstance(value, Mapping):
        titled = [
            (f"[{key}.{tomlkit.key(name).as_string()}]", member) for name, member in value.items()
        ]
    else:
        titled = [(f"[[{key}]]", member) for member in value] if isinstance(value, tuple) else []
    for title, member in titled:
        if isinstance(member, Section):
            plain = member.model_dump(mode="json", exclude_defaults=True)
            yield "\n".join([title, *(_assignment(*pair) for pair in plain.items())])


def _assignment(name: str, value: Any) -> str:
    if name == "map":
        return f'{name} = """\n{value}"""'
    return f"{name} = {toml_value(value)}"


def toml_value(value: Any) -> str:
    inline = tomlkit.array()  # inside an array, tables are written inline
    inline.append(value)
    return inline.as_string()[1:-1]
