import pytest

from adhoclab.scenarios.foraging.world import Foraging
from adhoclab.scenarios.loading import load_scenario
from adhoclab.sim.errors import BadInputError


def foraging(**teammates):
    return load_scenario("foraging", {"teammates": teammates})


def test_a_lineup_sets_the_types_and_the_count():
    scenario = foraging(lineup=["l2", "l1", "l2"])
    policies = sorted(seat.policy for seat in scenario.build(0).setup.seats)
    assert policies == ["l1", "l2", "l2", "uct-h", "uct-h"]
    assert scenario.teammates.count == 3
    assert (
        load_scenario(scenario.settings())
        == scenario
        == foraging(lineup=["l2", "l1", "l2"], count=3)
    )


def test_a_lineup_may_not_contradict_the_count():
    with pytest.raises(BadInputError, match=r"count is 5, but teammates\.lineup makes it 1"):
        foraging(lineup=["l1"], count=5)


def test_planners_know_what_teammates_are_drawn_from():
    scenario = foraging(types=["l4", "l3", "l3"], parameter_range=[0.1, 0.2])
    for planner in (scenario.learner, scenario.adversary):
        assert (planner.types, planner.parameter_range) == (("l3", "l4"), (0.1, 0.2))
    assert foraging().learner.types == ("l1", "l2")


def test_implied_values_follow_later_overrides_and_given_ones_stay():
    scenario = load_scenario("foraging", {"teammates.lineup": ["l1"], "adversary.types": ["f1"]})
    changed = load_scenario(scenario, {"teammates.lineup": ["l3"] * 2, "teammates.types": ["l3"]})
    assert changed.teammates.count == 2
    assert (changed.learner.types, changed.adversary.types) == (("l3",), ("f1",))


@pytest.mark.parametrize("name", Foraging.catalogue("teammate type").entries)
def test_believed_types_do_not_single_out_the_true_one(name):
    drawn = {"world": "foraging", "map": "A5", "agents": {"A": {"type": name, "level": 0.1}}}
    groups = (
        ("l1", "l2"),
        ("l1", "l2", "l3", "l4", "f1", "f2"),
        tuple(Foraging.catalogue("teammate type").entries),
    )
    expected = next(group for group in groups if name in group)
    for scenario in (foraging(lineup=[name]), load_scenario(drawn)):
        assert scenario.learner.types == scenario.adversary.types == expected
        assert scenario.learner.parameter_range == (0.5, 1)


@pytest.mark.parametrize(
    "crowd",
    [
        {"learner.count": 120, "learner.estimator": "bayes"},
        {"learner.count": 40, "learner.estimator": "pomcp", "learner.oeata.estimators": 5000},
        {"learner.count": 60, "learner.oeata.estimators": 10_000},
        {"adversary.count": 30, "adversary.iterations": 1_000_000},
    ],
)
def test_planners_that_together_would_fill_the_memory_are_refused(crowd):
    with pytest.raises(BadInputError, match=r"would hold [\d,]+ hypotheses"):
        load_scenario("foraging", {"size": [30, 30], **crowd})
    alone = {key: 1 if key.endswith("count") else value for key, value in crowd.items()}
    assert load_scenario("foraging", {"size": [30, 30], **alone}).agent_count == 7
