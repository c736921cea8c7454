"""Cases worked by hand. benchmarks/lbf_env.py holds the same rules to the real package."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import adhoclab
from adhoclab.scenarios.lbf import load_lbf
from adhoclab.sim.lbf.rules import EAST, LOAD, NONE, NORTH, SOUTH, WEST, opening


def board(picture, sight=None, **levels):
    agents = {letter: {"level": level} for letter, level in levels.items()}
    table = {"world": "lbf", "map": picture.split("/"), "agents": agents, "sight": sight}
    env = adhoclab.lbf_env(table)
    return env, env.reset()[0]


@pytest.mark.parametrize(
    ("actions", "places"),
    [
        ([EAST, WEST, NONE], [[0, 1], [0, 0], [0, 3]]),  # a swap
        ([EAST, NONE, NONE], [[0, 0], [0, 1], [0, 3]]),  # into one that stays
        ([NONE, EAST, WEST], [[0, 0], [0, 1], [0, 3]]),  # two claim one cell
        ([EAST, EAST, WEST], [[0, 1], [0, 1], [0, 3]]),  # into one whose own move failed
        ([EAST, SOUTH, SOUTH], [[0, 0], [0, 1], [1, 3]]),  # a move into food is none
        ([WEST, NORTH, EAST], [[0, 0], [0, 1], [0, 3]]),  # and so is one off the board
    ],
)
def test_moves(actions, places):
    env, _ = board("AB.C/.1../....")
    env.step(actions)
    assert env.state.players[:, :2].tolist() == places


def test_loaders_share_a_food_by_their_levels():
    env, _ = board(".A..../B3C.2./......", A=2, B=1, C=1)
    assert env.step([NONE, LOAD, LOAD])[1] == [0, 0, 0]
    assert env.step([LOAD, LOAD, NONE])[1] == [2 * 3 / (3 * 5), 1 * 3 / (3 * 5), 0]
    assert env.field[1].tolist() == [0, 0, 0, 0, 2, 0]


def test_an_observation_lists_foods_then_the_observer():
    env, seen = board(".A..../.1..2./B.....", A=2)
    assert seen[1].tolist() == [1, 1, 1, 1, 4, 2, 2, 0, 1, 0, 1, 2]
    assert env.step([LOAD, NONE])[0][0].tolist() == [1, 4, 2, -1, -1, 0, 0, 1, 2, 2, 0, 1]


def test_at_an_edge_players_are_seen_further_than_food():
    _, (a, b) = board("A....../......./......./...3.../....B..", sight=2)
    assert a.tolist() == [-1, -1, 0, 0, 0, 1, 4, 4, 1]
    assert b.tolist() == [1, 1, 3, 2, 2, 1, -1, -1, 0]


@pytest.mark.parametrize(
    "task", ["8x8-2p-2f-coop", "7x9-4p-3f", "5x5-23p-2f", "12x12-3p-20f", "3x3-1p-1f-coop"]
)
def test_boards_hold_every_food_apart_and_off_the_border(task):
    scenario = load_lbf(f"Foraging-{task}-v3")
    for seed in range(30):
        state = opening(scenario.draw_setup(seed))
        players, foods = state.players.tolist(), state.foods.tolist()
        assert len({(y, x) for y, x, _ in players + foods}) == len(players + foods)
        inner = np.argwhere(state.field[1:-1, 1:-1] >= 0) + 1
        assert inner.tolist() == [[y, x] for y, x, _ in foods]
        assert all(abs(a[0] - b[0]) + abs(a[1] - b[1]) > 2 for a, b in combinations(foods, 2))
        heaviest = sum(sorted(level for *_, level in players)[:3])
        assert all(f[2] == heaviest if "coop" in task else 0 < f[2] <= heaviest for f in foods)


def test_draws_are_unbiased_and_reach_both_ends():
    env, cells, levels = adhoclab.lbf_env("Foraging-4x4-2p-1f-v3"), Counter(), set()
    env.seed(0)
    for _ in range(3200):
        env.reset()
        cells[*env.state.players[1, :2].tolist()] += 1
        levels.add((env.state.players.item(1, 2), env.state.foods.item(0, 2)))
    assert len(cells) == 16
    assert all(150 < count < 250 for count in cells.values())
    assert levels == {(1, 1), (1, 2), (1, 3), (2, 1), (2, 2), (2, 3), (2, 4)}
