"""`adhoclab.agent`: our learner, in a loop that isn't ours."""

import pickle

import numpy as np
import pytest

import adhoclab
from tests.small_worlds import LEFT, RIGHT, WAIT, Cliff, Dark, Room, Tiger

QUICK = {"learner.iterations": 8, "learner.depth": 4, "max_steps": 6}


def scenario_of(world):
    return world if isinstance(world, str) else {"world": world}


@pytest.mark.parametrize(
    ("world", "settings"),
    [
        (Cliff, {}),
        (Cliff, {"teammates.turnover": 0.3}),
        ("pursuit", {}),
        ("ecommerce", {}),
        ("foraging", {"adversary.policy": "random", "size": [8, 8], "items": 3}),
    ],
)
def test_with_all_the_evidence_it_plays_as_in_our_own_loop(world, settings):
    arguments = scenario_of(world), 2, QUICK | settings
    model, agent = adhoclab.model(*arguments), adhoclab.agent(*arguments)
    seat, evidence = agent.seat, {}
    while model.running:
        action = agent.act(model.views[seat], legal=model.legal_actions(seat), **evidence)
        earned = model.reward
        model.step()
        assert action == model.actions[seat]
        reward = None if world == "ecommerce" else model.reward - earned
        evidence = {"actions": model.actions, "reward": reward}


@pytest.mark.parametrize(
    ("world", "settings"),
    [
        (Cliff, {}),
        ("pursuit", {}),
        ("ecommerce", {}),
        ("random-game", {}),
        (
            "foraging",
            {"adversary.policy": "random", "size": [8, 8], "items": 3, "learner.radius": 0.3},
        ),
    ],
)
def test_it_plays_legally_from_views_alone(world, settings):
    arguments = scenario_of(world), 1, QUICK | settings
    model, agent = adhoclab.model(*arguments), adhoclab.agent(*arguments)
    while model.running:
        model.choose(agent.seat, agent.act(model.views[agent.seat]))
        model.step()
    with pytest.raises(ValueError, match=r"call reset\(\)"):
        agent.act(model.views[agent.seat])


def test_an_action_that_it_is_not_given_is_unseen_and_no_sign_of_an_empty_seat():
    lit = adhoclab.agent({"world": Room}, 0, QUICK)
    lit.act((0,))
    lit.act((1,), actions=[WAIT, LEFT])
    after_one = lit.mind()["types"][1]
    lit.act((2,))
    assert after_one[0] > 0.8
    assert lit.mind()["types"][1] == pytest.approx(after_one)
    dark = adhoclab.agent({"world": Dark}, 0, QUICK)
    dark.act({"rings": False})
    dark.act({"rings": True})
    assert dark.mind()["types"][1] == pytest.approx(after_one, abs=1e-3)


def test_the_legal_actions_are_evidence_and_without_them_it_takes_no_risk():
    def gaps(agent):
        belief = agent.policy.models.belief_now()
        pairs = zip(belief.particles, belief.weights, strict=True)
        return {particle.state.gap for particle, weight in pairs if weight > 1e-6}

    told, untold = (adhoclab.agent({"world": Cliff}, 0, QUICK) for _ in range(2))
    for agent, legal in ((told, [0, 2, 3]), (untold, None)):
        agent.act({"places": (0, 0, 0)})
        agent.act({"places": np.array([1.0, 0, 0])}, actions=[RIGHT, WAIT, WAIT], legal=legal)
        assert agent.policy.briefing.legal == [0, 2, 3]
    assert (gaps(told), gaps(untold)) == ({2}, {2, 3, 4})


def test_a_reset_forgets_and_a_pickle_does_not():
    agent = adhoclab.agent({"world": Tiger}, 3, QUICK)
    first = agent.act((-1, False)), str(agent.mind())
    twin = pickle.loads(pickle.dumps(agent))
    for each in (agent, twin):
        each.act((1, False), actions=[WAIT, RIGHT])
    assert str(twin.mind()) == str(agent.mind()) != first[1]
    agent.reset(3)
    assert (agent.act((-1, False)), str(agent.mind())) == first


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"observation": np.zeros(8)}, "the seat's view, with the fields places, not ndarray"),
        ({"observation": {"places": (0, 0, 0), "gap": 3}}, "fields places, not places, gap"),
        ({"observation": {"places": (0, 0)}}, r"places should be numbers in the shape \(3,\)"),
        ({"observation": {"places": "abc"}}, "places should be numbers"),
        ({"reward": float("nan")}, "finite number"),
        ({"actions": [0, 1]}, "for each of 3 seats"),
        ({"actions": [1, 3, 1]}, "seat 1 played 3; actions are 0 to 2"),
        ({"legal": [0, 1, 1, 0]}, "of a mask"),
        ({"legal": []}, "one or more"),
    ],
)
def test_bad_input_is_refused_and_forgotten(given, message):
    agent, start = adhoclab.agent({"world": Cliff}, 0, QUICK), {"places": (0, 0, 0)}
    agent.act(start)
    with pytest.raises((TypeError, ValueError), match=message):
        agent.act(**{"observation": start, **given})
    assert agent.act(start, actions=[WAIT] * 3) in (RIGHT, WAIT)


def test_the_view_of_another_world_or_game_is_refused():
    with pytest.raises(TypeError, match="a PursuitView, not list"):
        adhoclab.agent("pursuit").act([0] * 14)
    with pytest.raises(ValueError, match="game_seed"):
        adhoclab.agent("random-game", 0).act(adhoclab.model("random-game", 1).views[0])


@pytest.mark.parametrize(
    "learner", [{"policy": "oracle"}, {"policy": "q-learning"}, {"estimator": "oracle"}]
)
def test_an_informed_learner_is_refused(learner):
    with pytest.raises(adhoclab.BadInputError, match="informed"):
        adhoclab.agent({"world": Room}, 0, {"learner": learner})


def test_in_lbf_it_reads_lbforagings_observation_even_of_an_overfull_task():
    name, settings = "Foraging-5x5-2p-9f-v3", {"learner.policy": "random"}
    seen = adhoclab.lbf_env(name).reset(seed=0)[0][0]
    assert adhoclab.agent(name, 4, settings).act(seen) == (
        adhoclab.lbf_agent(name, 4, settings).act(seen)
    )
