"""The contracts of Gymnasium and PettingZoo, and what ties an environment to `adhoclab run`."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import adhoclab
from adhoclab.envs import IDS

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # the checkers warn, and carry on

SMALL = {"size": [9, 6], "items": 4, "obstacles": 3, "max_steps": 30, "adversary.policy": "random"}
WORLDS = {
    "foraging": ("foraging", SMALL),
    "fog": ("foraging", {**SMALL, "learner.radius": 0.4, "learner.angle": 0.5}),
    "pursuit": ("pursuit", {"size": [6, 5], "max_steps": 30}),
    "task-pursuit": ("task-pursuit", {"max_steps": 30}),
    "ecommerce": ("ecommerce", {"max_steps": 30}),
    "random-game": ("random-game", {"max_steps": 30, "players": 4}),
}
each_world = pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)


@each_world
def test_gymnasium_accepts_it(world):
    check_env(adhoclab.gym_env(*world))


@each_world
def test_pettingzoo_accepts_it(world):
    parallel_api_test(adhoclab.parallel_env(*world))
    parallel_seed_test(lambda: adhoclab.parallel_env(*world))


@each_world
def test_a_seed_gives_the_episode_that_run_plays(world):
    model = adhoclab.model(world[0], 3, {**world[1], "learner.policy": "random"})
    env = adhoclab.gym_env(*world)
    env.reset(seed=3)
    total = 0
    while model.running:
        model.step()
        _, reward, terminated, truncated, _ = env.step(model.actions[model.learners[0].seat])
        total += reward
        assert env.model.actions.tolist() == model.actions.tolist()
        assert (terminated or truncated) == (not model.running)
    assert total == pytest.approx(model.result()["reward"])


@pytest.mark.parametrize("name", IDS)
def test_each_id_is_registered(name):
    env = gymnasium.make(f"adhoclab.envs:{name}", overrides={"max_steps": 7})
    assert env.reset(seed=0)[0] in env.observation_space
    assert env.unwrapped.model.setup.max_steps == 7


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_envs_play_different_episodes_and_start_over(mode):
    overrides = {**SMALL, "max_steps": 2}
    envs = gymnasium.make_vec("adhoclab/Foraging-v0", 2, mode, overrides=overrides)
    first, _ = envs.reset(seed=5)
    cuts = [envs.step([0, 1]) for _ in range(3)]
    envs.close()
    alone = adhoclab.gym_env("foraging", overrides)
    assert np.array_equal(first, [alone.reset(seed=5)[0], alone.reset(seed=6)[0]])
    assert [cut[3].all() for cut in cuts] == [False, True, False]
    openings = alone.unpack(np.vstack([first, cuts[2][0]]))["items"]
    assert len(np.unique(openings, axis=0)) == 4


@pytest.mark.parametrize("name", ["adhoclab/Pursuit-v0", "adhoclab/Ecommerce-v0"])
def test_make_vec_takes_all_of_gymnasiums_options(name):
    envs = gymnasium.make_vec(
        name,
        2,
        max_episode_steps=2,
        wrappers=[gymnasium.wrappers.TimeAwareObservation],
        vector_kwargs={"autoreset_mode": "Disabled"},
    )
    envs.reset(seed=[8, 3])
    assert [model.episode_seed for model in envs.get_attr("model")] == [8, 3]
    assert [envs.step([0, 0])[3].all() for _ in range(2)] == [False, True]
    seen, _ = envs.reset(options={"reset_mask": np.array([False, True])})
    assert seen[:, -1].tolist() == [2, 0]
    remade = gymnasium.make_vec(gymnasium.make(name).spec, 2)
    assert np.array_equal(remade.reset(seed=7)[0][1], envs.reset(seed=8)[0][0, :-1])


@pytest.mark.parametrize(
    ("actions", "terminated"), [([2, 2, 4], True), ([2, 2, 0], False)], ids=["lifts", "idles"]
)
def test_running_out_of_steps_is_truncation(actions, terminated):
    board = {"world": "foraging", "map": "A.a", "agents": {"A": {"role": "learner"}}}
    single, parallel = (
        door(board, {"max_steps": 3}) for door in (adhoclab.gym_env, adhoclab.parallel_env)
    )
    single.reset(seed=0)
    parallel.reset(seed=0)
    ends = [single.step(action)[1:4] for action in actions]
    assert ends == [(0, False, False)] * 2 + [(int(terminated), terminated, not terminated)]
    *_, last = (parallel.step({"learner_0": action})[1:4] for action in actions)
    assert tuple(each["learner_0"] for each in last) == ends[-1]
    assert parallel.agents == []
    for env, action in ((single, 0), (parallel, {"learner_0": 0})):
        with pytest.raises(RuntimeError, match="reset"):
            env.step(action)


def test_each_named_agent_moves_a_seat_of_its_role():
    env = adhoclab.parallel_env("foraging", SMALL, roles=["Adversary", "teammate", "learner"])
    assert env.possible_agents == ["learner_0", *(f"teammate_{n}" for n in range(5)), "adversary_0"]
    for seed in range(3):
        env.reset(seed=seed)
        env.step({name: "lta".index(name[0]) for name in env.agents})
        roles = ["lta".index(player.role[0]) for player in env.model.players]
        assert env.model.actions.tolist() == roles


def test_an_adversary_loses_what_the_team_earns():
    agents = {"A": {"role": "learner"}, "B": {"role": "adversary"}}
    board = {"world": "foraging", "map": "Aa.B", "agents": agents}
    env = adhoclab.parallel_env(board, roles=["learner", "adversary"])
    env.reset(seed=0)
    env.step({"learner_0": 2, "adversary_0": 4})
    assert env.step({"learner_0": 4, "adversary_0": 4})[1] == {"learner_0": 1, "adversary_0": -1}


def test_a_driven_seat_has_no_planner_or_estimator_but_another_learner_does():
    env = adhoclab.gym_env("foraging", SMALL)
    assert (env.scenario.learner.policy, env.scenario.learner.estimator) == ("random", "prior")
    env = adhoclab.gym_env("foraging", {**SMALL, "learner.count": 2, "learner.policy": "greedy"})
    assert env.scenario.learner.policy == "greedy"


def test_a_prey_that_starts_caught_is_passed_over():
    tiny = {"size": [3, 3], "learner.policy": "random"}
    seed = next(n for n in range(999) if not adhoclab.model("task-pursuit", n, tiny).running)
    env = adhoclab.gym_env("task-pursuit", tiny)
    env.reset(seed=seed)
    assert env.model.running


@each_world
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_continues_the_same(world, clone):
    env = adhoclab.gym_env(*world)
    env.reset(seed=1)
    env.step(0)
    twin = clone(env)
    first, second = ([each.step(1)[0], each.reset()[0]] for each in (twin, env))
    assert np.array_equal(first, second)


def test_copies_of_an_unseeded_parallel_env_play_different_pursuits():
    env = adhoclab.parallel_env("pursuit", {"size": 50})
    env.reset()
    first, second = (pickle.loads(pickle.dumps(env)).reset()[0]["learner_0"] for _ in range(2))
    assert not np.array_equal(first, second)


def test_only_an_empty_step_may_follow_the_end():
    env = adhoclab.parallel_env("ecommerce", {"max_steps": 1})
    env.reset()
    env.step({"learner_0": 0, "teammate_0": 0})
    assert env.step({}) == ({},) * 5


@each_world
def test_the_state_has_the_whole_board_what_each_is_told_and_the_time(world):
    clear = {key: value for key, value in world[1].items() if not key.startswith("learner.")}
    env, whole = adhoclab.parallel_env(*world), adhoclab.parallel_env(world[0], clear)
    for each in env, whole:
        each.reset(seed=2)
        seen = each.step(dict.fromkeys(each.agents, 1))[0]
    assert env.state() in env.state_space
    size = len(seen["learner_0"])
    assert np.array_equal(env.state()[:size], seen["learner_0"])
    told, elapsed = env.state()[size:-1], env.state()[-1]
    assert (told[0], elapsed) == (seen["learner_0"][-1], 1)
    assert {own[-1] for own in seen.values()} <= set(told)


def test_the_state_of_lbf_has_no_fog():
    env, whole = (adhoclab.parallel_env(f"Foraging{it}-12x12-3p-4f-v3") for it in ("-2s", ""))
    hidden, seen = env.reset(seed=0)[0]["learner_0"], whole.reset(seed=0)[0]["learner_0"]
    assert not np.array_equal(hidden, seen)
    assert env.state().tolist() == [*seen, -1, -1, -1, 0]


@pytest.mark.parametrize("door", [adhoclab.gym_env, gymnasium.make])
def test_a_pursuit_has_its_limit_in_its_spec_a_cost_and_results_at_the_end(door):
    name, overrides = "pursuit", {"size": 20, "max_steps": 3}
    env = door(
        name if door is adhoclab.gym_env else "adhoclab/Pursuit-v0",
        overrides=overrides,
        step_cost=0.25,
    )
    env = gymnasium.wrappers.TimeAwareObservation(env)
    assert env.observation_space.high[-1] == 3
    env.reset(seed=0)
    steps = [env.step(0) for _ in range(3)]
    assert [step[1] for step in steps] == [-0.25] * 3
    assert steps[1][4] == {}
    assert steps[2][4].items() >= {"seed": 0, "steps": 3, "finished": False, "reward": 0}.items()


def test_wrong_use_is_an_error():
    single, parallel = adhoclab.gym_env("ecommerce"), adhoclab.parallel_env("ecommerce")
    with pytest.raises(RuntimeError, match="reset"):
        single.step(0)
    single.reset()
    parallel.reset()
    with pytest.raises(ValueError, match="actions are 0 to 3"):
        single.step(4)
    with pytest.raises(ValueError, match="an action for each"):
        parallel.step({"learner_0": 0})
    with pytest.raises(adhoclab.BadInputError, match="no learner"):
        adhoclab.gym_env("foraging", {"learner.count": 0})
    with pytest.raises(adhoclab.BadInputError, match="did you mean 'rgb_array'"):
        adhoclab.gym_env("ecommerce", render_mode="rgbarray")
    with pytest.raises(adhoclab.BadInputError, match="unknown role 'prey'"):
        adhoclab.parallel_env("pursuit", roles="prey")


@each_world
def test_pictures_are_not_blank_and_change(world):
    env = adhoclab.gym_env(*world, render_mode="rgb_array")
    env.reset(seed=0)
    before = env.render()
    env.step(0)
    assert (before.dtype, before.shape[2]) == (np.uint8, 3)
    assert len(np.unique(before[::4, ::4, 0])) > 20
    below_the_header = slice(60, None)
    assert not np.array_equal(before[below_the_header], env.render()[below_the_header])


def test_the_window_shows_the_same_picture_until_it_is_closed():
    import pygame

    shown, drawn = (adhoclab.parallel_env("ecommerce", None, m) for m in ("human", "rgb_array"))
    for env in (shown, drawn):
        env.reset(seed=0)
        env.step({"learner_0": 1, "teammate_0": 2})
    on_screen = pygame.surfarray.array3d(shown._screen.window.get_surface())
    assert np.array_equal(on_screen.swapaxes(0, 1), drawn.render())
    pygame.event.post(pygame.Event(pygame.WINDOWCLOSE))
    shown.step({"learner_0": 1, "teammate_0": 2})
    assert shown._screen.window is None
    shown.close()
