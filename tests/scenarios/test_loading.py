import re
import tomllib
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adhoclab.scenarios.files import MAX_FILE_BYTES, SCENARIOS, bundled
from adhoclab.scenarios.loading import load_scenario, parse_assignment
from adhoclab.scenarios.showing import as_toml
from adhoclab.sim.errors import BadInputError

CLEAN = 'world = "foraging"\nsize = [12, 8]\nmax_steps = 20\n[learner]\npolicy = "uct"\n'


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \n\n\t"),
        CLEAN.upper(),
        CLEAN.replace("20", "20.0").replace("12", "12.0"),
        CLEAN.replace('"uct"', '" UCT "').replace("max_steps", "max-steps"),
    ],
)
def test_a_file_as_people_save_it_is_the_same_scenario(text, tmp_path):
    (path := tmp_path / "mon scénario.toml").write_bytes(text.encode())
    scenario = load_scenario(str(path))
    assert (scenario.size, scenario.max_steps, scenario.learner.policy) == ((12, 8), 20, "uct")
    assert scenario == load_scenario(tomllib.loads(CLEAN))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.encode("utf-16"), "save it as UTF-8"),
        (CLEAN.replace('"uct"', "“uct”").encode(), "left double quotation mark, in 'policy = “"),
        (CLEAN.replace("= 20", "=\xa020").encode(), "line 3, column 12), at a no-break space"),
        (b"", "it is empty; a scenario needs the key 'world', and an experiment 'scenario'"),
        (b"items = 3", "'world' is missing"),
        (b"Scenario = 'lbf'", "this is an experiment"),
        (b'world = "forraging"', "did you mean 'foraging'?"),
        (b'world = "foraging"\nitems = 3\nItems = 4', "given twice"),
        (b'world = "foraging"\n[expect]\nfinished = true', "is written [[expect]]"),
        (b"a = " + b"[" * 5000, "not valid TOML"),
        (b"#" * (MAX_FILE_BYTES + 1), "over the limit"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_read_names_itself_and_the_cause(content, cause, tmp_path):
    (path := tmp_path / "a.toml").write_bytes(content)
    with pytest.raises(BadInputError, match=f"(?s)^{re.escape(str(path))}: .*{re.escape(cause)}"):
        load_scenario(path)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("key=3", 3),
        (" key = uct-h ", "uct-h"),
        ("key=[1, 2]", [1, 2]),
        ("key=[l1,l2]", ["l1", "l2"]),
        ("key={a = true}", {"a": True}),
        ("key=a=b", "a=b"),
    ],
)
def test_a_set_value_is_toml_or_a_bare_word(text, value):
    assert parse_assignment(text) == ("key", value)


def test_an_override_changes_one_key_whatever_its_spelling():
    table = {"world": "foraging", "Learner": {"Depth": 5, "iterations": 7}}
    for overrides in ({"learner.depth": 9}, {"LEARNER": {"depth": 9}}):
        learner = load_scenario(table, overrides).learner
        assert (learner.depth, learner.iterations) == (9, 7)
    assert table["Learner"]["Depth"] == 5


@pytest.mark.parametrize("name", bundled(SCENARIOS))
def test_settings_and_show_load_back_as_the_same_scenario(name):
    scenario = load_scenario(name)
    assert load_scenario(scenario.settings()) == scenario
    assert load_scenario(tomllib.loads(as_toml(scenario))) == scenario


def test_a_shown_file_follows_edits():
    table = tomllib.loads(as_toml(load_scenario("foraging", {"teammates.lineup": ["l1"]})))
    edited = load_scenario(table, {"teammates.types": ["l3"], "teammates.lineup": ["l3", "l3"]})
    assert (edited.teammates.count, edited.learner.types) == (2, ("l3",))


@given(st.text(), st.dictionaries(st.text(), st.text() | st.integers() | st.lists(st.booleans())))
def test_show_keeps_text_as_text(description, options):
    scenario = load_scenario("foraging", {"description": description, "learner.options": options})
    assert load_scenario(tomllib.loads(as_toml(scenario))) == scenario


def keys_of(table, prefix=""):
    for key, value in table.items():
        yield prefix + key
        if isinstance(value, dict):
            yield from keys_of(value, f"{prefix}{key}.")


WORDS = st.sampled_from(["A", "a", "l1", "at", "step", "role", "script", "random", "", "x:Y"])
JUNK = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 9)
    | st.integers()
    | st.floats()
    | st.text()
    | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=200)
@given(st.sampled_from(sorted(bundled(SCENARIOS))), st.data(), JUNK)
def test_a_malformed_setting_is_refused_or_loads_back(name, data, junk):
    keys = sorted(keys_of(load_scenario(name).model_dump()))
    try:
        scenario = load_scenario(name, {data.draw(st.sampled_from(keys)): junk})
    except BadInputError as error:
        assert str(error).startswith(f"{name}: ")  # noqa: PT017
    else:
        assert load_scenario(scenario.settings()).world == scenario.world


@given(st.sampled_from(sorted(bundled(SCENARIOS))), st.integers(0, 999), st.binary(max_size=4))
def test_a_malformed_file_gives_no_traceback(tmp_path_factory, name, start, junk):
    content = bytearray(bundled(SCENARIOS)[name].read_bytes())
    start %= len(content)
    content[start : start + 2] = junk
    (path := tmp_path_factory.getbasetemp() / "malformed.toml").write_bytes(content)
    with suppress(BadInputError):
        load_scenario(path)
