"""Each example conforms, and does what its docstring says."""

from pathlib import Path

import numpy as np
import pytest

import adhoclab
from adhoclab.scenarios import names

ROOT = Path(__file__).parent.parent
SMALL = {"size": [9, 7], "items": 5, "obstacles": 3, "teammates.count": 2, "max_steps": 150}
SMALL |= {"adversary.policy": "random", "learner.estimator": "prior"}


@pytest.fixture(autouse=True)
def beside_the_examples(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)


@pytest.mark.parametrize("fog", [{}, {"learner.angle": 0.5, "learner.radius": 0.4}])
@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("learner:Helper", "learner"),
        ("planner:MonteCarlo", "learner"),
        ("estimator:Idlers", "estimator"),
        ("teammate:Westerner", "teammate"),
    ],
)
def test_it_conforms(name, role, fog):
    holds = adhoclab.conform(
        f"examples.{name}", overrides=SMALL | fog, role=role, episodes=1, steps=8
    )
    assert role in holds[0]


def test_the_helper_passes_a_nearer_item_to_help():
    stuck = {"role": "teammate", "level": 0.5, "facing": "east", "script": "load*20"}
    board = {"world": "foraging", "map": "Aa...B..b", "weights": {"a": 0.9, "b": 0.1}}
    board["agents"] = {"A": stuck, "B": {"role": "learner"}}
    model = adhoclab.model(board, 0, {"learner.policy": "examples.learner:Helper"})
    lifted = next(frame for frame in model.frames() if frame.metrics["reward"]).state["lifted"]
    assert lifted.tolist() == [0, 0]


def test_the_planner_takes_the_shortest_way():
    board = {"world": "foraging", "map": ["A...", "...a"], "agents": {"A": {"role": "learner"}}}
    result = adhoclab.run(board, 0, {"learner.policy": "examples.planner:MonteCarlo"})
    assert (result["finished"], result["steps"]) == (True, 4)  # south, east, east, load
    assert result["simulated_steps"] > 0


def test_the_estimator_drives_the_compiled_search_and_clears_those_who_lift():
    model = adhoclab.model(
        "foraging", 0, SMALL | {"learner.estimator": "examples.estimator:Idlers"}
    )
    frames = list(model.frames())
    lifters = np.any([frame.state["lifted"] >= 0 for frame in frames], axis=0)
    suspicion = frames[-1].minds[model.learners[0].seat]["adversary"]
    assert lifters.sum() > 1
    assert suspicion[lifters].sum() == 0
    assert suspicion.sum() == pytest.approx(1)
    assert model.finished
    assert model.result()["simulated_steps"] > 0


def test_the_teammate_clears_what_it_can_lift_from_the_west():
    board = {"world": "foraging", "map": ["a.b...c", ".....A."], "max_steps": 40}
    board["weights"] = {"a": 0.9, "b": 0.3, "c": 0.3}
    board["agents"] = {"A": {"type": "examples.teammate:Westerner", "level": 0.5}}
    lifted = [frame.state["lifted"][0] for frame in adhoclab.model(board).frames()]
    assert [item for item in lifted if item >= 0] == [1, 2]


LEADERS = SMALL | {"items": 12, "size": [12, 12], "teammates.count": 3}
SETTINGS = {
    "world": (ROOT / "examples/world.toml", {"size": [25, 25]}),
    "plain": ("foraging", LEADERS | {"teammates.types": ["l1", "examples.teammate:Westerner"]}),
    "compiled": (
        "foraging",
        LEADERS | {"teammates.types": ["l1", "examples.compiled_teammate:Central"]},
    ),
    "network": (ROOT / "examples/networks.toml", {"size": 15}),
}
BRIEFLY = {"iterations": 4, "depth": 4, "training_episodes": 1}


def play(example, seed, steps, **learner):
    scenario, settings = SETTINGS[example]
    return adhoclab.run(
        scenario, seed, {**settings, "max_steps": steps, "learner": BRIEFLY | learner}
    )


@pytest.mark.parametrize("estimator", names.ESTIMATORS)
@pytest.mark.parametrize("example", SETTINGS)
def test_every_generic_estimator_plays_with_every_generic_planner(example, estimator):
    is_foraging = SETTINGS[example][0] == "foraging"
    for policy in names.SEARCHES if is_foraging else names.LEARNERS:
        result = play(example, 0, 3, policy=policy, estimator=estimator)
        assert result["steps"] == 3
        assert (result["type_error"] == 0) == (estimator == "oracle")
        searches = policy not in ("random", "guided", "q-learning")
        assert (result["simulated_steps"] > 0) == searches


@pytest.mark.parametrize("example", SETTINGS)
def test_bayes_names_the_types_by_the_end(example):
    results = [play(example, seed, 70, estimator="bayes") for seed in range(3)]
    assert np.mean([result["type_error"] for result in results]) <= 0.1


def test_the_world_is_short():
    assert len((ROOT / "examples/world.py").read_text().splitlines()) <= 100


@pytest.mark.parametrize(
    ("board", "kind", "checkpoint"),
    [("12x12-2p-6f", "Network", "ppo"), ("7x7-2p-3f", "Reactive", "self-play-0")],
)
def test_the_trained_lbf_networks_clear_most_of_their_boards(board, kind, checkpoint):
    learner = {"policy": f"examples.lbf_network:{kind}"}
    learner["options"] = {"checkpoint": str(ROOT / f"examples/checkpoints/{checkpoint}.npz")}
    overrides = {"learner": learner, "teammates.types": ["convention"]}
    results = [adhoclab.run(f"Foraging-{board}-coop-v3", seed, overrides) for seed in range(5)]
    assert np.mean([result["reward"] for result in results]) > 0.8
