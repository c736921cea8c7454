import pytest

import adhoclab
from adhoclab.scenarios.loading import load_scenario


class Spoiler(adhoclab.Policy):
    def act(self, view):
        options = self.briefing.options.options
        options["plan"].append(0)
        return options["plan"].pop(0)


@pytest.fixture(autouse=True)
def named(monkeypatch):
    monkeypatch.setattr(adhoclab, "Spoiler", Spoiler, raising=False)


def opening(scenario):
    model = scenario.build(0)
    model.step()
    return model.actions.tolist()


def test_an_agent_that_changes_its_options_changes_nobody_elses():
    team = {"types": ["adhoclab:Spoiler"], "options": {"plan": [3]}}
    scenario = load_scenario("pursuit", {"teammates": team, "learner.policy": "random"})
    assert opening(scenario)[:3] == opening(scenario)[:3] == [3, 3, 3]
    assert scenario.settings()["teammates"]["options"] == {"plan": [3]}


def test_one_class_with_two_sets_of_options_is_two_types_for_any_seat():
    types = {f"T{n}": {"class": "adhoclab:Spoiler", "options": {"plan": [n]}} for n in (1, 2)}
    team = {"lineup": ["t2", "T1", "t2"]}
    scenario = load_scenario("pursuit", {"types": types, "teammates": team, "learner.policy": "t1"})
    assert opening(scenario)[:4] == [2, 1, 2, 1]
    assert load_scenario(scenario.settings()).settings() == scenario.settings()


@pytest.mark.parametrize(
    ("world", "drawn", "believed"),
    [
        ("foraging", ["a:B", "l2"], ["l2", "a:B"]),
        ("task-pursuit", ["a:B"], ["flanker", "a:B"]),
        ("ecommerce", ["a:B", "random"], ["a:B", "random"]),
    ],
)
def test_the_learner_believes_possible_what_teammates_are_drawn_from(world, drawn, believed):
    assert list(load_scenario(world, {"teammates.types": drawn}).learner.types) == believed


@pytest.mark.parametrize(
    ("types", "message"),
    [
        ({"greedy": {"class": "a:B"}}, "name is taken"),
        ({"mine": {}}, "class: is missing"),
        ({"mine": {"class": "gredy"}}, "did you mean 'greedy'"),
        ({"mine": {"class": "a:B"}, "MINE": {"class": "a:C"}}, "given twice"),
    ],
)
def test_a_named_type_that_is_wrong_is_refused(types, message):
    with pytest.raises(adhoclab.BadInputError, match=message):
        load_scenario({"world": "pursuit", "types": types})
