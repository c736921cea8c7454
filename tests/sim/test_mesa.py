"""What a Mesa user does to the model takes effect, or raises and changes nothing."""

import copy
import pickle
import subprocess
import sys

import mesa
import numpy as np
import pytest
from mesa.discrete_space import CellAgent

import adhoclab
from adhoclab.scenarios.replay import open_recording
from adhoclab.sim.foraging.model import Food
from adhoclab.sim.foraging.setup import Item
from adhoclab.sim.recording import write_recording

IDLE = {"learner.policy": "random", "learner.estimator": "prior", "adversary.policy": "random"}
HUNT = {"size": 5, "learner.policy": "greedy"}
HAS_EVENTS = hasattr(mesa.Model, "run_for")


class Loader(adhoclab.Policy):
    def start(self, view):
        self.opening, self.asked = view.positions.tolist(), 0

    def act(self, view):
        self.asked += 1
        return 4


class Thief(mesa.Agent):
    def step(self):
        next(iter(self.model.agents_by_type[Food])).remove()


@pytest.fixture
def room(drawn):
    """The learner, on (0, 0), faces item 0. (1, 1) is an obstacle."""
    agents = {"A": {"role": "learner", "facing": "south"}, "B": {"type": "l1"}}
    overrides = {"learner.estimator": "prior", "learner.policy": "greedy"}
    return drawn("A...B\na#...\n....b", {"a": 0.5, "b": 0.5}, overrides, **agents)


def assert_agrees(model):
    """The agents, the grid, and the view rebuilt from its cells all tell one story."""
    view = model.views[0]
    items = view.item_positions[view.present].tolist()
    assert [list(agent.pos) for agent in model.agents] == [*view.positions.tolist(), *items]
    on_grid = {agent: cell.coordinate for cell in model.grid for agent in cell.agents}
    assert on_grid == {agent: agent.cell.coordinate for agent in model.agents}
    assert np.array_equal(copy.deepcopy(view).checked().state.occupant, view.state.occupant)


def test_agent_sets_group_select_and_get(room):
    assert room.agents.groupby("role").count() == {"learner": 1, "teammate": 1, "food": 2}
    assert room.agents.select(lambda it: it.role == "teammate").get("type") == ["l1"]
    assert room.agents_by_type[Food].get(["pos", "weight"]) == [[(0, 1), 0.5], [(4, 2), 0.5]]
    assert [cell.coordinate for cell in room.grid if cell.obstacle] == [(1, 1)]
    assert len(room.grid.empties) == room.grid.empty.data.sum() == 15 - 5


def test_a_weight_takes_effect_and_old_views_stand(room, play):
    before = room.views[0]
    room.agents_by_type[Food].set("weight", 99)
    assert (before.weights.tolist(), room.views[0].weights.tolist()) == ([0.5, 0.5], [99, 99])
    assert play(room, "LN").metrics["reward"] == 0
    room.food[0].weight = 1
    assert play(room, "LN").metrics["reward"] == 1
    assert_agrees(room)


def test_a_recording_shows_an_item_as_it_was_changed(room, play, tmp_path):
    frames = [room.frame()]
    room.food[1].pos, room.food[1].weight = (3, 2), 0.25
    frames.append(play(room, "NN"))
    write_recording(tmp_path / "a.rec", {"world": "foraging"}, 0, room.setup, frames)
    recording = open_recording(tmp_path / "a.rec")
    items = [recording.setup.at(frame).items[1] for frame in recording.frames]
    assert items == [Item((4, 2), 0.5), Item((3, 2), 0.25)]


def test_a_moved_and_turned_player_lifts_from_there(room, play):
    learner = room.learners[0]
    learner.cell = room.grid[2, 2]
    learner.move_relative((1, 0))
    learner.facing = 2
    assert_agrees(room)
    assert play(room, "LN").state["present"].tolist() == [True, False]
    assert (learner.pos, learner.action) == ((3, 2), 4)


def test_a_table_of_distances_follows_moved_and_removed_food(room, play):
    greedy, (first, second) = room.learners[0].policy.policy, room.food.values()
    room.learners[0].pos = 2, 0

    def steps_to_second():
        return greedy.distances.to_items(room.views[0]).steps[1, 2]

    assert steps_to_second() == 4
    second.pos = 0, 0
    first.move_to(room.grid[1, 0])
    assert steps_to_second() == 6  # round the other item and the obstacle
    first.remove()
    assert steps_to_second() == 2
    assert play(room, "-N", "-N").finished
    assert room.reward == 1


def test_removing_all_the_food_ends_the_episode_with_no_reward(room):
    food = room.food[0]
    food.remove()
    food.remove()
    assert (food.cell, room.running, room.views[0].present.tolist()) == (None, True, [False, True])
    assert_agrees(room)
    for name, value in [("pos", (2, 2)), ("weight", 1)]:
        with pytest.raises(ValueError, match="left the board"):
            setattr(food, name, value)
    room.agents_by_type[Food].do("remove")
    assert (room.running, room.result()["finished"], room.result()["reward"]) == (False, True, 0)
    with pytest.raises(RuntimeError, match="ended"):
        room.players[0].pos = 2, 2


def test_moving_predators_round_the_prey_catches_it():
    model = adhoclab.model("pursuit", 0, {**HUNT, "size": [31, 29]})
    *predators, prey = model.players
    prey.pos = 0, 0
    for predator, point in zip(predators, [(1, 0), (30, 0), (0, 1), (0, 28)], strict=True):
        assert model.running
        predator.cell = model.grid[point]
    assert model.views[0].offsets.tolist() == [[1, 0], [-1, 0], [0, 1], [0, -1]]
    assert (model.finished, model.reward) == (True, 1)
    assert model.datacollector.model_vars["reward"] == [0, 1]


def test_a_new_policy_plays_and_is_the_truth(room):
    room.step()
    teammate = room.players[1]
    assert room.metrics["type_error"] < 1
    teammate.policy = Loader(teammate.policy.briefing)
    assert teammate.policy.opening == room.views[1].positions.tolist()
    assert (teammate.type.endswith(":Loader"), room.metrics["type_error"]) == (True, 1)
    room.step()
    assert teammate.action == 4


def test_a_learners_costs_outlast_its_policy_and_its_errors_do_not(room):
    learner = room.learners[0]
    learner.policy.briefing.effort.seconds = 2
    learner.policy = Loader(adhoclab.Briefing(0, 2, 5, None, room.rng))
    learner.policy.briefing.effort.seconds = 3
    room.step()
    assert room.result()["learner_search_seconds"] == 5
    assert np.isnan(room.datacollector.model_vars["type_error"]).tolist() == [False, True]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("model.learners[0].remove()", "cannot be removed"),
        ("model.remove_all_agents()", "cannot be removed"),
        ("player.cell = None", "not an"),
        ("player.cell = (2, 2)", "not a cell"),
        ("player.pos = (5, 0)", "size"),
        ("player.pos = (-1, 0)", "size"),
        ("player.cell = food.cell", "taken"),
        ("food.position = (4, 0)", "taken"),
        ("food.move_relative((1, 0))", "obstacle"),
        ("player.role = 'adversary'", "role cannot be set"),
        ("player.seat = 1", "seat cannot be set"),
        ("player.level = 0.1", "level cannot be set"),
        ("player.facing = 4", "0 to 3"),
        ("player.policy = 'greedy'", "needs a Policy"),
        ("player.policy = model.players[1].policy", "built for it"),
        ("food.weight = float('nan')", "finite"),
        ("food.weight = -1", "from 0"),
        ("Food(model, 0.5)", "cannot be added"),
        ("type(player)(model, 2)", "cannot be added"),
        ("model.grid[2, 2].add_agent(player)", "set `cell`"),
        ("player.cell.remove_agent(player)", "set `cell`"),
        ("model.grid.remove_cell(model.grid[2, 2])", "fixed"),
        ("model.grid.add_connection(player.cell, model.grid[2, 2])", "fixed"),
        ("model.grid.remove_connection(player.cell, food.cell)", "fixed"),
        ("model.grid[2, 2].capacity = 0", "fixed"),
        ("model.grid[2, 2].obstacle = True", "read-only"),
        ("model.grid.torus = True", "fixed"),
        ("model.grid = None", "cannot be set"),
        ("model.max_steps = 1", "cannot be set"),
    ],
)
def test_what_cannot_take_effect_raises(room, change, message, timeless):
    untouched = copy.deepcopy(room)
    with pytest.raises((AttributeError, RuntimeError, TypeError, ValueError), match=message):
        exec(change, {"model": room, "player": room.players[0], "food": room.food[0], "Food": Food})
    assert_agrees(room)
    for model in (room, untouched):
        model.run_model()
    assert timeless(room) == timeless(untouched)


def test_what_the_rules_cannot_see_is_refused(room):
    with pytest.raises(RuntimeError, match="world's own agents"):
        CellAgent(room).cell = room.grid[2, 2]
    room.datacollector = mesa.DataCollector({"theft": lambda model: model.food[1].remove()})
    with pytest.raises(RuntimeError, match="middle of a step"):
        room.step()
    room.agents.discard(room.food[1])
    with pytest.raises(RuntimeError, match="changed in place"):
        room.step()


def test_players_step_as_mesa_agents_and_decide_once(room):
    for player in room.players:
        player.policy = Loader(player.policy.briefing)
    room.agents.shuffle_do("step")
    assert [player.policy.asked for player in room.players] == [1, 1]
    with pytest.raises(RuntimeError, match="has its next action"):
        room.players[0].step()
    room.step()
    assert ([player.policy.asked for player in room.players], room.reward) == ([1, 1], 1)


def test_a_users_own_agent_steps_until_it_is_removed():
    model = adhoclab.model("foraging", 0, {**IDLE, "items": 5})
    model.agents_by_type[Food].set("weight", 99)
    thief = Thief(model)
    model.run_for(2)
    thief.remove()
    model.run_for(2)
    assert model.views[0].present.tolist() == [False, False, True, True, True]
    assert Thief(model).unique_id == 7 + 5 + 2
    model.run_model()
    assert (model.finished, model.elapsed) == (True, 6)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_keeps_edits_and_takes_its_own(room, duplicate):
    room.food[1].pos = 2, 2
    twin = duplicate(room)
    twin.food[0].remove()
    assert [model.agents_by_type[Food].get("pos") for model in (room, twin)] == [
        [(0, 1), (2, 2)],
        [(2, 2)],
    ]
    assert_agrees(twin)


def test_a_users_data_collector_is_fed_each_step():
    model = adhoclab.model("foraging", 1, {**IDLE, "max_steps": 30})
    model.datacollector = mesa.DataCollector({"reward": "reward"}, {"pos": "pos"})
    frames = list(model.frames())[1:]
    tracks = model.datacollector.get_agent_vars_dataframe()["pos"]
    for frame in frames:
        assert len(tracks[frame.step]) == 7 + frame.state["present"].sum()
        assert [*map(list, tracks[frame.step])][:7] == frame.state["positions"].tolist()
    assert model.datacollector.model_vars["reward"][-1] == model.reward > 0


@pytest.mark.parametrize("period", [-1, 1])
def test_batch_run_ends_on_the_figures_of_run(period):
    parameters = {"scenario": "pursuit", "overrides": [HUNT]}
    seeds = {"rng": range(3)} if HAS_EVENTS else {}
    parameters |= {} if HAS_EVENTS else {"seed": range(3)}
    rows = mesa.batch_run(
        adhoclab.model, parameters, data_collection_period=period, display_progress=False, **seeds
    )
    last = {row["seed"]: (row["Step"], row["reward"]) for row in rows}
    assert last == {seed: (adhoclab.run("pursuit", seed, HUNT)["steps"], 1) for seed in range(3)}


def test_run_for_stops_at_the_end_or_when_told():
    model = adhoclab.model("ecommerce", 0, {"learner.policy": "random", "max_steps": 9})
    model.run_for(2)
    model.run_until(5)
    model.running = False
    model.run_for(2)
    assert model.elapsed == 5
    model.running = True
    model.run_for(1000)
    assert model.elapsed == model.steps == 9
    model.running = True
    with pytest.raises(RuntimeError, match="ended"):
        model.step()


@pytest.mark.skipif(not HAS_EVENTS, reason="Mesa 3.3 schedules no events")
def test_a_scheduled_event_may_end_the_episode(room):
    room.food[0].remove()
    room.food[1].weight = 99
    room.schedule_event(room.food[1].remove, at=2.5)
    room.run_for(10)
    assert (room.finished, room.elapsed, room.steps) == (True, 2, 2)


def test_the_start_method_is_left_as_it_was():
    script = (
        "import multiprocessing, adhoclab.sim.foraging.model\n"
        "adhoclab.run('ecommerce', 0, {'learner.policy': 'random'})\n"
        "print(multiprocessing.get_start_method(allow_none=True))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "None"
