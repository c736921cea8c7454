"""Adversaries and teams that change, in the built-in worlds that get them from generic code."""

import numpy as np
import pytest

import adhoclab
from adhoclab.scenarios.loading import load_scenario
from adhoclab.scenarios.replay import check_recording, open_recording
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.recording import write_recording

BAYES = {"learner.estimator": "bayes", "learner.iterations": 30, "max_steps": 40}
QUICK = {"learner.policy": "random", "adversary.policy": "random", "max_steps": 30}


@pytest.mark.parametrize("policy", ["uct-h", "mimic", "random"])
@pytest.mark.parametrize("scenario", ["task-pursuit", "lbf"])
def test_bayes_finds_the_adversary(scenario, policy):
    adversary = {"adversary": {"count": 1, "policy": policy, "iterations": 20, "depth": 10}}
    team = {"teammates.types": ["shadow", "nearest"], "size": 7, "foods": 3}
    overrides = BAYES | adversary | (team if scenario == "lbf" else {})
    results = [adhoclab.run(scenario, seed, overrides) for seed in range(4)]
    for error in ("adversary_error", "false_alarm"):  # each is 0.5 at first
        assert np.mean([result[error] for result in results]) < 0.2


@pytest.mark.parametrize("scenario", ["pursuit", "lbf"])
def test_neither_a_seat_nor_the_settings_say_who_the_adversary_is(scenario):
    world = load_scenario(scenario, {"adversary.count": 1, "adversary.policy": "mimic"})
    setups = [world.draw_setup(seed) for seed in range(20)]
    seats = {setup.seats_of("adversary")[0] for setup in setups}
    assert seats == set(range(world.teammates.count + 1))
    assert not world.blanked(setups[0]).seats_of("adversary")
    assert world.without_secrets.adversary.policy == ""


def test_in_lbf_the_others_can_lift_every_food_without_the_adversary():
    world = load_scenario("lbf", {"adversary.count": 2, "size": 4, "foods": 1})
    for setup in map(world.draw_setup, range(20)):
        honest = [seat.level for seat in setup.seats if seat.role != "adversary"]
        assert [item.level for item in setup.items] == [sum(honest)]
        assert len({thing.position for thing in (*setup.seats, *setup.items)}) == 5


@pytest.mark.parametrize(
    ("scenario", "changes", "roles"),
    [
        ("pursuit", ("switching", "turnover", "betrayal"), {"absent", "adversary"}),
        ("lbf", ("switching", "turnover", "betrayal"), {"absent", "adversary"}),
        ("ecommerce", ("switching", "betrayal"), {"adversary"}),
    ],
)
def test_a_team_that_changes_is_recorded_and_replayed(scenario, changes, roles, tmp_path):
    chances = {"switching": 0.2, "turnover": 0.2, "betrayal": 0.15}
    team = {"absence": 2, **{key: chances[key] for key in changes}}
    overrides = QUICK | {"teammates": team, "learner.estimator": "bayes"}
    world, path = load_scenario(scenario, overrides), tmp_path / "open.jsonl.gz"
    model = world.build(1)
    write_recording(path, world.settings(), 1, model.setup, model.frames())
    recording = open_recording(path)
    seats = [seat for frame in recording.frames for seat in recording.setup.at(frame).seats]
    assert roles <= {seat.role for seat in seats}
    assert check_recording(path) == "the rules agree up to step 30"


@pytest.mark.parametrize("scenario", ["pursuit", "lbf"])
def test_an_empty_seat_stands_still(scenario):
    model = adhoclab.model(scenario, 0, QUICK | {"teammates": {"turnover": 1, "absence": 1e9}})
    frames = list(model.frames())[1:]
    assert {frame.actions[0] for frame in frames[1:]} == {-1}
    assert len({tuple(frame.state["positions"][0]) for frame in frames}) == 1


def test_bayes_follows_switches_only_if_it_reckons_with_them():
    team = {"switching": 0.04, "types": ["greedy", "random"]}
    overrides = QUICK | {"teammates": team, "learner.estimator": "bayes", "max_steps": 80}

    def error(switching):
        settings = overrides | {"learner.switching": switching, "learner.types": team["types"]}
        episodes = (adhoclab.model("pursuit", seed, settings).frames() for seed in range(4))
        return np.mean([frame.metrics["type_error"] for frames in episodes for frame in frames])

    assert error(0.04) < 0.7 * error(0)


def test_bayes_trusts_a_teammate_until_it_betrays():
    overrides = QUICK | {"teammates.betrayal": 0.03, "learner.estimator": "bayes", "max_steps": 80}
    model = adhoclab.model("pursuit", 0, overrides)
    frames = list(model.frames())
    assert frames[0].metrics["false_alarm"] == 0
    assert model.setup.seats_of("adversary")
    assert frames[-1].metrics["adversary_error"] < 0.2


def test_an_adversary_lowers_the_payoff_of_a_matrix_game():
    settings = {"learner.policy": "ol", "max_steps": 12, "adversary.iterations": 20}
    hostile, friendly = (
        adhoclab.run("ecommerce", 0, settings | {"adversary.count": count}) for count in (1, 0)
    )
    assert hostile["reward"] < friendly["reward"]


@pytest.mark.parametrize(
    ("scenario", "overrides", "message"),
    [
        ("ecommerce", {"learner.count": 2}, "two seats"),
        ("ecommerce", {"adversary.count": 1, "teammates.count": 1}, "two seats"),
        ("ecommerce", {"teammates.turnover": 0.1}, "no payoff for an empty seat"),
        ("lbf", {"players": 2, "adversary.count": 2, "learner.count": 0}, "at least one player"),
        ("task-pursuit", {"adversary.count": 3}, "2 is the most"),
    ],
)
def test_a_team_that_does_not_fit_is_refused(scenario, overrides, message):
    with pytest.raises(BadInputError, match=message):
        load_scenario(scenario, overrides)


@pytest.mark.parametrize("policy", ["plastic", "oracle", "uct"])
def test_in_foraging_a_learner_that_is_named_after_an_estimator_has_it(policy):
    estimator = load_scenario("foraging", {"learner.policy": policy}).learner.estimator
    assert estimator == ("oeata-a" if policy == "uct" else policy)


def test_q_learning_learns_to_forage():
    alone = {"adversary.count": 0, "teammates.count": 0, "size": [6, 6], "obstacles": 0}
    alone |= {"items": 3, "max_steps": 100, "learner.policy": "q-learning"}
    trained, untrained = (
        adhoclab.run("foraging", 0, alone | {"learner.training_episodes": it}) for it in (300, 0)
    )
    assert trained["finished"]
    assert trained["steps"] < untrained["steps"] / 2


def test_bayes_does_not_suspect_an_empty_seat():
    team = {"turnover": 1, "absence": 1e9, "betrayal": 0.1}
    model = adhoclab.model("pursuit", 0, QUICK | {"teammates": team, "learner.estimator": "bayes"})
    *_, last = model.frames()
    assert last.minds[model.learners[0].seat]["adversary"].max() == 0
