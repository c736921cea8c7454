"""A seated policy is given what the environments gave it, and can be inferred and imagined."""

import numpy as np
import pytest

import adhoclab

SOURCE = """
import adhoclab

SEEN = []

class Recorder(adhoclab.Trained):
    def respond(self, observation):
        SEEN.append(observation)
        return int(abs(observation).sum()) % 4

class Told(Recorder):
    informed = True

class Table(adhoclab.Trained):
    def respond(self, observation):
        return self.network["chances"]
"""
SMALL = {"size": [9, 6], "items": 4, "obstacles": 3, "adversary.policy": "random"}
SMALL |= {"teammates.count": 1, "learner.estimator": "prior"}
WORLDS = {
    "foraging": ("foraging", SMALL),
    "fog": ("foraging", SMALL | {"learner.radius": 0.4, "learner.angle": 0.5}),
    "pursuit": ("task-pursuit", {}),
    "lbf": ("Foraging-5x5-2p-2f-v3", {}),
    "lbf-fog": ("Foraging-2s-8x8-2p-4f-v3", {}),
    "matrix": ("ecommerce", {}),
}


@pytest.fixture
def seated(tmp_path, monkeypatch, request):
    name = f"seated_{abs(hash(request.node.name))}"
    (tmp_path / f"{name}.py").write_text(SOURCE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    return __import__(name)


@pytest.mark.parametrize("role", ["learner", "teammate"])
@pytest.mark.parametrize(("scenario", "overrides"), WORLDS.values(), ids=WORLDS)
def test_it_is_given_the_observation_of_the_environment(seated, scenario, overrides, role):
    overrides = {**overrides, "max_steps": 30, "learner.policy": "random"}
    seat = {"learner.policy": f"{seated.__name__}:Recorder"}
    if role == "teammate":
        seat = {"teammates.types": [f"{seated.__name__}:Told"]}
    model = adhoclab.model(scenario, 1, overrides | seat)
    model.run_model()
    env, name = adhoclab.parallel_env(scenario, overrides, roles=[role]), f"{role}_0"
    seen = [env.reset(seed=1)[0][name]]
    while env.agents:
        seen.append(env.step({name: int(abs(seen[-1]).sum()) % 4})[0][name])
    assert len(seen) > 5
    assert np.array_equal(seated.SEEN, seen[:-1])


def named(seated, **checkpoints):
    for name, chances in checkpoints.items():
        np.savez(f"{name}.npz", chances=chances)
    kind = f"{seated.__name__}:Table"
    types = {it: {"class": kind, "options": {"checkpoint": f"{it}.npz"}} for it in checkpoints}
    return {"types": types, "learner": {"iterations": 4, "depth": 3, "estimator": "bayes"}}


def test_each_pursuit_seat_has_its_own_checkpoint_and_the_learner_infers_which(seated):
    overrides = named(seated, east=[0.9, 0.1, 0, 0, 0], south=[0, 0, 1.0, 0, 0])
    overrides |= {"teammates.lineup": ["east", "south", "east"], "learner.types": ["south", "east"]}
    model = adhoclab.model("pursuit", 0, overrides | {"max_steps": 4})
    actions = np.array([frame.actions for frame in model.frames() if frame.step])
    assert (actions[:, :3] // 2 == [0, 1, 0]).all()
    assert model.result()["type_error"] < 0.05
    assert model.result()["simulated_steps"] > 0


def test_a_checkpoint_is_read_again_when_it_changes_and_never_unpickled(seated):
    def first_action(chances):
        overrides = named(seated, mate=chances) | {"teammates.types": ["mate"]}
        model = adhoclab.model("ecommerce", 0, overrides | {"learner": {"policy": "random"}})
        model.step()
        return model.actions[model.setup.seats_of("teammate")[0]]

    assert first_action(np.int8([0, 1, 0, 0])) == 1
    assert first_action([0, 0, 0, 1.0]) == 3
    with pytest.raises(adhoclab.BadInputError, match="plain arrays"):
        first_action(np.array([print], object))


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"learner.policy": "{}:Table"}, "needs the option checkpoint"),
        ({"learner.policy": "{}:Table", "learner.options.checkpoint": "no"}, "no checkpoint file"),
        ({"teammates.types": "{}:Recorder"}, "informed = True"),
    ],
)
def test_a_mistake_is_named(seated, overrides, message):
    overrides = {key: value.format(seated.__name__) for key, value in overrides.items()}
    if "teammates.types" in overrides:
        overrides["teammates.types"] = [overrides["teammates.types"]]
    with pytest.raises(adhoclab.BadInputError, match=message):
        adhoclab.run("foraging", 0, SMALL | overrides)
