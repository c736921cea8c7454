"""Nothing that an agent is handed can change the world, or come back to crash compiled code."""

import copy
import dataclasses
import pickle

import numpy as np
import pytest

import adhoclab
from adhoclab.sim.arrays import frozen
from adhoclab.sim.foraging.view import ForagingView

IDLE = {"learner.policy": "random", "learner.estimator": "prior", "adversary.policy": "random"}
WORLDS = {
    "foraging": ("foraging", IDLE),
    "fog": ("foraging", {**IDLE, "learner.radius": 0.3}),
    "pursuit": ("pursuit", {"learner.policy": "random"}),
    "matrix": ("ecommerce", {"learner.policy": "random"}),
}
COPIES = {
    "itself": lambda model: model,
    "deepcopy": copy.deepcopy,
    "pickle": lambda model: pickle.loads(pickle.dumps(model)),
}


class Keeper(adhoclab.Policy):
    """Keeps what it was last handed."""

    def act(self, view):
        self.view = view
        return 0

    def observe(self, transition):
        self.transition = transition


class Dreamer(adhoclab.Simulating):
    def act(self, view):
        return 0


def arrays_in(value):
    if dataclasses.is_dataclass(value):
        value = tuple(getattr(value, field.name) for field in dataclasses.fields(value))
    if isinstance(value, tuple | list):
        return [array for part in value for array in arrays_in(part)]
    return [value] if isinstance(value, np.ndarray) else []


def assert_read_only(value):
    assert arrays_in(value)
    for array in arrays_in(value):
        with pytest.raises(ValueError, match="read-only"):
            array[...] = 0
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True


@pytest.fixture
def room(drawn):
    """Cells 0 to 11: agents on 0 and 3, an obstacle on 5, and items on 8 and 11."""
    agents = {"A": {"role": "learner"}, "B": {"type": "l1"}}
    overrides = {"learner.estimator": "prior", "learner.policy": "random"}
    return drawn("A..B\n.#..\na..b", overrides=overrides, **agents)


@pytest.mark.parametrize("duplicate", COPIES)
@pytest.mark.parametrize("world", WORLDS)
def test_all_that_an_agent_is_handed_is_read_only(world, duplicate):
    scenario, overrides = WORLDS[world]
    model = adhoclab.model(scenario, 3, {**overrides, "learner.policy": Keeper})
    model.step()
    model = COPIES[duplicate](model)
    assert_read_only((model.views, model.actions))
    model.step()
    keeper = model.learners[0].policy
    while hasattr(keeper, "policy"):
        keeper = keeper.policy
    assert_read_only((keeper.view, keeper.transition))


@pytest.mark.parametrize("world", ["foraging", "pursuit"])
def test_derived_arrays_and_deep_copies_are_the_agents_own(world):
    view = adhoclab.model(*WORLDS[world][:1], 0, WORLDS[world][1]).views[0]
    before, twin = view.positions.tolist(), copy.deepcopy(view)
    view.positions[:] = 0
    getattr(twin, "state", twin).cells[:] = 0
    assert view.positions.tolist() == before != twin.positions.tolist()
    assert view.checked() is view
    assert_read_only(twin.board)


def test_points_are_x_and_y_on_a_board_that_is_not_square(room):
    grid = room.board.grid
    assert grid.points([1, 4, 11]).tolist() == [[1, 0], [0, 1], [3, 2]]
    assert grid.points([]).shape == (0, 2)


def test_a_snapshot_does_not_follow_the_working_state(room):
    state = room.views[0].state.copy()
    view = ForagingView.of(room.board, state)
    state.cells[0] = 1
    assert view.state.cells.tolist() == [0, 3]


def test_a_changed_copy_is_rebuilt_and_simulated(room):
    what_if = copy.deepcopy(room.views[0])
    what_if.state.cells[0], what_if.state.facing[0], what_if.state.present[0] = 10, 2, 0
    what_if.state.items[:] = what_if.state.left[:] = 10**9  # derived, so of no account
    view = what_if.checked()
    assert view.state.occupant.tolist() == [-1, -1, -1, -2, -1, -1, -1, -1, -1, -1, -2, 1]
    assert (view.state.items.tolist(), view.state.left.tolist()) == ([1, 0], [1])
    assert view.board is room.board
    assert view.checked() is view
    assert_read_only(view)
    future = Dreamer(room.learners[0].policy.briefing).simulator(what_if)
    assert (future.step(4), future.finished) == (1, True)


@pytest.mark.parametrize(
    ("part", "change", "message"),
    [
        ("state", {"cells": [0, 12]}, r"cells\[1\] is 12"),
        ("state", {"cells": [-1, 3]}, r"cells\[0\] is -1"),
        ("state", {"cells": [2**32, 3]}, "is 4294967296"),
        ("state", {"cells": [3, 3]}, r"share cell 3, at \(3, 0\)"),
        ("state", {"cells": [8, 3]}, "share cell 8"),
        ("state", {"cells": [5, 3]}, r"cell 5, at \(1, 1\), is an obstacle"),
        ("state", {"cells": [0.5, 3]}, "whole numbers"),
        ("state", {"cells": [0], "facing": [0], "lifted": [-1]}, "each of 2 agents"),
        ("state", {"facing": [0, 4]}, r"facing\[1\] is 4"),
        ("state", {"lifted": [2, 0]}, r"lifted\[0\] is 2"),
        ("state", {"present": [1]}, "shape"),
        ("board", {"item_cells": frozen(np.int32([8, 10**9]))}, r"cells\[1\] is 1000000000"),
        ("board", {"item_cells": [-1, 11]}, "item 0 is present"),
        ("board", {"weights": [0.5, np.nan]}, "item 1 weighs nan"),
        ("grid", {"width": 40}, "size"),
        ("grid", {"width": 2}, "12 cells"),
        ("grid", {"neighbours": np.full((12, 5), 7)}, "from cell 0"),
    ],
)
def test_an_impossible_view_is_named_before_it_is_simulated(room, part, change, message):
    view = room.views[0]
    if part == "grid":
        part, change = "board", {"grid": view.board.grid._replace(**change)}
    view = dataclasses.replace(view, **{part: getattr(view, part)._replace(**change)})
    with pytest.raises(ValueError, match=message):
        Dreamer(room.learners[0].policy.briefing).simulator(view)


def test_a_view_in_fog_does_not_pass_for_a_whole_one():
    model = adhoclab.model("foraging", 0, WORLDS["fog"][1])
    with pytest.raises(ValueError, match="out of this view's sight"):
        model.views[model.learners[0].seat].checked()


def test_pursuit_views_are_checked_too():
    view = adhoclab.model("task-pursuit", 0, {"learner.policy": "random", "size": [5, 7]}).views[0]
    moved = dataclasses.replace(view, cells=[0, 34, 6]).checked()
    assert (moved.positions.tolist(), moved.cells.dtype) == ([[0, 0], [4, 6], [1, 1]], np.int32)
    assert moved.board is view.board
    assert_read_only(moved)
    flat = view.board.grid._replace(neighbours=np.zeros((35, 5), np.int32))
    for change, message in [
        ({"cells": [0, 35, 6]}, r"cells\[1\] is 35"),
        ({"cells": [6, 0, 6]}, "share cell 6"),
        ({"board": view.board._replace(posts=view.board.posts + 1)}, "is 35"),
        ({"board": view.board._replace(posts=view.board.posts[:, :9])}, "torus"),
        ({"board": view.board._replace(grid=flat)}, "torus"),
    ]:
        with pytest.raises(ValueError, match=message):
            dataclasses.replace(view, **change).checked()
