import pytest

import adhoclab
from adhoclab.scenarios.checking import CheckFailedError, check_scenario
from adhoclab.scenarios.loading import load_scenario
from adhoclab.sim.errors import BadInputError

FOUR = ["A.B", "CDP", "..."]
PREY = {"P": {"role": "prey"}}


def roster(name, keys):
    return [(seat.role, seat.policy) for seat in adhoclab.model(name, 0, keys).setup.seats]


def test_teammates_fill_the_seats_that_learners_leave():
    alone = {"learner.count": 0, "teammates.types": ["Greedy"]}
    assert roster("pursuit", alone) == [("teammate", "greedy")] * 4 + [("prey", "random")]
    assert roster("task-pursuit", {}) == [
        ("teammate", "flanker"),
        ("learner", "plastic"),
        ("prey", "random"),
    ]


def test_the_teammates_types_do_not_narrow_what_the_learner_believes():
    assert len(load_scenario("pursuit", {"teammates.types": ["greedy"]}).learner.types) == 4


def test_the_prey_sits_last_whatever_its_letter():
    agents = {"A": {"role": "prey"}, "P": {"type": "random"}}
    setup = adhoclab.model("pursuit", 0, {"map": FOUR, "agents": agents}).setup
    assert [seat.position for seat in setup.seats] == [(2, 0), (0, 1), (1, 1), (2, 1), (0, 0)]
    assert setup.seats[3].policy == "random"


@pytest.mark.parametrize("task", [2, 2.0, " East-West "])
def test_a_task_has_a_number_and_a_name(task):
    setup = adhoclab.model("task-pursuit", 0, {"task": task}).setup
    assert setup.tasks[setup.task].name == "east-west"


@pytest.mark.parametrize("name", ["pursuit", "task-pursuit", "pincer", "hidden-task"])
def test_settings_load_back_as_they_were(name):
    settings = load_scenario(name).settings()
    assert load_scenario(settings).settings() == settings


@pytest.mark.parametrize(
    ("name", "keys", "message"),
    [
        ("pursuit", {"size": [2, 9]}, "the least is 3×3"),
        ("pursuit", {"size": 251}, "less than or equal to 250"),
        ("pursuit", {"teammates.count": 4}, "exactly 4 predators"),
        ("task-pursuit", {"teammates.lineup": ["flanker"] * 2}, "exactly 2 predators"),
        ("pursuit", {"task": 1}, "set capture = 'flank'"),
        ("task-pursuit", {"task": 5}, "should be 1 to 4"),
        ("task-pursuit", {"task": True}, "should be 1 to 4"),
        ("task-pursuit", {"task": "east-wset"}, "did you mean 'east-west'"),
        ("pursuit", {"teammates.types": ["gredy"]}, "did you mean 'greedy'"),
        ("pursuit", {"map": FOUR}, "role = 'prey'"),
        ("pursuit", {"map": FOUR, "agents": PREY, "teammates.lineup": []}, "give each a type"),
        ("pursuit", {"map": FOUR, "agents.P": {"role": "prey", "type": "greedy"}}, "for teammates"),
        ("pursuit", {"map": ["A#B", "CDP", "..."]}, "row 1, cell 2"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(name, keys, message):
    with pytest.raises(BadInputError, match=message):
        load_scenario(name, keys)


@pytest.mark.parametrize(
    ("name", "keys"),
    [("pincer", {"learner.policy": "random"}), ("hidden-task", {"learner.eta": 0.01})],
)
def test_a_gallery_scenario_fails_without_its_point(name, keys):
    with pytest.raises(CheckFailedError):
        check_scenario(load_scenario(name, keys))
