"""The environments of a world that hides things, and in which not every action is legal."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test

import adhoclab
from tests.small_worlds import LEFT, RIGHT, WAIT, Cliff, Dark, Tiger

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # of bounds, and of slow boards

CLIFF = {"world": Cliff, "max_steps": 6}
EVERYONE = ("learner", "teammate", "adversary")


def lists(fields):
    return {name: value.tolist() for name, value in fields.items()}


class Echo(adhoclab.Trained):
    """Always asks to go left, and keeps what it was shown."""

    def start(self, view):
        super().start(view)
        self.shown = []

    def respond(self, observation):
        self.shown.append((observation.tolist(), self.action_mask.tolist()))
        return LEFT


class InformedEcho(Echo):
    informed = True


def test_each_agent_observes_its_view_and_its_own_parameters_and_no_more():
    env = adhoclab.parallel_env(CLIFF, {"task": 2})
    env.reset(seed=1)
    seen = env.step({"learner_0": WAIT, "teammate_0": RIGHT, "teammate_1": WAIT})[0]
    assert lists(env.unpack(seen["learner_0"])) == {
        "places": [0, 1, 0],
        "last_actions": [WAIT, RIGHT, WAIT],
        "true_task": -1,
        "own_parameters": [0.5],
    }
    assert lists(env.unpack(seen["teammate_0"])) == {
        "places": [0, 1, 0],
        "gap": env.model.state.gap,
        "last_actions": [RIGHT, WAIT, WAIT],
        "true_task": 1,
        "own_parameters": [np.float32(env.model.setup.seats[1].parameters[0])],
    }
    assert [env.action_space(agent).n for agent in env.agents] == [4, 3, 3]
    assert all(env.observation_space(agent).contains(seen[agent]) for agent in env.agents)


def test_the_state_holds_all_that_is_hidden():
    env = adhoclab.parallel_env(CLIFF, {"task": 2})
    env.reset(seed=1)
    paces = [seat.parameters[0] for seat in env.model.setup.seats]
    observed = [0, 0, 0, env.model.state.gap, -1, -1, -1, -1, 0.5]
    told = [-1, paces[0], 1, paces[1], 1, paces[2]]
    assert env.state().tolist() == pytest.approx([*observed, *told, 0])
    assert env.state_space.contains(env.state())


def test_unseen_actions_are_not_observed_though_the_state_is_public():
    env = adhoclab.parallel_env({"world": Dark})
    env.reset(seed=0)
    seen = env.step({"learner_0": RIGHT, "teammate_0": WAIT})[0]
    assert seen["learner_0"].tolist() == [0, RIGHT, -1, -1]
    assert seen["teammate_0"].tolist() == [0, WAIT, -1, 0]
    assert env.state().tolist()[1:3] == [RIGHT, WAIT]


def test_a_world_whose_actions_are_all_legal_has_no_mask():
    assert adhoclab.gym_env({"world": Tiger}).reset(seed=0)[1] == {}


def test_the_mask_follows_the_state_and_an_illegal_action_becomes_the_first_legal_one():
    env = adhoclab.gym_env(CLIFF)
    mask = env.reset(seed=0)[1]["action_mask"]
    assert (mask.tolist(), mask.dtype) == ([0, 1, 1, 0], np.int8)
    seen, *_, info = env.step(LEFT)
    assert env.unpack(seen)["last_actions"][0] == RIGHT
    assert info["action_mask"].tolist() == [1, env.model.state.gap > 2, 1, 1]
    assert env.action_masks().tolist() == info["action_mask"].tolist()
    with pytest.raises(ValueError, match="actions are 0 to 3"):
        env.step(4)


@pytest.mark.parametrize("roles", [EVERYONE, ["teammate"], ["adversary"]])
def test_both_libraries_accept_it_with_a_team_that_changes(roles):
    changes = {"teammates.turnover": 0.2, "teammates.absence": 2, "teammates.betrayal": 0.1}
    changes |= {"adversary": {"count": 1, "policy": "random"}, "learner.policy": "random"}
    check_env(adhoclab.gym_env(CLIFF, changes), skip_render_check=True)
    env = adhoclab.parallel_env(CLIFF, changes, roles=roles)
    parallel_api_test(env, 20)
    for seed in range(4):
        seen, infos = env.reset(seed=seed)
        while env.agents:
            assert all(env.observation_space(it).contains(seen[it]) for it in seen)
            masks = {it: infos[it]["action_mask"] for it in env.agents}
            seen, *_, infos = env.step({it: env.action_space(it).sample(masks[it]) for it in masks})


def test_vector_boards_pad_the_shorter_views_and_masks():
    boards, single = adhoclab.vector_env(CLIFF, 2), adhoclab.parallel_env(CLIFF)
    seen, info = boards.reset(seed=4)
    expected = single.reset(seed=5)[0]
    assert seen[1, 0].tolist() == [*expected["learner_0"].tolist(), -1]
    assert seen[1, 2].tolist() == expected["teammate_1"].tolist()
    assert boards.observation_space.contains(seen)
    assert info["action_mask"].tolist() == [[[0, 1, 1, 0]] * 3] * 2
    seen, *_, info = boards.step(np.full((2, 3), RIGHT))
    assert info["action_mask"][..., [0, 3]].tolist() == [[[1, 1], [1, 0], [1, 0]]] * 2
    assert boards.unpack(seen[:, 0], "learner_0")["own_parameters"].tolist() == [[0.5]] * 2
    with pytest.raises(ValueError, match="views differ"):
        boards.unpack(seen[:, 0])


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_gymnasium_vector_mask_is_that_of_the_observation_beside_it(mode):
    boards = adhoclab.gym_vector_env(CLIFF, 2, {"max_steps": 2}, autoreset_mode=mode)
    boards.reset(seed=0)
    may_go_left = []
    for _ in range(4):
        seen, *_, info = boards.step(np.array([RIGHT, WAIT]))
        assert info["_action_mask"].all()
        assert info["action_mask"][:, LEFT].tolist() == (seen[:, 0] > 0).tolist()
        may_go_left.append(info["action_mask"][0, LEFT])
    assert set(may_go_left) == {0, 1}


@pytest.mark.parametrize(
    ("settings", "role", "seat"),
    [
        ({"learner.policy": Echo}, "learner", 0),
        ({"learner.policy": "random", "teammates.lineup": [InformedEcho]}, "teammate", 1),
    ],
)
def test_a_trained_policy_is_shown_what_it_was_trained_on(settings, role, seat):
    model = adhoclab.model(CLIFF, 3, settings)
    model.run_model()
    policy = model.players[seat].policy
    env, agent, shown = adhoclab.parallel_env(CLIFF, settings, roles=role), f"{role}_0", []
    seen, infos = env.reset(seed=3)
    while env.agents:
        shown.append((seen[agent].tolist(), infos[agent]["action_mask"].tolist()))
        seen, *_, infos = env.step({agent: LEFT})
    assert getattr(policy, "policy", policy).shown == shown
