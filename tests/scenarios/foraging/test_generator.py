from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare, kstest

from adhoclab.scenarios.foraging.generator import generate
from adhoclab.scenarios.loading import load_scenario
from adhoclab.sim.arrays import ints
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.foraging import layout
from adhoclab.sim.frame import Role

sizes = st.tuples(st.integers(1, 9), st.integers(1, 9))


def boards(count, **overrides):
    scenario = load_scenario("foraging", overrides)
    return [generate(scenario, seed) for seed in range(count)]


def teammates(setup):
    return {seat for seat in setup.seats if seat.role == Role.TEAMMATE}


@given(sizes, st.randoms(use_true_random=False))
def test_the_floor_refuses_exactly_the_cells_that_would_cut_it(size, random):
    floor, graph = layout.make_floor(size), nx.grid_2d_graph(*size)
    layout.clear(floor, ints([]))
    for cell in random.sample(sorted(graph), len(graph) - 1):
        cuts = cell in set(nx.articulation_points(graph))
        order = ints([cell[1] * size[0] + cell[0]])
        assert layout.place(floor, order, layout.WALL, ints([0])) != cuts
        if not cuts:
            graph.remove_node(cell)


@given(sizes, st.integers(1, 12), st.integers(0, 20), st.integers(0, 99))
def test_a_board_is_refused_or_whole(size, items, obstacles, seed):
    overrides = {"size": size, "items": items, "obstacles": obstacles, "teammates.count": 1}
    try:
        setup = generate(load_scenario("foraging", overrides), seed)
    except BadInputError as error:
        counts = f"{items} items, {obstacles} obstacles and 3 agents"
        assert counts in str(error) or min(size) == 1  # noqa: PT017
        return
    food, starts = [i.position for i in setup.items], [seat.position for seat in setup.seats]
    board = nx.grid_2d_graph(*size)
    assert (len(food), len(setup.obstacles), len(starts)) == (items, obstacles, 3)
    assert len({*food, *starts, *setup.obstacles} & set(board)) == items + obstacles + 3
    floor = board.subgraph(set(board) - {*food, *setup.obstacles})
    assert nx.is_connected(floor)
    assert board.subgraph(food).number_of_edges() == 0
    assert all(sum(side in floor for side in board[item]) >= 2 for item in food)


def test_the_papers_densest_board_always_fits():
    assert {len(setup.items) for setup in boards(300, items=100)} == {100}


@pytest.mark.parametrize(
    "overrides",
    [{"items": 150}, {"items": 400}, {"size": [250, 250], "obstacles": 50_000}, {"size": [2, 3]}],
)
def test_an_overfull_board_is_refused_with_the_counts(overrides):
    with pytest.raises(BadInputError, match=r"overfull: \d+ items, \d+ obstacles and 7 agents"):
        boards(1, **overrides)


@pytest.mark.parametrize(
    "board",
    [
        {"size": [250, 1], "obstacles": 0},
        {"size": [1, 40], "obstacles": 2},
        {"map": "......\n#####.\n......"},
    ],
)
def test_a_corridor_is_refused_for_its_width(board):
    with pytest.raises(BadInputError, match="corridor one cell wide"):
        boards(1, **board, items=1)


@pytest.fixture(scope="module")
def many():
    return boards(1500, size=[6, 4], items=1, obstacles=1)


def test_cells_are_unbiased_and_include_the_border(many):
    for things in (lambda setup: setup.obstacles, lambda setup: [s.position for s in setup.seats]):
        counts = Counter(point for setup in many for point in things(setup))
        assert set(counts) == {(x, y) for x in range(6) for y in range(4)}
        assert chisquare(list(counts.values())).pvalue > 0.001
    assert len({setup.items[0].position for setup in many}) == 24


def test_seat_numbers_facings_and_types_are_even(many):
    for draws, kinds in (
        ([setup.seats_of(Role.ADVERSARY)[0] for setup in many], 7),
        ([setup.seats[0].facing for setup in many], 4),
        ([seat.policy for setup in many for seat in teammates(setup)], 2),
    ):
        assert len(Counter(draws)) == kinds
        assert chisquare(list(Counter(draws).values())).pvalue > 0.001


def test_drawn_values_fill_their_ranges(many):
    parameters = np.array([seat.parameters for setup in many for seat in teammates(setup)])
    for shares in [*(parameters.T - 0.5) / 0.5, np.array([s.items[0].weight for s in many])]:
        assert 0 <= shares.min() < 0.01
        assert 0.99 < shares.max() <= 1
        assert kstest(shares, "uniform").pvalue > 0.001


@pytest.mark.parametrize(
    "change", [{"learner.policy": "greedy"}, {"learner.count": 0}, {"adversary.count": 3}]
)
def test_other_agents_leave_the_board_and_the_teammates_alone(change):
    for before, after in zip(boards(5), boards(5, **change), strict=True):
        assert (before.obstacles, before.items) == (after.obstacles, after.items)
        assert teammates(before) == teammates(after)


def test_a_seed_keeps_its_board():
    """Published results depend on this."""
    first, second = boards(2)
    assert first.items != second.items
    assert (first.obstacles[0], first.items[0].position, first.seats[0].position) == (
        (18, 3),
        (2, 12),
        (14, 12),
    )


def test_a_large_board_with_a_hundred_agents_runs():
    overrides = {"size": [200, 200], "items": 100, "teammates.count": 98, "max_steps": 2}
    episode = load_scenario("foraging", overrides).build(0)
    episode.run_model()
    assert episode.elapsed == 2
    assert len(np.unique(episode.frame().state["positions"], axis=0)) == 100
