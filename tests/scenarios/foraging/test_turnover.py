import copy
import pickle
from itertools import pairwise

import numpy as np
import pytest

import adhoclab
from adhoclab.scenarios.foraging.world import Foraging
from adhoclab.scenarios.loading import load_scenario
from adhoclab.scenarios.replay import check_recording, open_recording
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.recording import write_recording

CHEAP = {"learner.policy": "rescuer", "learner.estimator": "prior", "max_steps": 40}
RESTLESS = {"teammates.switching": 0.1, "teammates.turnover": 0.1, "teammates.absence": 3}
ROOM = "a.....b\n.A.L.B.\nc.....d"
CAST = {"A": {"type": "l1"}, "B": {"type": "l2"}, "L": {"role": "learner", "script": "stay*99"}}


class Nearest(adhoclab.Walker):
    def choose(self, view):
        assert view.cells[self.seat] >= 0
        gaps = abs(view.item_positions - view.positions[self.seat]).sum(axis=1)
        return int(np.where(view.present, gaps, 999).argmin())


def scripted(*changes, **more):
    keys = "step", "agent", "event", "type"
    changes = [dict(zip(keys, change, strict=False)) for change in changes]
    table = {"world": "foraging", "map": ROOM, "agents": CAST, "changes": changes}
    return load_scenario(table, {"learner.policy": "greedy", "adversary.policy": "mimic", **more})


def teams(model):
    return [[(it.role, it.policy) for it in model.setup.seats] for _ in model.frames()]


def test_a_script_changes_the_team_at_its_steps():
    changes = (
        (1, "A", "leave"),
        (2, "B", "switch", "l4"),
        (3, "A", "arrive", "l5"),
        (4, "B", "betray"),
    )
    history = [team[:2] for team in teams(scripted(*changes, max_steps=4).build(0))]
    assert [[policy for _, policy in team] for team in history] == [
        ["l1", "l2"],
        ["", "l2"],
        ["", "l4"],
        ["l5", "l4"],
        ["l5", "mimic"],
    ]
    assert [role for role, _ in history[-1]] == ["teammate", "adversary"]


def test_an_agent_that_has_left_is_off_the_board_and_out_of_mesa():
    model = scripted((1, "A", "leave"), (3, "A", "arrive")).build(0)
    old = model.players[0]
    model.step()
    cell = model.grid[old.pos or (1, 1)]
    model.step()
    assert old.pos is None
    assert old not in model.agents
    assert old not in cell.agents
    assert model.frame().actions[0] == -1
    assert model.views[2].away == [0]
    assert model.frame().state["positions"][0].tolist() == [-1, -1]
    with pytest.raises(ValueError, match="seat 0 is empty"):
        model.choose(0, 1)
    model.step()
    assert model.players[0] is not old
    assert model.grid[1, 1].agents == [model.players[0]]


def test_removing_a_mesa_agent_is_leaving(timeless):
    left, removed = scripted((2, "A", "leave")).build(0), scripted((99, "B", "leave")).build(0)
    left.run_for(2), removed.run_for(2)
    removed.players[0].remove()
    left.run_for(10), removed.run_for(10)
    assert removed.frame().state["positions"].tolist() == left.frame().state["positions"].tolist()
    assert timeless(removed) == timeless(left)


def test_the_chances_are_as_set_and_no_learner_alters_them():
    rates = {**CHEAP, **RESTLESS, "teammates.count": 6, "max_steps": 150, "items": 30}
    rates |= {"size": [20, 20], "teammates.types": ["l1"]}
    models = [
        adhoclab.model("foraging-open", 1, rates | {"learner.policy": policy})
        for policy in ("random", "rescuer")
    ]
    ours, theirs = ([model.setup.seats for _ in model.frames()] for model in models)
    assert [[it.parameters for it in seats] for seats in ours] == [
        [it.parameters for it in seats] for seats in theirs
    ]
    steps = [pair for old, new in pairwise(ours) for pair in zip(old, new, strict=True)]
    present = [(was, now) for was, now in steps if was.role == "teammate"]
    assert np.mean([now.role == "absent" for _, now in present]) == pytest.approx(0.1, abs=0.03)
    switched = [now != was for was, now in present if now.role == "teammate"]
    assert np.mean(switched) == pytest.approx(0.1, abs=0.03)
    arrived = [now.role != "absent" for was, now in steps if was.role == "absent"]
    assert np.mean(arrived) == pytest.approx(1 / 3, abs=0.08)


@pytest.mark.parametrize("estimator", Foraging.catalogue("estimator").entries)
def test_every_estimator_follows_a_restless_team(estimator):
    overrides = {**CHEAP, **RESTLESS, "learner.estimator": estimator, "learner.particles": 100}
    model = adhoclab.model("foraging-open", 0, overrides | {"teammates.betrayal": 0.01})
    errors = np.array([list(frame.metrics.values())[1:5] for frame in model.frames()])
    assert errors.shape == (41, 4)
    assert ((errors >= -1e-9) & (errors <= 1 + 1e-9)).all()
    assert errors.any() == (estimator != "oracle")


@pytest.mark.parametrize("estimator", ["bayes", "oeata-a", "abu", "plastic", "tracking"])
def test_a_newcomer_is_judged_afresh(estimator):
    scenario = scripted((9, "A", "leave"), (10, "A", "arrive"), **{"learner.estimator": estimator})
    frames = list(scenario.build(1).frames())
    assert abs(frames[9].minds[2]["types"][0, 0] - 0.5) > 0.01
    assert frames[10].minds[2]["types"][0] == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(
    "more",
    [
        {"learner.angle": 0.5, "learner.radius": 0.5},
        {"teammates.types": [Nearest, "f3"], "learner.policy": "uct-h"},
        {"adversary.policy": "blocker", "adversary.iterations": 5},
    ],
)
def test_planners_imagine_a_team_with_empty_seats_and_a_copy_plays_on_alike(more, timeless):
    overrides = {**RESTLESS, "learner.iterations": 5, "learner.depth": 20, "max_steps": 25}
    model = adhoclab.model("foraging-open", 0, overrides | {"learner.particles": 100} | more)
    away = [len(model.views[0].away) for _ in zip(range(12), model.frames(), strict=False)]
    twins = copy.deepcopy(model), pickle.loads(pickle.dumps(model))
    for each in (model, *twins):
        each.run_model()
    assert max(away) > 0
    assert timeless(model) == timeless(twins[0]) == timeless(twins[1])


def test_a_recording_holds_the_team_at_each_step_and_replays(tmp_path):
    model, seen = adhoclab.model("foraging-open", 0, {**CHEAP, **RESTLESS}), []

    def frames():
        for frame in model.frames():
            seen.append(model.setup.seats)
            yield frame
            if frame.step == 5:
                model.players[model.setup.seats_of("adversary")[0]].remove()

    write_recording(tmp_path / "open.rec", {}, 0, model.setup, frames())
    recording = open_recording(tmp_path / "open.rec")
    assert [recording.setup.at(frame).seats for frame in recording.frames] == seen
    assert check_recording(tmp_path / "open.rec") == "the rules agree up to step 40"


def test_an_environment_observes_a_newcomer_under_a_new_name():
    env = adhoclab.parallel_env(scripted((1, "A", "leave"), (3, "A", "arrive")))
    env.reset(seed=0)
    seen = [env.step(dict.fromkeys(env.agents, 4))[0] for _ in range(3)]
    assert env.unpack(seen[0]["teammate_0"])["positions"][0].tolist() == [-1, -1]
    (newcomer,) = seen[2].keys() - seen[1].keys()
    fields = env.unpack(seen[2][newcomer])
    assert (newcomer != "teammate_0", fields["positions"][0].tolist()) == (True, [1, 1])
    assert fields["level"] == pytest.approx(env.model.players[0].level)
    assert env.observation_space(newcomer).contains(seen[2][newcomer])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ([(1, "L", "leave")], "L cannot leave, as the learner"),
        ([(1, "A", "leave"), (2, "A", "switch")], r"changes\[2\]: A is off the board"),
        ([(1, "B", "leave"), (1, "A", "switch"), (2, "A", "arrive")], "A is on the board"),
        ([(1, "A", "betray"), (2, "A", "switch")], "A cannot switch, as the adversary"),
        ([(1, "A", "switch"), (1, "A", "leave")], "A has another event at step 1"),
        ([(1, "A", "leave"), (1, None, "arrive")], "no seat is empty by then"),
        ([(1, "Z", "leave")], "'Z' is not on the map"),
        ([(1, "A", "leave", "l1")], "type means nothing to the event leave"),
    ],
)
def test_a_change_that_cannot_happen_is_refused(changes, message):
    with pytest.raises(BadInputError, match=message):
        scripted(*changes)
