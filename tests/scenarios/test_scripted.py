"""Drawn maps, scripts and expectations, and the gallery that is made of them."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adhoclab.scenarios.checking import CheckFailedError, check_scenario
from adhoclab.scenarios.files import SCENARIOS, bundled
from adhoclab.scenarios.loading import load_scenario
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.frame import Role

NORTH, SOUTH, EAST, WEST, LOAD = range(5)


def scripted(drawing, **keys):
    return load_scenario({"world": "foraging", "map": drawing, **keys})


@pytest.mark.parametrize("name", bundled(SCENARIOS / "gallery"))
def test_the_gallery_meets_its_expectations(name):
    scenario = load_scenario(name)
    assert scenario.description
    assert scenario.expect
    for seed in range(3):
        check_scenario(scenario, seed)


def test_a_map_is_laid_out_as_drawn():
    agents = {
        "a": {"type": "L3", "level": 0.2, "radius": 0.3, "angle": 0.4, "facing": "West"},
        "B": {"role": "adversary"},
        "Z": {"role": "learner"},
    }
    setup = scripted("Z.#7\n.x.B\nA#..", agents=agents, weights={"X": 0.25}).build(0).setup
    assert (setup.size, setup.obstacles) == ((4, 3), ((2, 0), (1, 2)))
    assert [(item.position, item.weight) for item in setup.items] == [((3, 0), 0.7), ((1, 1), 0.25)]
    assert [(seat.role, seat.position) for seat in setup.seats] == [
        (Role.TEAMMATE, (0, 2)),
        (Role.ADVERSARY, (3, 1)),
        (Role.LEARNER, (0, 0)),
    ]
    first = setup.seats[0]
    assert (first.policy, first.facing, first.parameters) == ("l3", WEST, (0.2, 0.3, 0.4))


@pytest.mark.parametrize(
    "drawing", ["\n\t A . 5 \r\n\r\n\t . # .\r\n  ", ["A.5", ".#."], "A\xa0.\xa05\n.#."]
)
def test_a_map_may_be_spaced_and_indented(drawing):
    assert scripted(drawing) == scripted("A.5\n.#.")


def test_what_is_not_drawn_falls_by_chance():
    room = ["A....", ".###.", "....."] + ["....."] * 2
    items, agents = scripted(room, items=2), scripted(["5" + room[0][1:], *room[1:]])
    boards = [items.build(seed).setup for seed in range(5)]
    assert {board.seats[0].position for board in boards} == {(0, 0)}
    assert len({board.items for board in boards}) == 5
    boards = [agents.build(seed).setup for seed in range(5)]
    assert {(len(board.seats), len(board.items), len(board.obstacles)) for board in boards} == {
        (7, 1, 3)
    }
    assert len({board.seats[0].position for board in boards}) > 1


@pytest.mark.parametrize("script", ["west*2 stay", ["West", "west", "load"], " WEST * 2,\nload"])
def test_a_script_hands_over_to_the_policy(script):
    agent = {"type": "l2", "level": 1, "radius": 1, "angle": 1, "script": script}
    episode = scripted("..A.5", agents={"A": agent}).build(0)
    played = [frame.actions[0] for frame in episode.frames() if frame.step]
    assert played == [WEST, WEST, LOAD, EAST, EAST, EAST, LOAD]


def walk(*expect):
    """A walks three cells east, and lifts the only item at step 4."""
    agents = {"A": {"level": 1, "script": "east*3 load"}, "L": {"role": "learner"}}
    learner = {"policy": "random", "estimator": "prior"}
    return scripted(
        "A...a#LB", agents=agents, weights={"a": 0.5}, learner=learner, expect=list(expect)
    )


@pytest.mark.parametrize(
    ("expectation", "verdict"),
    [
        ({"step": 2, "at": {"A": [2, 0]}}, "met by step 2"),
        ({"step": 2, "at": {"A": [1, 0]}}, "step 2: expect[1]: A is at [2, 0], not [1, 0]"),
        ({"step": 2, "at": {"A": [0, 0]}}, "step 2: expect[1]: A is at [2, 0], not [0, 0]"),
        ({"by": 3, "at": {"A": [1, 0]}}, "met by step 1"),
        ({"by": 4, "collected": ["a"]}, "met by step 4"),
        ({"by": 3, "collected": ["a"]}, "step 3: expect[1]: item a is still on the board"),
        ({"by": 9, "at": {"A": [7, 0]}}, "step 4: expect[1]: A is at [3, 0], not [7, 0]"),
        ({"step": 9, "finished": True}, "step 4: expect[1]: the episode ended before step 9"),
        ({"remaining": ["a"]}, "step 4: expect[1]: item a is collected"),
        ({"finished": True, "at_least": {"reward": 1}, "at_most": {"reward": 1}}, "met by step 4"),
        ({"finished": False}, "step 4: expect[1]: the task is finished"),
        ({"at_least": {"reward": 2}}, "step 4: expect[1]: reward is 1, under 2"),
        ({"at_most": {"reward": 0}}, "step 4: expect[1]: reward is 1, over 0"),
        ({"step": 1, "suspected": "B"}, "that B is an adversary is 0.5, not over 0.5"),
        ({"step": 1, "believed": {"A": "l2"}}, "that A is l2 is 0.5, not over 0.5"),
        ({"step": 1, "suspected": "B", "confidence": 0.4}, "met by step 1"),
    ],
)
def test_expectations(expectation, verdict):
    try:
        said = check_scenario(walk(expectation))
    except CheckFailedError as failure:
        said = str(failure)
    assert said.endswith(verdict)


def test_the_earliest_failure_is_named():
    with pytest.raises(CheckFailedError, match=r"step 1: expect\[2\]"):
        check_scenario(walk({"step": 3, "finished": True}, {"step": 1, "finished": True}))


@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        ("unmasked-adversary", {"learner.estimator": "prior"}),
        ("telling-types", {"agents.A.type": "l2", "agents.B.type": "l1"}),
        ("two-agent-lift", {"agents.B.level": 0.3}),
        ("view-cone", {"agents.A.angle": 1}),
        ("blocked-corridor", {"agents.B.script": "east*3 stay*30", "agents.A.script": "east"}),
        ("false-helper", {"agents.B.role": "teammate"}),
    ],
)
def test_a_gallery_scenario_fails_without_its_point(name, overrides):
    with pytest.raises(CheckFailedError):
        check_scenario(load_scenario(name, overrides))


@pytest.mark.parametrize(
    ("drawing", "keys", "cause"),
    [
        ("A.#5", {}, "1 of 1 items are unreachable"),
        ("A5#B5", {"agents": {"B": {"role": "adversary"}}}, "1 of 2 items are unreachable"),
        ("A..#...", {"items": 1}, "walls cut the floor into 2 parts"),
        ("5....", {}, "overfull: 1 items, 0 obstacles and 7 agents do not fit 5×1"),
        ("A..\n...", {"items": 4}, "overfull: 4 items"),
        ("A.5\n..", {}, "row 2 has 2 cells, but row 1 has 3"),
        ("A.5\n.?.", {}, "row 2, cell 2 is '?'"),
        ("A5A", {}, "'A' is drawn twice"),
        (" \n", {}, "the map is empty"),
        ("A5" + "." * 249, {}, "251×1; the limit is 250×250"),
        ("A5", {"size": [3, 3]}, "size is [3, 3], but the map makes it [2, 1]"),
        ("A5", {"learner": {"count": 1}}, "learner.count is 1, but the map makes it 0"),
        ("A5", {"teammates": {"lineup": ["l1"]}}, "the map has agents"),
        ("A5", {"agents": {"B": {}}}, "agents: 'B' is not on the map, which has A"),
        ("A5", {"agents": {"A": {}, "a": {}}}, "given twice"),
        ("A5", {"weights": {"b": 0.1}}, "weights: 'b' is not on the map"),
        ("A5", {"agents": {"A": {"script": "eats"}}}, "did you mean 'east'?"),
        ("A5", {"agents": {"A": {"script": "east*x"}}}, "written like east*3"),
        ("A5", {"agents": {"A": {"script": "east*999999999"}}}, "over the limit"),
        ("A5", {"agents": {"A": {"role": "learner", "level": 1}}}, "level is for teammates"),
        ("A5", {"expect": [{"step": 1}]}, "it expects nothing"),
        ("A5", {"expect": [{"step": 1, "by": 2, "finished": True}]}, "step or by, not both"),
        ("A5", {"expect": [{"collected": ["q"]}]}, "expect[1]: 'q' is not on the map"),
        ("A5", {"expect": [{"suspected": "A"}]}, "no learner"),
        ("A5", {"expect": [{"at_least": {"rewrd": 1}}]}, "did you mean 'reward'?"),
        ("A5", {"expect": [{"believed": {"A": "l3"}}]}, "unknown believed type 'l3'"),
    ],
)
def test_refusals_name_the_cause(drawing, keys, cause):
    with pytest.raises(BadInputError, match=re.escape(cause)):
        check_scenario(scripted(drawing, **keys))


def test_an_item_behind_another_is_reachable():
    assert scripted("A55").items == 2


@given(st.lists(st.text("....##AB5ab ?é\t", min_size=3, max_size=4), min_size=1, max_size=4))
def test_any_map_is_refused_or_played(rows):
    try:
        episode = scripted(rows, max_steps=3).build(0)
    except BadInputError:
        return
    setup = episode.setup
    cells = [*setup.obstacles, *(thing.position for thing in (*setup.items, *setup.seats))]
    assert len(set(cells)) == len(cells)
    episode.run_model()
