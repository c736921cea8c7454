import numpy as np
import pytest

import adhoclab
from adhoclab.scenarios.foraging.generator import generate
from adhoclab.scenarios.loading import load_scenario
from adhoclab.sim.errors import BadInputError

PAIR = {"A": {"level": 0.6}, "B": {"level": 0.7}}


def setup_of(seed=0, **table):
    return generate(load_scenario({"world": "foraging", **table}), seed)


def test_weights_fill_their_range_and_the_learner_has_its_level():
    setup = setup_of(items=50, weight_range=[0.8, 1.2], learner={"level": 0.3})
    weights = [item.weight for item in setup.items]
    assert 0.8 <= min(weights) < 0.85
    assert 1.15 < max(weights) <= 1.2
    assert setup.seats[setup.seats_of("learner")[0]].parameters == (0.3, 1, 1)


@pytest.mark.parametrize("seed", range(10))
def test_an_item_is_never_heavier_than_those_who_fit_round_it_can_lift(seed):
    setup = setup_of(seed, size=[8, 8], items=14, weight_range=[1, 4], teammates={"count": 3})
    strengths = sorted((seat.strength for seat in setup.seats), reverse=True)
    floor = set(np.ndindex(8, 8)) - set(setup.obstacles)
    for (x, y), weight in ((item.position, item.weight) for item in setup.items):
        sides = len({(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} & floor)
        assert 1 <= weight <= sum(strengths[:sides]) + 1e-6


def test_a_team_that_is_too_weak_is_drawn_again():
    for seed in range(10):
        setup = setup_of(seed, weight_range=[1.9, 2], teammates={"count": 1})
        assert setup.seats[setup.seats_of("teammate")[0]].parameters.level >= 0.9


@pytest.mark.parametrize(
    ("picture", "weight", "lifts"),
    [
        ("AaB", 1.31, 1.3),
        ("ABa", 1.2, 0.7),  # it has one side
        ("ABa.", 1.2, 0.7),  # and here the other lies behind it
        ("Aa.#B", 1.2, 0.6),
    ],
)
def test_a_drawn_item_that_cannot_be_lifted_is_refused(picture, weight, lifts):
    with pytest.raises(BadInputError, match=f"weighs {weight}, and those who .* lift {lifts};"):
        setup_of(map=picture, weights={"a": weight}, agents=PAIR)


def test_an_adversary_does_not_count_towards_a_lift():
    with pytest.raises(BadInputError, match=r"weighs 2\.1 or more"):
        setup_of(weight_range=[2.1, 3], teammates={"count": 1})


def test_levels_that_just_suffice_lift_an_item(drawn, play):
    cast = {"A": {"role": "learner", "facing": "east"}, "B": {"level": 0.7, "facing": "west"}}
    overrides = {"learner.level": 0.6, "learner.policy": "random", "learner.estimator": "prior"}
    model = drawn("AaB", {"a": 1.3}, overrides, **cast)
    assert not play(model, "LN", "LW").finished
    assert play(model, "LL").finished


def test_most_items_of_foraging_together_need_two():
    setups = [adhoclab.model("foraging-together", seed).setup for seed in range(10)]
    alone = [
        it.weight <= max(s.strength for s in each.seats) for each in setups for it in each.items
    ]
    assert np.mean(alone) < 0.3
