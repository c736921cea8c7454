import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import adhoclab
from adhoclab.agents.foraging.distances import UNREACHABLE, Distances
from adhoclab.agents.foraging.walking import intent
from adhoclab.scenarios.foraging.world import Foraging
from adhoclab.sim.foraging.rules import OFFSETS

QUICK = {"adversary.policy": "random", "learner.policy": "greedy", "learner.estimator": "prior"}
SEES_ALL = {"radius": 1, "angle": 1}


def by_the_book(view, seat, name, level, radius, angle, levels):
    """A type's choice, written from its definition with no thought of speed."""
    (x, y), (fx, fy) = view.positions[seat], OFFSETS[view.state.facing[seat]]

    def in_sight(point):
        dx, dy = point[0] - x, point[1] - y
        off_axis = abs(math.atan2(dx * fy - dy * fx, dx * fx + dy * fy))
        return math.hypot(dx, dy) <= radius * math.hypot(20, 20) and off_axis <= angle * math.pi

    chooser = seat
    if name in ("f1", "f2", "f3"):
        agents = [it for it, at in enumerate(view.positions) if it != seat and in_sight(at)]
        if not agents:
            return -1
        away = ((view.positions - (x, y)) ** 2).sum(axis=1)
        rank = {"f1": away.item, "f2": levels.item, "f3": (-away).item}
        chooser = max(agents, key=rank[name])
        name, level = {"f1": "l1", "f2": "l2", "f3": "l5"}[name], levels[chooser]
    far = ((view.item_positions - view.positions[chooser]) ** 2).sum(axis=1).item
    seen = [it for it in np.flatnonzero(view.present) if in_sight(view.item_positions[it])]
    liftable = [it for it in seen if view.weights[it] < level]
    return {
        "l1": max(liftable, key=far, default=-1),
        "l2": max(liftable or seen, key=view.weights.item, default=-1),
        "l3": min(liftable, key=far, default=-1),
        "l4": min(seen, key=view.weights.item, default=-1),
        "l5": min(seen, key=far, default=-1),
        "l6": max(seen, key=far, default=-1),
    }[name]


@pytest.mark.parametrize("items", [4, 40])
def test_every_type_chooses_as_it_is_defined(items):
    rng = np.random.default_rng(items)
    model = adhoclab.model("foraging", 3, {**QUICK, "items": items})
    while model.running:
        view, seat, levels = model.views[0], rng.integers(7), rng.random(7)
        for name in Foraging.catalogue("teammate type").entries:
            parameters = rng.random((1, 3))
            me = adhoclab.make_guesses(0, parameters)
            _, chosen = intent(
                Foraging.catalogue("teammate type").load(name),
                view.board,
                view.state,
                seat,
                me,
                levels,
            )
            assert chosen == by_the_book(view, seat, name, *parameters[0], levels)
        model.step()


def test_a_leader_keeps_its_target_until_it_is_gone(drawn):
    model = drawn("a...A.....b", {"a": 0.1, "b": 0.1}, A={"type": "l1", **SEES_ALL})
    targets = [frame.minds[0]["target"] for frame in model.frames()][1:]
    assert targets == [1] * 6 + [0] * 9


def test_a_leader_plans_again_when_its_route_is_blocked(drawn, play):
    model = drawn("A...a\n..B..", {"a": 0.1}, A={"type": "l1", **SEES_ALL}, B={"facing": "south"})
    assert play(model, "-N").state["positions"].tolist() == [[1, 0], [2, 0]]
    assert play(model, "-N").state["positions"].tolist() == [[1, 1], [2, 0]]


def test_a_leader_with_no_route_drops_its_target_and_never_loads(drawn, play):
    model = drawn("A..Ba", {"a": 0.1}, A={"type": "l1", **SEES_ALL})
    frames = [play(model, "-N") for _ in range(40)]
    assert {frame.minds[0]["target"] for frame in frames} == {-1}
    assert {frame.actions[0] for frame in frames} == {0, 1, 2, 3}


def test_a_follower_that_sees_no_item_walks_after_an_agent(drawn, play):
    follower = {"type": "f1", "radius": 1, "angle": 0.25, "facing": "east"}
    frame = play(drawn("aA.....B", A=follower), *["-N"] * 4)
    assert frame.state["positions"].tolist()[0] == [5, 0]


def test_noise_is_a_chance_of_a_uniform_action(drawn):
    overrides = {"teammates.noise": 0.25, "max_steps": 2000}
    model = drawn("Aa", {"a": 1}, overrides, A={"type": "l2", "level": 0.5, **SEES_ALL})
    actions = [frame.actions for frame in model.frames()]
    assert actions.count((3,)) == pytest.approx(2000 * 0.25 / 5, abs=30)


@given(st.integers(0, 1000))
def test_distance_tables_match_networkx_as_items_go(seed):
    model = adhoclab.model("foraging", seed, {**QUICK, "size": [9, 7], "items": 8, "obstacles": 8})
    distances = Distances()
    for _ in range(4):
        view = model.views[0]
        table, places = distances.to_items(view), list(map(tuple, view.item_positions.tolist()))
        present = np.flatnonzero(view.present)
        for item in present:
            graph = nx.grid_2d_graph(9, 7)
            graph.remove_nodes_from([*model.setup.obstacles])
            graph.remove_nodes_from(places[other] for other in present if other != item)
            lengths = nx.shortest_path_length(graph, places[item])
            for x, y in graph:
                steps, downhill = table.steps[item, y * 9 + x], table.downhill[item, y * 9 + x]
                assert steps == lengths.get((x, y), UNREACHABLE)
                nearer = [lengths.get((x + dx, y + dy), 99) < steps for dx, dy in OFFSETS[:4]]
                assert nearer == [bool(downhill >> move & 1) for move in range(4)]
        for _ in range(3):
            if model.running:
                model.step()


class Daydreamer(adhoclab.Simulating):
    def act(self, view):
        return 4


@pytest.mark.parametrize("seed", range(5))
def test_live_and_imagined_leaders_arrive_equally_fast(drawn, seed):
    picture = "A..#....\n.#.#.##.\n.#...#a.\n...#....\n########\nB......."
    leader = {"type": "l1", "level": 1, **SEES_ALL}
    overrides = {"learner.policy": "greedy", "learner.estimator": "oracle"}
    model = drawn(picture, {"a": 0.5}, overrides, seed, A=leader, B={"role": "learner"})
    future = Daydreamer(model.players[1].policy.briefing).simulator(model.views[1])
    for _ in range(9):
        assert abs(future.view.positions[0] - (6, 2)).sum() > 1
        future.step(4)
        model.step()
    assert future.view.positions[0].tolist() == model.views[0].positions[0].tolist() == [6, 3]
