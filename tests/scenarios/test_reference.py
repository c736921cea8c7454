"""docs/scenarios.md against the product. Run this file to rewrite the page's generated part."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import get_args, get_origin

import pytest

from adhoclab.scenarios.checking import check_scenario
from adhoclab.scenarios.files import SCENARIOS, bundled
from adhoclab.scenarios.loading import load_scenario
from adhoclab.scenarios.registry import WORLDS
from adhoclab.scenarios.showing import describe, fields_of, toml_value
from adhoclab.sim.settings import Section

PAGE = Path(__file__).parents[2] / "docs" / "scenarios.md"
MARK = "<!-- Written from here on by `python tests/scenarios/test_reference.py`. -->\n"
SIGNS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}


def parts_of(*annotations):
    for part in annotations:
        yield part
        yield from parts_of(*get_args(part), *getattr(part, "metadata", ()))


def tables_in(field):
    return [part for part in parts_of(field.annotation) if Section in getattr(part, "__mro__", ())]


def rows(world, schema, defaults, prefix=""):
    for name, field in sorted(fields_of(schema).items(), key=lambda it: bool(tables_in(it[1]))):
        parts = list(parts_of(field.annotation, *field.metadata))
        if tables := tables_in(field):
            suffix = {tuple: "[]", Mapping: ".NAME" if name == "types" else ".A"}.get(
                get_origin(field.annotation), ""
            )
            yield f"| **`{prefix}{name}{suffix}`** | | | {describe(field, world)} |"
            inner = {} if suffix else defaults.get(name, {})
            yield from rows(world, tables[0], inner, f"{prefix}{name}{suffix}.")
            continue
        assert field.description, f"{schema.__name__}.{name} needs a docstring"
        usual = field.get_default(call_default_factory=True, validated_data={})
        default = defaults.get(name, None if field.is_required() else usual)
        shown = "" if default in (None, "", (), [], {}) else f"`{toml_value(default)}`"
        bounds = dict.fromkeys(
            f"{sign} {bound:,}"
            for part in parts
            for kind, sign in SIGNS.items()
            if (bound := getattr(part, kind, None)) is not None
        )
        yield f"| `{prefix}{name}` | {shown} | {', '.join(bounds)} | {describe(field, world)} |"


def generated():
    lines = ["", "## Gallery", "", "| Name | World | Shows |", "|---|---|---|"]
    for name in bundled(SCENARIOS / "gallery"):
        scenario = load_scenario(name)
        lines.append(f"| `{name}` | {scenario.world} | {scenario.description} |")
    for name in WORLDS.entries:
        world = load_scenario({"world": name})
        lines += ["", f"## Keys of `{name}`", "", "| Key | Default | Range | Meaning |"]
        lines += ["|---|---|---|---|", *rows(world, type(world), world.settings())]
    return "\n".join(lines) + "\n"


def test_the_reference_matches_the_schema():
    written = PAGE.read_text("utf-8").partition(MARK)[2]
    assert written == generated(), "run python tests/scenarios/test_reference.py"


def test_the_examples_load_and_meet_their_expectations():
    plain, scripted, changing = re.findall(r"```toml\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    assert load_scenario(tomllib.loads(plain)).teammates.count == 3
    assert check_scenario(load_scenario(tomllib.loads(scripted))).endswith("met by step 5")
    assert check_scenario(load_scenario(tomllib.loads(changing))).endswith("met by step 1")


@pytest.mark.parametrize(
    ("constant", "words"),
    [
        ("scenarios.files:MAX_FILE_BYTES", "{:,} characters"),
        ("scenarios.schema:MAX_SIDE", "{0}×{0} cells"),
        ("scenarios.schema:MAX_STEPS", "{:,} steps"),
        ("scenarios.scripted:MAX_EXPECTATIONS", "{:,} expectations"),
        ("scenarios.schema:MAX_AGENTS", "{:,} agents"),
        ("scenarios.foraging.schema:MAX_ITEMS", "{:,} items"),
        ("scenarios.foraging.schema:MAX_DISTANCE_ENTRIES", "adversaries) up to {:,}"),
        ("scenarios.foraging.schema:MAX_HYPOTHESES", "{:,} hypotheses"),
        ("scenarios.matrix.games:MAX_PAYOFFS", "{:,} payoffs"),
        ("agents.options:MAX_SEARCH_STEPS", "`depth` up to {:,}"),
    ],
)
def test_the_limits_are_as_stated(constant, words):
    assert words.format(resolve_name(f"adhoclab.{constant}")) in PAGE.read_text("utf-8")


if __name__ == "__main__":
    prose = PAGE.read_text("utf-8").partition(MARK)[0]
    PAGE.write_text(prose + MARK + generated(), "utf-8")
