"""What the learner infers, what it is kept from, and how it plays from observations alone."""

import numpy as np
import pytest

import adhoclab
from adhoclab.sim.lbf.rules import EAST, LOAD, NONE, NORTH, SOUTH, WEST

ROOM = [".........", ".2..A..2.", ".........", "....L...."]


class Westerly(adhoclab.Policy):
    def act(self, view):
        return WEST


def watching(script, picture=ROOM, kind="nearest", own="none*9", **settings):
    agents = {"A": {"script": script, "type": kind}, "L": {"role": "learner", "script": own}}
    return adhoclab.model({"world": "lbf", "map": picture, "agents": agents}, 0, settings)


def story(model, steps):
    model.run_for(steps)
    mind = model.frame().minds[1]
    return [model.actions[1], *(np.ravel(mind[key]).tolist() for key in sorted(mind))]


def test_it_follows_a_change_of_mind():
    model = watching("west east*3")
    for steps, cell in ((1, 9 + 1), (3, 9 + 7)):
        model.run_for(steps)
        assert model.frame().minds[1]["targets"][0] == cell
        assert model.frame().minds[1]["target_probabilities"][0] > 0.8


@pytest.mark.parametrize(
    ("theirs", "own", "possible"),
    [
        (NONE, NONE, [NONE, NORTH, SOUTH, LOAD]),  # the edge and the food stop a move
        (NONE, LOAD, [NONE, NORTH, SOUTH]),  # with its load the food would have gone
        (EAST, NORTH, [EAST]),  # only that could have blocked the learner
        (WEST, NONE, [WEST]),
    ],
)
def test_standing_still_is_any_action_with_that_outcome(theirs, own, possible):
    model = watching("", [".A.", ".2L", "..."])
    before = model.views[1]
    model.choose(0, theirs)
    model.choose(1, own)
    model.step()
    step = model.witness(1, adhoclab.Transition(before, model.actions, model.views[1], 0))
    evidence = model.learners[0].policy.policy.models.evidence(step, 0)
    assert np.flatnonzero(evidence).tolist() == possible


def test_a_hidden_type_or_action_changes_nothing():
    truths = ("west none*2", "rows"), ("west load*2", "inwards"), ("east none*2", "rows")
    told = [story(watching(script, kind=kind, own=""), 3) for script, kind in truths]
    assert told[0] == told[1] != told[2]


def test_what_is_out_of_sight_changes_nothing():
    near = ["..........", ".2........", "A.L......."]
    far = (["..........", "........3.", ".........."], ["..........", ".......1..", ".........."])
    one, other = (
        story(watching("none*9", it + ["." * 10] * 3 + near, own="", sight=2), 2) for it in far
    )
    assert one == other


@pytest.mark.parametrize("estimator", ["tracking", "bayes", "pomcp"])
def test_a_plain_python_type_is_inferred(estimator):
    name = f"{__name__}:Westerly"
    learner = {
        "policy": "shadow",
        "estimator": estimator,
        "types": [name, "columns-reversed"],
    }
    model = watching("", kind=name, learner=learner)
    model.run_for(6)
    assert model.metrics["type_error"] < 0.05


def test_a_learner_that_is_told_goes_to_the_target():
    model = watching("", kind="rows-reversed", own="", learner={"policy": "told-target"})
    model.run_for(6)
    assert model.frame().state["present"].tolist() == [True, False]


@pytest.mark.parametrize("task", ["8x8-2p-2f-coop", "2s-8x8-2p-2f-coop", "10x10-3p-3f"])
def test_a_team_clears_the_board_from_observations_alone(task):
    env = adhoclab.lbf_env(name := f"Foraging-{task}-v3")
    agents = [adhoclab.lbf_agent(name, seat) for seat in range(env.n_agents)]
    for seed in range(2):
        for agent in agents:
            agent.reset()
        seen, done = env.reset(seed=seed)[0], False
        while not done:
            seen, _, done, _, _ = env.step(
                [it.act(own) for it, own in zip(agents, seen, strict=True)]
            )
        assert not env.field.any()


def episode(env, agents, seed):
    """The joint actions that they play."""
    seen, done, played = env.reset(seed=seed)[0], False, []
    while not done:
        played.append([it.act(own) for it, own in zip(agents, seen, strict=True)])
        seen, _, done, _, _ = env.step(played[-1])
    return played


@pytest.mark.parametrize("task", ["2s-8x8-2p-2f-coop", "7x7-2p-2f", "2s-5x5-4p-9f", "1s-6x9-3p-3f"])
def test_an_agent_plays_another_episode_only_after_a_reset(task):
    env = adhoclab.lbf_env(name := f"Foraging-{task}-v3")
    agents = [adhoclab.lbf_agent(name, 9, {"learner.policy": "convention"}) for _ in env.players]
    played = []
    for seed in (0, 1, 2, 0):
        for seat, agent in enumerate(agents):
            agent.reset(seat)
        played.append(episode(env, agents, seed))
        with pytest.raises(ValueError, match=r"call reset\(\)"):
            episode(env, agents, seed + 10)
        assert env.current_step <= 1
    assert played[0] == played[3]


@pytest.mark.parametrize(
    "after",
    [
        [2, 2, 1, 5, 5, 1, 0, 0, 1, 6, 6, 1],  # a food has come
        [2, 2, 2, -1, -1, 0, 0, 0, 1, 6, 6, 1],  # or has grown
        [2, 2, 1, -1, -1, 0, 0, 0, 2, 6, 6, 1],  # its own level has changed
        [2, 2, 1, -1, -1, 0, 1, 1, 1, 6, 6, 1],  # it has taken two steps
        [2, 2, 1, -1, -1, 0, 0, 0, 1, 6, 4, 1],  # or the other has
    ],
)
def test_an_observation_that_cannot_follow_is_refused_and_forgotten(after):
    agent = adhoclab.lbf_agent("Foraging-8x8-2p-2f-v3", 0, {"learner.policy": "random"})
    agent.act([2, 2, 1, -1, -1, 0, 0, 0, 1, 6, 6, 1])
    with pytest.raises(ValueError, match="cannot follow"):
        agent.act(after)
    agent.act([2, 2, 1, -1, -1, 0, 0, 1, 1, 6, 5, 1])


def test_alone_in_fog_it_never_takes_itself_for_higher_than_it_is_and_is_right_when_sure():
    env = adhoclab.lbf_env(name := "Foraging-2s-9x7-1p-3f-v3")
    for seed in range(6):
        agent = adhoclab.lbf_agent(name, seed, {"learner.policy": "random"})
        seen, done = env.reset(seed=seed)[0], False
        while not done:
            action, reckoner = agent.act(seen[0]), agent.reckoner
            error = reckoner.place - env.state.players[0, :2]
            assert (error >= 0).all()
            assert not error[reckoner.is_sure].any()
            assert all(env.field[*food[:2] - error] == food[2] for food in agent.view.foods)
            seen, _, done, _, _ = env.step([action])


@pytest.mark.parametrize(
    "observation",
    [[1, 1, 1], [2, 2, 1, 0, 0, 1, 9, 0, 1], [0, 2, 1, 0, 0, 1, 1, 0, 1], [np.nan] * 9, [0] * 9],
)
def test_an_impossible_observation_is_refused(observation):
    with pytest.raises(ValueError, match="should"):
        adhoclab.lbf_agent("Foraging-5x5-2p-1f-v3").act(observation)


@pytest.mark.parametrize("learner", [{"policy": "told-target"}, {"estimator": "oracle"}])
def test_nobody_is_told_the_truth_of_another_environment(learner):
    with pytest.raises(adhoclab.BadInputError, match="informed"):
        adhoclab.lbf_agent("lbf", 0, {"learner": learner})
