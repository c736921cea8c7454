"""The types against their definitions, written out plainly, and against Barrett's program."""

import math
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import adhoclab
from adhoclab.agents.pursuit import FORMAT, make_scene
from adhoclab.agents.pursuit.predators import PursuitModels
from adhoclab.agents.types.compiled import live_action, predict
from adhoclab.scenarios.loading import load_scenario
from adhoclab.scenarios.pursuit import CLASSIC_TYPES, Pursuit
from adhoclab.sim.arrays import frozen
from adhoclab.sim.pursuit import OFFSETS, STAY, make_board
from adhoclab.sim.rng import stream_from

SURROUND, FLANKS = (load_scenario(it).draw_setup(0).tasks for it in ("pursuit", "task-pursuit"))

EVEN = np.full(5, 0.2)
ONLY = np.eye(5)


class Position:
    """Seat 0 is the one that acts."""

    def __init__(self, size, points):
        self.size, self.points = size, points
        self.me, self.predators, self.prey = points[0], points[:-1], points[-1]
        self.sides = [self.after(self.prey, move) for move in OFFSETS[:4]]
        board = make_board(size, SURROUND if len(points) == 5 else FLANKS)
        self.cells = frozen(board.grid.cells(points))
        self.scene = make_scene(board, self.cells, stream_from(np.random.default_rng(0)))

    def __repr__(self):
        return f"Position({self.size}, {self.points})"

    def after(self, point, move):
        return (point[0] + move[0]) % self.size[0], (point[1] + move[1]) % self.size[1]

    def gaps(self, start, end):
        forwards = [(b - a) % side for a, b, side in zip(start, end, self.size, strict=True)]
        return [
            min(gap, gap - side, key=abs) for gap, side in zip(forwards, self.size, strict=True)
        ]

    def distance(self, start, end):
        return sum(map(abs, self.gaps(start, end)))

    def moves_to(self, goal):
        """Along the longer axis, then along the other if it has a gap."""
        dx, dy = self.gaps(self.me, goal)
        moves = [(abs(dy), 2 + (dy < 0)), (abs(dx), 0 + (dx < 0))]
        return [move for gap, move in sorted(moves, key=lambda it: -it[0]) if gap]

    def is_blocked(self, move, blockers):
        return self.after(self.me, OFFSETS[move]) in blockers

    def head_for(self, goal, blockers):
        free = [move for move in self.moves_to(goal) if not self.is_blocked(move, blockers)]
        return ONLY[free[0]] if free else EVEN

    def greedy_goal(self):
        if self.me in self.sides:
            return self.prey
        free = [side for side in self.sides if side not in self.points]
        return min(free, key=lambda side: self.distance(self.me, side))

    def chances(self, name, task=0):
        guess = FORMAT.make(
            PursuitModels.kind_of(Pursuit.catalogue("teammate type").load(name)),
            np.ones((1, 0)),
            task=task,
        )
        predict(
            PursuitModels.library_families(),
            self.scene,
            0,
            guess,
            np.zeros(5),
            out := np.zeros((1, 5)),
        )
        return out[0]


@st.composite
def positions(draw, seats=5):
    size = draw(st.tuples(st.integers(3, 9), st.integers(3, 9)))
    cells = st.tuples(st.integers(0, size[0] - 1), st.integers(0, size[1] - 1))
    return Position(size, draw(st.lists(cells, min_size=seats, max_size=seats, unique=True)))


def greedy(at):
    return at.head_for(at.greedy_goal(), at.predators)


def greedy_probabilistic(at):
    gaps, chances = at.gaps(at.me, at.greedy_goal()), np.zeros(5)
    for axis, (gap, side) in enumerate(zip(gaps, at.size, strict=True)):
        moves = [2 * axis, 2 * axis + 1]
        penalties = [3 * at.is_blocked(move, at.predators) for move in moves]
        ways = np.exp(-2.0 * np.add([gap % side, -gap % side], penalties))
        chances[moves] = math.exp(2 * abs(gap)) * ways / ways.sum()
    return chances / chances.sum()


def probabilistic_destinations(at):
    if at.me in at.sides:
        return at.head_for(at.prey, [])
    chances = np.zeros(5)
    for radius in range(1, min(at.distance(at.me, at.prey) - 1, min(at.size) // 2) + 1):
        ring = np.zeros(5)
        for cell in set(np.ndindex(at.size)) - set(at.points):
            move = at.moves_to(cell)[0]
            if at.distance(cell, at.prey) == radius and not at.is_blocked(move, at.points):
                ring[move] += math.exp(-at.distance(at.me, cell))
        chances += math.exp(-radius) * (ring / ring.sum() if ring.any() else EVEN)
    return chances / chances.sum()


@pytest.mark.parametrize("definition", [greedy, greedy_probabilistic, probabilistic_destinations])
@settings(max_examples=150)
@given(positions())
def test_chances_follow_the_definition(definition, at):
    name = definition.__name__.replace("_", "-")
    assert at.chances(name) == pytest.approx(definition(at))


def assigned_side(at):
    waiting, sides = list(at.predators), list(at.sides)
    while True:
        nearest = {who: min(sides, key=lambda side: at.distance(who, side)) for who in waiting}
        chooser = max(waiting, key=lambda who: at.distance(who, nearest[who]))
        if chooser == at.me:
            return nearest[chooser]
        waiting.remove(chooser)
        sides.remove(nearest[chooser])


@settings(max_examples=400)
@given(positions())
def test_teammate_aware_takes_a_shortest_path_to_its_side(at):
    assert_goes_shortest_way(at, assigned_side(at), at.chances("teammate-aware"))


def assert_goes_shortest_way(at, goal, chances):
    torus = nx.grid_2d_graph(*at.size, periodic=True)
    torus.remove_nodes_from(set(at.points) - {at.me, goal})
    lengths = nx.single_source_shortest_path_length(torus, goal)
    if goal == at.me:
        assert chances == pytest.approx(
            at.head_for(at.prey, []) if goal in at.sides else ONLY[STAY]
        )
    elif at.me not in lengths:
        assert chances == pytest.approx(EVEN)
    else:
        assert chances.max() == 1
        assert lengths[at.after(at.me, OFFSETS[chances.argmax()])] == lengths[at.me] - 1


@given(positions(seats=3), st.integers(0, 3))
def test_flanker_heads_for_its_nearer_post(at, task):
    posts = [at.after(at.prey, offset) for offset in FLANKS[task].offsets]
    goal, chances = (
        min(posts, key=lambda post: at.distance(at.me, post)),
        at.chances("flanker", task),
    )
    if (straight := at.head_for(goal, at.points)) is EVEN:
        assert_goes_shortest_way(at, goal, chances)
    else:
        assert chances == pytest.approx(straight)


@pytest.mark.parametrize("name", [*CLASSIC_TYPES, "random"])
def test_actions_are_drawn_by_the_predicted_chances(name):
    at = Position((9, 8), [(1, 1), (2, 1), (7, 7), (4, 4), (5, 4)])
    types, me = ((Pursuit.catalogue("teammate type").load(name),),), FORMAT.stand_in(0)
    draws = [live_action(types, at.scene, 0, me) for _ in range(10_000)]
    assert np.bincount(draws, minlength=5) / 10_000 == pytest.approx(at.chances(name), abs=0.015)


@pytest.fixture
def reference(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "benchmarks")
    import pursuit_reference

    return pursuit_reference


@pytest.mark.parametrize("name", CLASSIC_TYPES)
def test_the_reference_values_are_met(reference, name):
    means = [reference.steps_to_capture(name, side, 10_000).mean() for side in reference.SIDES]
    assert means == pytest.approx(reference.REFERENCE[name], rel=0.04)


@pytest.mark.parametrize("name", ["greedy", "greedy-probabilistic"])
def test_the_mesa_model_meets_them_too(reference, name):
    scenario = load_scenario("pursuit", {"size": 5, "teammates.types": [name], "learner.count": 0})
    steps = [adhoclab.run(scenario, seed)["steps"] for seed in range(600)]
    assert np.mean(steps) == pytest.approx(reference.REFERENCE[name][0], rel=0.1)
