import json
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import adhoclab
from adhoclab.scenarios.loading import load_scenario
from adhoclab.scenarios.matrix.tables import read_table
from adhoclab.scenarios.matrix.world import Matrix
from adhoclab.sim.errors import BadInputError

HUNT = ((4, -1.5), (3, 2))
NAMES = ("stag", "hare")


def game(payoffs=HUNT, **keys):
    tasks = [{"name": "rest", "payoffs": [[0, 1], [1, 0]]}, {"name": "hunt", "payoffs": payoffs}]
    return {"world": "matrix", "game": {"actions": NAMES, "tasks": tasks}, **keys}


def test_the_default_is_ecommerce():
    plain, bundled = load_scenario({"world": "matrix"}), load_scenario("ecommerce")
    assert plain.build(0).setup == bundled.build(0).setup
    assert plain.task == 2


@pytest.mark.parametrize("source", ["ecommerce", "random-game", {"world": "matrix", "tasks": 3}])
def test_settings_load_back_as_the_same_scenario(source):
    scenario = load_scenario(source)
    again = load_scenario(json.loads(json.dumps(scenario.settings())))
    assert again == scenario
    assert again.build(4).setup == scenario.build(4).setup


def test_a_random_task_is_drawn_evenly_whoever_learns():
    def tasks(policy):
        scenario = load_scenario(game(), {"learner.policy": policy})
        return [scenario.build(seed).setup.task for seed in range(200)]

    assert tasks("ol") == tasks("random")
    assert np.mean(tasks("ol")) == pytest.approx(0.5, abs=0.1)


def test_each_seed_draws_its_own_game_unless_the_game_has_a_seed():
    def games(**keys):
        return {adhoclab.model("random-game", seed, keys).setup.payoffs for seed in range(3)}

    assert (len(games()), len(games(game_seed=7))) == (3, 1)


def test_many_teammates_reply_with_how_many_play_each_action():
    setup = adhoclab.model("random-game", 0, {"players": 3}).setup
    assert setup.replies == ("2 a1", "1 a1 + 1 a2", "2 a2")
    assert np.shape(setup.payoffs) == (5, 2, 3)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (game([[1, 2], [3]]), "task 2 (hunt): row 2 (hare) has 1 payoffs; it needs 2"),
        (game([[1, 2]]), "task 2 (hunt): 1 rows of payoffs for 2 actions"),
        (game([[1, float("nan")], [3, 4]]), "task 2 (hunt): row 1 (stag), column 'hare': nan"),
        (game([[1, 2], [-float("inf"), 4]]), "task 2 (hunt): row 2 (hare), column 'stag': -inf"),
        (game([[1, 2], [True, 4]]), "row 2 (hare), column 'stag': True should be a finite"),
        (game([1, 2]), "row 1 (stag) should be a list"),
        (game("absent.csv"), "task 2 (hunt): absent.csv"),
        (game(learner={"prior": [1]}), "each of 2 tasks (rest, hunt), but has 1"),
        (game(learner={"prior": [0.5, 0.2]}), "(rest, hunt) add up to 0.7"),
        (game(learner={"prior": [-0.5, 1]}), "learner.prior[1]"),
        (game(task=3), "no task 3, only 1 to 2 (rest, hunt)"),
        (game(task=0), 'a number from 1, without quotes, or "random"'),
        (game(tasks=4), "tasks: this key is for a random game"),
        (game(memory=30), "2,147,483,647 windows × 2 actions × 2 replies is 17,179,869,176; the"),
        (game(max_steps=10**6, learner={"policy": "mdp"}), "mdp plans 20,000 at most"),
        ({"world": "matrix", "players": 1000, "actions": 100}, "the limit is 200,000"),
        ({"world": "matrix", "game": {"actions": ["a", " A"]}}, "'A' is used twice"),
    ],
)
def test_a_bad_game_is_refused_with_its_cause(source, message):
    with pytest.raises(BadInputError, match=re.escape(message)):
        load_scenario(source)


def test_a_game_too_large_to_plan_can_still_be_learned():
    assert adhoclab.run(game(memory=30, learner={"policy": "ol"}))["steps"] == 100


@pytest.mark.parametrize(
    "text",
    [
        "4,-1.5\n3,2",
        "\ufeff4, −1.5\r\n\r\n3.0,+2\r\n,\r\n",
        "stag,hare\n4,-1.5\n3,2\n",
        "stag,4,-1.5\nhare,3,2\n",
        'me \\ them,Hare,"STAG "\nhare,2,3\nstag,-1.5,4\n',
        "Payoffs for 2024;;\n;stag;hare\nstag;4;-1,5\nhare;3;2\n",
        "\t\tstag\thare\t\n\tstag\t4\t-15e-1\t\n\thare\t3\t2\t\n",
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    assert read_table(tmp_path / "t.csv", NAMES, NAMES) == HUNT


@pytest.mark.parametrize("text", ["2,1\n3,4", ",2,1\n1,1,2\n2,4,3", "1,2\n2,1\n3,4"])
def test_names_that_are_numbers_are_not_taken_for_payoffs(tmp_path, text):
    (tmp_path / "t.csv").write_text(text)
    assert read_table(tmp_path / "t.csv", "12", "12") == ((2, 1), (3, 4))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",stag,hair\nstag,1,2\nhare,3,4", "unknown column 'hair'; did you mean 'hare'?"),
        ("stag,1,2\nstag,3,4", "the row 'stag' is there twice"),
        (",stag,hare\nstag,1,2", "the row 'hare' is missing"),
        ("1,2\n,4", "row 2 (hare), column 'stag': ''"),
        ("1,#DIV/0!\n3,4", "row 1 (stag), column 'hare': '#DIV/0!'"),
        ('1,"1,200"\n3,4', "row 1 (stag), column 'hare': '1,200'"),
        ("1;1.200\n3;4", "'1.200' may be a decimal or have a thousands separator"),
        ("1,2,3\n4,5", "row 1 (stag) has 3 payoffs"),
        ("", "0 rows of payoffs"),
    ],
)
def test_a_bad_csv_is_refused_with_its_cause(tmp_path, text, message):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(BadInputError, match=re.escape(message)):
        read_table(tmp_path / "t.csv", NAMES, NAMES)


def test_a_csv_is_found_beside_its_scenario_and_settings_hold_its_numbers(tmp_path):
    (tmp_path / "la chasse é.csv").write_text("4,-1.5\n3,2")
    (tmp_path / "game.toml").write_text(
        'world = "matrix"\n[game]\nactions = ["stag", "hare"]\n'
        '[[game.tasks]]\nname = "hunt"\npayoffs = "la chasse é.csv"',
        encoding="utf-8",
    )
    scenario = load_scenario(tmp_path / "game.toml")
    (tmp_path / "la chasse é.csv").unlink()
    for again in (load_scenario(scenario.settings()), load_scenario(scenario, {"memory": 1})):
        assert again.build(0).setup.payoffs == (HUNT,)


junk = st.recursive(
    st.integers(-2, 4) | st.integers() | st.floats() | st.booleans() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("name"), inner),
    max_leaves=6,
)
KEYS = "task tasks memory game game.actions game.teammate_actions game.players game.tasks"


@settings(max_examples=200)
@given(
    st.just(HUNT) | st.lists(st.lists(junk, min_size=2, max_size=2), min_size=2, max_size=2) | junk,
    st.dictionaries(st.sampled_from([*KEYS.split(), "learner.prior"]), junk, max_size=1),
)
def test_a_malformed_game_is_refused_or_plays(payoffs, overrides):
    with suppress(BadInputError):
        assert np.isfinite(adhoclab.run(game(payoffs, max_steps=3), 0, overrides)["reward"])


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*',;\t\n\r" -.1\0', "2,3\n", "stag", "hare", "nan", "1e999"])))
def test_a_malformed_csv_is_refused_or_is_a_whole_table(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "junk.csv"
    path.write_text("".join(pieces))
    with suppress(BadInputError):
        assert np.isfinite(read_table(path, NAMES, NAMES)).tolist() == [[True, True]] * 2


@pytest.mark.parametrize("policy", Matrix.catalogue("learner").entries)
def test_every_learner_plays_a_game_of_one_task_in_which_nothing_pays(policy):
    tasks = [{"name": "idle", "payoffs": [[0, 0, 0], [0, 0, 0]]}]
    keys = {"game.tasks": tasks, "game.teammate_actions": list("xyz"), "learner.policy": policy}
    assert adhoclab.run(game(), 0, keys)["reward"] == 0


def test_the_manuals_game_and_learner_play(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs" / "matrix-games.md").read_text(encoding="utf-8")
    for name, kind in {"hunt.toml": "toml", "lean-winter.csv": "csv", "bold.py": "python"}.items():
        (tmp_path / name).write_text(re.search(f"```{kind}\n(.*?)```", manual, re.S)[1])
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert adhoclab.run("hunt.toml", 0, {"task": 2})["task_belief"] == 1
    mine = adhoclab.run("hunt.toml", 0, {"task": 1, "learner.policy": "bold:Bold"})
    assert mine["loss"] <= 1
    assert mine["reward"] >= 99 * 4
