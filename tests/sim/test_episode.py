import copy
import gc
import json
import os
import pickle
import subprocess
import sys
import weakref

import mesa
import pytest

import adhoclab

QUICK = {"learner.iterations": 5, "adversary.iterations": 5, "items": 8}


def untimed(result):
    return {key: value for key, value in result.items() if not key.endswith("_seconds")}


def ending(model):
    model.run_model()
    return untimed(model.result()), model.frame().state["positions"].tolist()


@pytest.mark.parametrize(("seat", "action"), [(0, 5), (0, -1), (7, 0), (-1, 0)])
def test_a_wrong_action_or_seat_is_an_error(seat, action):
    with pytest.raises(ValueError, match="seat"):
        adhoclab.model("foraging", 0, QUICK).choose(seat, action)


def test_running_out_of_steps_is_not_finishing_and_no_step_follows():
    model = adhoclab.model("foraging", 0, {**QUICK, "max_steps": 3})
    model.run_model()
    assert isinstance(model, mesa.Model)
    assert (model.result()["steps"], model.result()["finished"]) == (3, False)
    with pytest.raises(RuntimeError, match="ended"):
        model.step()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
@pytest.mark.parametrize(
    ("scenario", "size"), [("foraging", 20), ("foraging-best", 20), ("foraging", 200)]
)
def test_a_copy_continues_the_same_and_independently(duplicate, scenario, size):
    model = adhoclab.model(scenario, 1, {**QUICK, "size": [size, size], "max_steps": 25})
    for _ in range(10):
        model.step()
    before = [player.cell.coordinate for player in model.players]
    twin = duplicate(model)
    assert [player.cell.coordinate for player in twin.players] == before
    expected = ending(twin)
    assert [player.cell.coordinate for player in model.players] == before
    assert ending(model) == expected


def test_the_last_collected_row_is_the_end_and_earlier_ones_stand():
    model = adhoclab.model("foraging", 2, QUICK)
    rows = [dict(frame.metrics) for frame in model.frames()]
    assert model.datacollector.get_model_vars_dataframe().to_dict("records") == rows
    assert rows[-1].items() <= model.result().items()
    assert (rows[0]["reward"], rows[-1]["reward"]) == (0, 8)


@pytest.mark.parametrize("scenario", ["foraging", "foraging-best"])
def test_frames_do_not_change_afterwards(scenario):
    frames = [(it, pickle.dumps(it)) for it in adhoclab.model(scenario, 2, QUICK).frames()]
    assert all(pickle.dumps(frame) == stored for frame, stored in frames)


def test_a_seed_gives_one_episode_in_any_process_and_replicates_differ():
    settings = [word for key, value in QUICK.items() for word in ("--set", f"{key}={value}")]
    command = [sys.executable, "-m", "adhoclab", "run", "foraging", "--json", "--episodes", "2"]
    environment = {**os.environ, "PYTHONHASHSEED": "12345"}
    lines = subprocess.check_output([*command, *settings], env=environment).splitlines()
    first, second = (untimed(json.loads(line)) for line in lines)
    assert second == untimed(adhoclab.run("foraging", 1, QUICK))
    assert first["type_error"] != second["type_error"]
    assert (first["version"], first["settings"]["items"]) == (adhoclab.__version__, 8)


def test_a_finished_model_is_freed():
    model = adhoclab.model("foraging", 0, QUICK)
    assert len({agent.unique_id for agent in model.agents}) == len(model.agents) == 7 + 8
    remains = weakref.ref(model), weakref.ref(type(model.grid[0, 0]))
    del model
    gc.collect()
    gc.collect()
    assert [each() for each in remains] == [None, None]
