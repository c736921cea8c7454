import pytest

import adhoclab
from adhoclab.scenarios.loading import load_scenario


def test_an_id_spells_out_a_scenario():
    task = load_scenario("Foraging-2s-9x9-3p-4f-coop-v3")
    assert (task.size, task.foods, task.sight, task.coop) == ((9, 9), 4, 2, True)
    assert (task.teammates.count, task.learner.count) == (2, 1)
    task = load_scenario("foraging-15x15-4p-5f-v3", {"learner.count": 4})
    assert (task.sight, task.coop, task.teammates.count) == (None, False, 0)
    assert load_scenario(task.settings()).settings() == task.settings()


def test_a_held_out_type_is_not_modelled_unless_asked_for():
    task = load_scenario("lbf", {"teammates.types": ["entitled", "rows"]})
    assert task.learner.types == ("stranger", "rows")


def test_an_id_is_the_scenario_of_an_experiment(tmp_path):
    from adhoclab.experiments.loading import _locate_scenario

    assert _locate_scenario("Foraging-8x8-2p-2f-v3", tmp_path) == "Foraging-8x8-2p-2f-v3"


@pytest.mark.parametrize(
    ("source", "overrides", "words"),
    [
        ("Foraging-5x5-2p-3f-v3", {}, "foods is 3, but a 5×5 board has room for 2"),
        ("Foraging-2x2-1p-1f-v3", {}, "room for 0"),
        ("Foraging-4x4-16p-1f-v3", {}, "16 players and 1 foods do not fit"),
        ("Foraging-8x8-0p-2f-v3", {}, "players"),
        ("Foraging-250x250-2p-40f-v3", {}, "the limit is 2,000,000"),
        ("Foraging-8x8-2p-2f-v3", {"learner.count": 3}, "players is 2"),
        ("Foraging-8x8-2p-2f-v2", {}, "unknown scenario"),
        ("lbf", {"map": ["A1.", "...", "..."]}, "on the border"),
        ("lbf", {"map": ["A....", ".1.2.", "....."]}, "3 steps apart"),
        ("lbf", {"map": ["A..", "...", "..."]}, "not 1 and 0"),
        ("lbf", {"map": ["...", ".1.", "..."]}, "not 0 and 1"),
    ],
)
def test_impossible_boards_are_refused(source, overrides, words):
    with pytest.raises(adhoclab.BadInputError, match=words):
        load_scenario(source, overrides)
