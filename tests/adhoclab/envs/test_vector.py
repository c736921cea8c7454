"""`vector_env`, held against the Mesa model, and the contracts that a trainer relies on."""

import copy
import multiprocessing
import pickle
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from gymnasium.vector import VectorEnv
from gymnasium.wrappers.vector import NormalizeObservation, RecordEpisodeStatistics
from scipy import stats

import adhoclab
from adhoclab.agents.foraging.distances import Distances
from adhoclab.agents.lbf import PRIORS
from adhoclab.envs import memory
from adhoclab.envs.engines import CompiledEngine
from adhoclab.envs.vector import SlowBoardsWarning
from adhoclab.scenarios.lbf.names import HELD_OUT, MODELLED
from adhoclab.scenarios.pursuit import Pursuit
from adhoclab.sim.foraging.rules import OFFSETS, make_board
from adhoclab.sim.foraging.view import ForagingView
from adhoclab.sim.grid import make_grid
from adhoclab.sim.stacks import nth
from adhoclab.sim.views import is_same

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

TEAM, ALONE = ("learner", "teammate"), ("learner",)
EVERYONE = {"teammates.types": [*MODELLED, *HELD_OUT, "stranger", "random"]}
SMALL = {"size": [8, 6], "items": 4, "obstacles": 5, "max_steps": 60, "adversary.policy": "random"}
HEAVY = {"weight_range": [0.9, 2], "learner.level": 0.6, "teammates.count": 2}
CASES = {
    "foraging": ("foraging", SMALL | {"teammates.types": ["l1", "l2", "f1"]}, ALONE),
    "foraging-driven": ("foraging", SMALL, (*TEAM, "adversary")),
    "foraging-heavy": ("foraging", SMALL | HEAVY, ALONE),
    "lbf-driven": ("Foraging-6x5-3p-2f-v3", {}, TEAM),
    "lbf-fog": ("Foraging-2s-8x8-3p-3f-v3", {}, TEAM),
    "lbf-scripted": ("Foraging-7x9-3p-5f-v3", EVERYONE, ALONE),
    "lbf-noisy": ("Foraging-7x9-3p-5f-v3", EVERYONE | {"teammates.noise": 0.3}, ALONE),
    "lbf-beside-a-type": ("lbf", {"learner.policy": "shadow"}, ("teammate",)),
    "pursuit": ("pursuit", {"size": [5, 4], "max_steps": 40}, ALONE),
    "pursuit-noisy": ("pursuit", {"size": [5, 4], "max_steps": 40, "teammates.noise": 0.2}, ALONE),
    "task-pursuit": ("task-pursuit", {"size": [6, 5], "max_steps": 40}, TEAM),
}
each_case = pytest.mark.parametrize(("scenario", "overrides", "roles"), CASES.values(), ids=CASES)


def play(env, steps, seed=0):
    env.action_space.seed(seed)
    return [env.step(env.action_space.sample()) for _ in range(steps)]


def flattened(steps):
    return np.concatenate(
        [it for *rest, info in steps for it in (*rest, *info.values())], axis=None
    )


@each_case
def test_each_board_agrees_with_the_mesa_model(scenario, overrides, roles):
    """Teammates decide for themselves on both sides, but for foraging's, which route by A*."""
    env = adhoclab.vector_env(scenario, 24, overrides, roles)
    twins = [adhoclab.parallel_env(scenario, overrides, roles=roles) for _ in range(24)]
    assert env.is_compiled
    assert env.agents == twins[0].possible_agents
    seen, _ = env.reset(seed=100)
    for board, twin in enumerate(twins):
        assert np.array_equal(seen[board], list(twin.reset(seed=100 + board)[0].values()))
    env.action_space.seed(0)
    earned = 0
    while any(twin.agents for twin in twins):
        actions = env.action_space.sample()
        seen, rewards, terminated, truncated, info = env.step(actions)
        seen[info["ended"]] = info["final_obs"]
        for board, twin in enumerate(twins):
            if not twin.agents:
                continue
            for seat, agent in enumerate(twin.model.setup.seats):
                if agent.role == "prey" or (scenario == "foraging" and seat not in twin.seats):
                    row = seat + (seat < twin.seats[0])  # the observer's own is first
                    twin.model.choose(seat, int(env.unpack(seen[board, 0])["actions"][row]))
            *theirs, results = twin.step(dict(zip(env.agents, actions[board], strict=True)))
            theirs = [list(each.values()) for each in theirs]
            assert np.array_equal(seen[board], theirs[0])
            assert rewards[board] == pytest.approx(theirs[1])
            assert (terminated[board], truncated[board]) == (theirs[2][0], theirs[3][0])
            if not twin.agents:
                row, results = info["ended"].tolist().index(board), results[env.agents[0]]
                assert info["steps"][row] == results["steps"]
                assert info["reward"][row] == pytest.approx(results["reward"])
                earned += results["reward"]
    assert earned > 0


@each_case
def test_a_seed_gives_one_result_on_any_number_of_threads_and_after_reuse(
    scenario, overrides, roles
):
    overrides = {**overrides, "max_steps": 7}
    alone, shared = (
        adhoclab.vector_env(scenario, 100, overrides, roles, threads=n) for n in (1, 3)
    )
    shared.reset(seed=1)
    play(shared, 10)
    assert np.array_equal(alone.reset(seed=0)[0], shared.reset(seed=0)[0])
    steps = play(alone, 20)
    assert np.array_equal(flattened(steps), flattened(play(shared, 20)))
    assert all(step[0] in alone.observation_space for step in steps)
    for twin in copy.deepcopy(shared), pickle.loads(pickle.dumps(shared)):
        assert np.array_equal(flattened(play(twin, 9)), flattened(play(copy.deepcopy(alone), 9)))
    shared.close()


@each_case
def test_later_openings_are_distributed_as_the_scenarios_own(scenario, overrides, roles):
    env = adhoclab.vector_env(scenario, 300, {**overrides, "max_steps": 1}, roles)
    own = env.reset(seed=0)[0].reshape(300, -1)
    later = np.concatenate([step[0] for step in play(env, 3)]).reshape(900, -1)
    assert stats.ks_2samp(own, later, method="asymp").pvalue.min() > 1e-4
    assert len(np.unique(later, axis=0)) > 700


def test_foragers_choose_the_targets_that_they_do_in_the_mesa_model():
    overrides = SMALL | {"teammates.types": ["l1", "l2", "l3", "l4"], "learner.policy": "random"}
    env = adhoclab.vector_env("foraging", 20, overrides, ALONE)
    env.reset(seed=0)
    play(env, 1)
    for board in range(20):
        model, team = (
            adhoclab.model("foraging", board, overrides),
            nth(env.engine.stack, board).scene.team,
        )
        for seat in model.setup.seats_of("teammate"):
            assert team[seat]["target"] == model.players[seat].policy.choose(model.views[seat])


@pytest.mark.parametrize(("size", "items", "walls"), [((8, 6), 4, 5), ((21, 19), 35, 70)])
def test_foragings_tables_follow_the_board_as_items_go_and_episodes_begin(size, items, walls):
    overrides = SMALL | {"size": size, "items": items, "obstacles": walls, "max_steps": 15}
    env = adhoclab.vector_env("foraging", 20, overrides, ALONE)
    env.reset(seed=0)
    play(env, 28)
    boards = [nth(env.engine.stack, board) for board in range(20)]
    assert any(board.scene.state.left < items for board in boards)
    for scene, workspace, *_ in boards:
        grid = make_grid(size, OFFSETS, obstacles=map(scene.board.grid.point, workspace.walls))
        board = make_board(grid, scene.board.item_cells, scene.board.weights)
        view = ForagingView(board, scene.state).checked()
        assert is_same((board, view.state.occupant), (scene.board, scene.state.occupant))
        for own, fresh in zip(scene.distances, Distances().to_items(view), strict=True):
            assert np.array_equal(
                *(np.delete(it[view.present], workspace.walls, 1) for it in (own, fresh))
            )


def test_lbf_draws_types_and_habits_anew_by_their_odds():
    types = {"teammates.types": ["stranger", "rows", "rows", "rows"], "max_steps": 1}
    env = adhoclab.vector_env("Foraging-5x5-2p-1f-v3", 50, types, ALONE)
    env.reset(seed=0)
    drawn = []
    for _ in range(40):
        play(env, 1)
        drawn.append(nth(env.engine.stack, np.s_[:]).scene.team[:, 0].copy())
    drawn = np.concatenate(drawn)
    assert np.mean(drawn["kind"] == env.engine.recipe.kinds["rows"]) == pytest.approx(
        0.75, abs=0.03
    )
    for habit, odds in PRIORS.items():
        shares = [np.mean(drawn[habit] == value) for value in odds]
        assert shares == pytest.approx(np.array([*odds.values()]) / sum(odds.values()), abs=0.04)


def test_noise_falls_on_pursuits_teammates():
    """A `greedy-probabilistic` predator never stays, so it does in a fifth of its slips."""
    noisy = {"teammates.types": ["greedy-probabilistic"], "teammates.noise": 0.5}
    env = adhoclab.vector_env("pursuit", 64, noisy, ALONE)
    env.reset(seed=0)
    actions = env.unpack(np.array([step[0] for step in play(env, 50)]))["actions"]
    assert np.mean(actions[..., 1:4] == 4) == pytest.approx(0.1, abs=0.015)


def test_no_pursuit_starts_with_the_prey_caught():
    env = adhoclab.vector_env("task-pursuit", 200, {"size": 3, "max_steps": 1, "task": 2})
    openings = np.array([env.reset(seed=0)[0], *(step[0] for step in play(env, 5))])
    offsets = env.unpack(openings[:, :, 0])["offsets"]
    assert not (abs(offsets) == (1, 0)).all(axis=(2, 3)).any()
    assert (env.unpack(openings)["task"] == (-1, 1)).all()


@pytest.mark.parametrize(
    ("scenario", "overrides", "reason"),
    [
        ("foraging", {}, "adversary 'uct-h'"),
        ("foraging", SMALL | {"teammates.turnover": 0.5}, "teammates.turnover"),
        ("foraging", SMALL | {"learner.angle": 0.5}, "view cone"),
        ("ecommerce", {}, "the world is matrix"),
        ("Foraging-2s-8x8-2p-2f-v3", {}, "sight is limited"),
        ("lbf", {"map": ["A..", ".9.", "..B"], "agents.A.role": "learner"}, "map is set"),
        ("pursuit", {"teammates.types": ["examples.network_teammate:Network"]}, "Network"),
    ],
    ids=["searching", "open", "cone", "matrix", "lbf-fog", "lbf-map", "pursuit-network"],
)
def test_what_cannot_be_compiled_is_named_and_played_by_mesa(scenario, overrides, reason):
    overrides = {**overrides, "max_steps": 2}
    with pytest.warns(SlowBoardsWarning, match=reason):
        env = adhoclab.vector_env(scenario, 2, overrides, ALONE, step_cost=0.25)
    twin = adhoclab.gym_env(scenario, overrides, step_cost=0.25)
    assert np.array_equal(env.reset(seed=4)[0][1, 0], twin.reset(seed=5)[0])
    for _ in range(2):
        _, rewards, _, truncated, info = env.step([[0], [1]])
        last, reward, *_ = twin.step(1)
        assert rewards[1, 0] == reward
    assert truncated.all()
    assert np.array_equal(info["final_obs"][1, 0], last)
    assert not env.step([[0], [1]])[3].any()


class Same(Pursuit):
    pass


def test_a_subclass_of_a_built_in_world_has_its_compiled_boards(monkeypatch):
    monkeypatch.setitem(sys.modules, "same", SimpleNamespace(Same=Same))
    ours, theirs = (
        adhoclab.vector_env({"world": world}, 2, None, ALONE) for world in ("pursuit", "same:Same")
    )
    assert type(theirs.engine) is CompiledEngine
    assert np.array_equal(ours.reset(seed=1)[0], theirs.reset(seed=1)[0])
    assert np.array_equal(ours.step([[0], [1]])[0], theirs.step([[0], [1]])[0])


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_gymnasiums_wrappers_work_over_pursuit(mode):
    overrides = {"size": 9, "max_steps": 3}
    env = adhoclab.gym_vector_env("pursuit", 5, overrides, step_cost=0.5, autoreset_mode=mode)
    assert env.is_compiled
    assert env.single_observation_space == adhoclab.gym_env("pursuit", overrides).observation_space
    env = RecordEpisodeStatistics(NormalizeObservation(env) if mode == "NextStep" else env)
    env.reset(seed=0)
    steps = play(env, 7)
    ends = [number for number, step in enumerate(steps) if step[3].all()]
    assert ends == ([2, 6] if mode == "NextStep" else [2, 5])
    assert steps[3][1].tolist() == [0 if mode == "NextStep" else -0.5] * 5
    info = steps[2][4]
    assert (info["episode"]["r"].tolist(), info["episode"]["l"].tolist()) == ([-1.5] * 5, [3] * 5)
    assert info.get("final_info", info)["steps"].tolist() == [3] * 5
    if mode == "SameStep":
        assert env.unwrapped.unpack(np.stack(info["final_obs"]))["actions"].min() >= 0
        assert env.unwrapped.unpack(steps[2][0])["actions"].max() == -1


def test_a_team_of_lbf_boards_does_not_claim_gymnasiums_api():
    assert not isinstance(adhoclab.vector_env("lbf", 2), VectorEnv)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_steps_threaded_lbf_boards():
    env = adhoclab.vector_env("lbf", 128, threads=2)
    env.reset(seed=0)
    play(env, 2)
    expected = flattened(play(copy.deepcopy(env), 3))

    def carry_on():
        assert np.array_equal(flattened(play(env, 3)), expected)
        env.close()

    child = multiprocessing.get_context("fork").Process(target=carry_on, daemon=True)
    child.start()
    child.join(30)
    assert child.exitcode == 0


@pytest.mark.parametrize(
    ("scenario", "count", "overrides", "roles", "things"),
    [
        (
            "foraging",
            4096,
            {"size": [60, 60], "items": 100},
            ALONE,
            "boards",
        ),  # which are Mesa models
        ("lbf", 200, {"players": 40, "learner.count": 40}, TEAM, "boards"),  # by their observations
        ("lbf", 1, {"players": 40, "learner.count": 39}, ("teammate",), "learners"),
    ],
    ids=["foraging", "lbf-observations", "lbf-beliefs"],
)
def test_too_much_memory_is_refused(scenario, count, overrides, roles, things, monkeypatch):
    monkeypatch.setattr(memory, "MAX_BYTES", 20 << 20)
    with pytest.raises(adhoclab.BadInputError, match=f"of these {things} would take"):
        adhoclab.vector_env(scenario, count, overrides, roles)


def test_wrong_use_of_lbf_boards_is_an_error():
    env = adhoclab.vector_env("lbf", 2)
    with pytest.raises(RuntimeError, match="reset"):
        env.step([[0, 0], [0, 0]])
    env.reset()
    for actions, error, message in (
        ([0, 0], ValueError, r"shape \(2, 2\)"),
        ([[0, 0], [0, 6]], ValueError, "teammate_0 played 6 on board 1"),
        ([[-1, 0], [0, 0]], ValueError, "learner_0 played -1 on board 0"),
        ([[2**32, 0], [0, 0]], ValueError, "actions are 0 to 5"),
        ([[np.nan, 0], [0, 0]], TypeError, "whole numbers"),
    ):
        with pytest.raises(error, match=message):
            env.step(actions)
    for arguments, message in (
        ({"count": 0}, "count should be"),
        ({"count": 1.5}, "count should be"),
        ({"count": 10**6}, "to 100,000"),
        ({"count": 1, "threads": 0}, "threads should be"),
        ({"count": 1, "step_cost": np.nan}, "finite"),
        ({"count": 10**5, "overrides": {"size": 250}}, "limit is 4 GB"),
    ):
        with pytest.raises(adhoclab.BadInputError, match=message):
            adhoclab.vector_env("lbf", **arguments)
    with pytest.raises(adhoclab.BadInputError, match="seed"):
        env.reset(seed=-1)
