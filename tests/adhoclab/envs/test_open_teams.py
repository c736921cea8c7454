"""Agents that come, go and betray, in the environments."""

import pytest
from pettingzoo.test import parallel_api_test

import adhoclab
from adhoclab.envs.vector import SlowBoardsWarning

TEAM = ("learner", "teammate")
EAST, LOAD = 2, 4


def board(*changes, **agents):
    """L lifts an item at the second step, and there is another that nobody lifts."""
    return {
        "world": "foraging",
        "map": ["La...b", "A....B"],
        "max_steps": 6,
        "weights": {"a": 0.1, "b": 1},
        "agents": {"L": {"role": "learner"}, **agents},
        "learner": {"policy": "random", "estimator": "prior"},
        "adversary": {"policy": "random"},
        "changes": [dict(zip(("step", "agent", "event"), it, strict=True)) for it in changes],
    }


def rosters(env):
    """The live agents after the reset and each step."""
    env.reset(seed=0)
    names = [env.agents]
    while env.agents:
        env.step(dict.fromkeys(env.agents, EAST))
        names.append(env.agents)
    return [" ".join(name[0] + name[-1] for name in each) for each in names]


def test_a_leaver_is_terminated_and_a_newcomer_is_named_and_driven():
    env = adhoclab.parallel_env(board((1, "B", "arrive"), (2, "A", "leave"), (4, "A", "arrive")))
    assert env.possible_agents == ["learner_0", "teammate_0", "teammate_1", "teammate_2"]
    assert list(env.reset(seed=0)[0]) == ["learner_0", "teammate_0"]
    seen = env.step(dict.fromkeys(env.agents, EAST))[0]
    assert env.unpack(seen["teammate_1"])["positions"][0].tolist() == [5, 1]
    _, rewards, terminated, _, _ = env.step({"learner_0": LOAD, "teammate_0": 1, "teammate_1": 3})
    assert rewards == dict.fromkeys(rewards, 1)
    assert terminated == {"learner_0": False, "teammate_0": True, "teammate_1": False}
    assert env.model.players[1].pos == (4, 1)
    with pytest.raises(ValueError, match="an action for each"):
        env.step(dict.fromkeys(terminated, EAST))
    assert rosters(env)[2:] == ["l0 t1", "l0 t1", "l0 t2 t1", "l0 t2 t1", ""]


def test_with_nobody_to_drive_the_others_play_on():
    changes = (1, "A", "leave"), (3, "B", "arrive"), (5, "B", "leave")
    env = adhoclab.parallel_env(board(*changes), roles=["teammate"])
    assert rosters(env) == ["t0", "t1", "t1", ""]
    assert not env.model.running


def test_a_traitor_or_a_late_adversary_is_driven_only_by_who_drives_adversaries():
    table = board((1, "A", "betray"), (2, "B", "arrive"), B={"role": "adversary"})
    table |= {
        "map": ["La...b", "A.C..B"],
        "agents": {**table["agents"], "C": {"role": "adversary"}},
    }
    env = adhoclab.parallel_env(table, roles=["adversary"])
    assert env.possible_agents == ["adversary_0", "adversary_1", "adversary_2"]
    assert rosters(env)[:3] == ["a0", "a0 a1", "a0 a1 a2"]
    assert set(rosters(adhoclab.parallel_env(table))) == {"l0 t0", ""}


@pytest.mark.parametrize(("step", "paid"), [(1, -1), (2, 1)])
def test_a_traitor_is_paid_as_an_adversary_from_its_next_step(step, paid):
    table = board((step, "A", "betray"), (1, "B", "leave"))
    env = adhoclab.parallel_env(table)
    env.reset(seed=0)
    steps = [env.step(dict.fromkeys(env.agents, action)) for action in (EAST, LOAD)]
    assert steps[1][1] == {"learner_0": 1, "teammate_0": paid}
    assert steps[step - 1][4]["teammate_0"] == {"betrays": True}
    with pytest.warns(SlowBoardsWarning):
        boards = adhoclab.vector_env(table | {"max_steps": 2}, 1)
    boards.reset(seed=0)
    rewards = [boards.step([[action] * 3])[1].tolist() for action in (EAST, LOAD) * 2]
    assert rewards[1] == rewards[3] == [[1, paid, 0]]


def test_vector_boards_keep_a_column_for_a_latecomer():
    with pytest.warns(SlowBoardsWarning):
        env = adhoclab.vector_env(board((1, "B", "arrive")), 1)
    assert env.agents == ["learner_0", "teammate_0", "teammate_1"]
    env.reset(seed=0)
    places = [env.unpack(env.step([[0, 1, 3]])[0])["positions"][0, 2, 0, 0] for _ in range(3)]
    assert places == [5, 4, 3]


@pytest.mark.filterwarnings("error::UserWarning")
def test_pettingzoo_accepts_changing_places():
    parallel_api_test(adhoclab.parallel_env("changing-places"))


@pytest.mark.filterwarnings("ignore:No agents present but not all")  # most names go unused
@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("roles", [TEAM, ["teammate"], ["adversary"], [*TEAM, "adversary"]])
def test_pettingzoo_accepts_a_team_that_changes_by_chance(roles):
    team = {"turnover": 0.6, "absence": 1, "betrayal": 0.05}
    overrides = {"teammates": team, "max_steps": 20, "adversary.policy": "random"}
    overrides["learner"] = {"policy": "random", "estimator": "prior"}
    parallel_api_test(adhoclab.parallel_env("foraging-open", overrides, roles=roles))


def test_too_many_possible_agents_are_refused():
    with pytest.raises(adhoclab.BadInputError, match="lower max_steps"):
        adhoclab.parallel_env("foraging-open", {"max_steps": 10**6})
