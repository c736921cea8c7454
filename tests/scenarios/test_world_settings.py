"""What a world declares, and the settings that it is given."""

import enum

import pytest

import adhoclab
from adhoclab.scenarios.loading import load_scenario, parse_assignment
from adhoclab.scenarios.showing import as_toml
from tests.small_worlds import Clock, Room


class Weather(enum.Enum):
    FAIR = "fair"
    FOUL = "foul"


class Shop(Room):
    costs: list[int] = [1, 2]
    N: int = 1
    prices: dict[str, float] = {"tea": 1.0}
    weather: Weather = Weather.FAIR

    def step(self, state, actions, task, rng):
        return Clock(state.time + 1), self.N * sum(self.costs) + self.prices["tea"]


SET = dict(map(parse_assignment, ["costs=[3, 4]", "N=5", "prices.tea=2", "weather=foul"]))


def test_settings_arrive_as_they_are_annotated_and_reach_the_rules():
    shop = load_scenario({"world": Shop}, SET)
    assert (shop.costs, shop.N, shop.weather) == ([3, 4], 5, Weather.FOUL)
    result = adhoclab.run(shop, 0, {"max_steps": 1, "learner.policy": "random"})
    assert result["reward"] == 5 * 7 + 2


def test_they_load_back_from_results_and_from_show(tmp_path):
    shop = load_scenario({"world": Shop}, SET)
    (path := tmp_path / "shop.toml").write_text(as_toml(shop))
    assert load_scenario(path).settings() == load_scenario(shop.settings()).settings()
    assert load_scenario(path).settings() == shop.settings()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"costs": [3, "x"]}, r"costs\[2\]: should be a whole number"),
        ({"n": 1.5}, "N: should be a whole number"),
        ({"weather": "wet"}, "should be 'fair' or 'foul'"),
        ({"costs": object()}, "costs"),
    ],
)
def test_a_wrong_one_is_refused(setting, message):
    with pytest.raises(adhoclab.BadInputError, match=message):
        load_scenario({"world": Shop}, setting)


@pytest.mark.parametrize(
    ("members", "settings", "message"),
    [
        ({"tasks": ("well")}, {}, r"one name needs a comma, as in \('well',\)"),
        ({"actions": {"learner": ("a",)}}, {}, "the keys 'learner' and 'teammate'"),
        ({"parameters": {"skill": (1, 0)}}, {}, r"should be \(lowest, highest\)"),
        ({"parameters": {"task": (0, 1)}}, {}, "'task' is taken"),
        ({"parameters": {"class": (0, 1)}}, {}, "'class' is taken"),
        ({"teammate_types": {"lost": int}}, {}, "extend adhoclab.Policy"),
        ({"empty_seat_action": "nap"}, {}, "one of a teammate's actions"),
        ({"empty_seat_action": None}, {"teammates.turnover": 0.1}, "empty_seat_action = "),
        ({"reward_scale": 0}, {}, "reward_scale should be"),
    ],
)
def test_a_slip_in_the_class_gets_advice(monkeypatch, members, settings, message):
    world = type("Slip", (Room,), {"__module__": __name__, **members})
    monkeypatch.setitem(globals(), "Slip", world)
    with pytest.raises(adhoclab.BadInputError, match=message):
        adhoclab.model({"world": world}, 0, settings)
