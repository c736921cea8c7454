import numpy as np
import pytest

import adhoclab
from adhoclab.scenarios.foraging.world import Foraging

SMALL = {"size": [9, 7], "items": 6, "obstacles": 3, "teammates.count": 2}
SMALL |= {"learner.iterations": 30, "adversary.iterations": 10, "max_steps": 3000}
LEARNER = {"role": "learner", "facing": "north"}
CHOICES = {
    "learner.policy": Foraging.catalogue("learner"),
    "learner.estimator": Foraging.catalogue("estimator"),
    "adversary.policy": Foraging.catalogue("adversary"),
}
EVERY_NAME = [{key: name} for key, catalogue in CHOICES.items() for name in catalogue.entries]
EVERY_NAME += [{"teammates.types": [name]} for name in Foraging.catalogue("teammate type").entries]


def steps(episodes, overrides):
    return np.mean([adhoclab.run("foraging", seed, overrides)["steps"] for seed in range(episodes)])


@pytest.mark.parametrize("sight", [1, 0.3])
@pytest.mark.parametrize("choice", EVERY_NAME, ids=str)
def test_every_name_finishes_an_episode_with_and_without_fog(choice, sight):
    fog = {"learner.radius": sight, "learner.angle": sight}
    assert adhoclab.run("foraging", 0, SMALL | choice | fog)["reward"] == 6


@pytest.mark.parametrize("estimator", Foraging.catalogue("estimator").entries)
@pytest.mark.parametrize("counts", [(0, 0, 1), (2, 3, 2), (1, 0, 1)])
def test_any_number_of_teammates_adversaries_and_learners(counts, estimator):
    roster = dict(zip(("teammates.count", "adversary.count", "learner.count"), counts, strict=True))
    result = adhoclab.run("foraging-best", 0, SMALL | roster | {"learner.estimator": estimator})
    assert result["finished"]
    assert ("adversary_error" in result, "type_error" in result) == (counts[1] > 0, counts[0] > 0)


@pytest.mark.parametrize("policy", ["uct-h", "uct", "task-uct"])
def test_a_lone_planner_finishes_in_the_fewest_steps(drawn, policy):
    # West, load, five steps east, load. Starting east costs one more, and so does any other way.
    overrides = {"learner": {"policy": policy, "iterations": 3000}}
    model = drawn("a.A....b\n........", overrides=overrides, A=LEARNER)
    model.run_model()
    assert model.elapsed == 8


@pytest.mark.parametrize(
    ("kind", "angle", "first"), [(0, 1.0, "a"), (1, 1.0, "b"), (1, 0.5, "a"), (2, 1.0, "b")]
)
def test_a_simulation_plays_the_sampled_type_with_its_vision(drawn, kind, angle, first):
    cast = {"A": LEARNER, "B": {"facing": "west"}}
    model = drawn("a...B.b\nA######", {"a": 0.2, "b": 0.4}, **cast)
    samples = adhoclab.make_guesses(kind, np.tile([0.9, 1.0, angle], (1, 2, 1)))
    future = model.players[0].policy.policy.imagination.of(model.views[0], samples).begin()
    while not future.step(1):
        pass
    assert future.view.present.tolist() == [first != "a", first != "b"]


def test_the_adversary_keeps_a_corridor_shut_unless_it_imagines_obstacles(drawn):
    def finishes(imagines):
        cast = {"A": {"level": 1, "radius": 1, "angle": 1}, "B": {"role": "adversary"}}
        overrides = {"adversary.imagines": imagines, "adversary.iterations": 300, "max_steps": 12}
        picture = "###.#\nA..Ba\n###.#"
        models = [drawn(picture, {"a": 0.1}, overrides, seed, **cast) for seed in range(10)]
        return sum(list(model.frames())[-1].finished for model in models)

    assert finishes("leaders") + 3 <= finishes("obstacles")


def test_the_blocker_slows_the_team():
    greedy = {"learner.policy": "greedy", "learner.estimator": "prior", "max_steps": 150}
    blocked, free = (steps(20, greedy | {"adversary.policy": it}) for it in ("blocker", "random"))
    assert blocked > 1.1 * free


def test_task_uct_beats_greedy_within_the_papers_budget():
    settings = {"adversary.policy": "random", "learner.estimator": "oracle"}
    ours, greedy = (steps(12, settings | {"learner.policy": it}) for it in ("task-uct", "greedy"))
    assert ours < 0.95 * greedy
    model = adhoclab.model("foraging-best", 0, settings)
    spent = [model.result()["simulated_steps"] for _ in model.frames()]
    assert 5000 < np.diff(spent).max() <= 100 * 100


def test_task_uct_keeps_its_lead_where_the_end_is_too_far_to_imagine():
    settings = {"adversary.policy": "random", "learner.estimator": "oracle", "items": 70}
    ours, greedy = (steps(6, settings | {"learner.policy": it}) for it in ("task-uct", "greedy"))
    assert ours < 0.95 * greedy


@pytest.mark.parametrize(("picture", "first"), [("A..\n...\n..a\n..b", 1), ("A...\n....\n..ab", 2)])
def test_with_no_budget_task_uct_arrives_on_the_side_nearer_the_next_item(drawn, picture, first):
    # Of the two sides of a that it could arrive on, one is two steps nearer b.
    overrides = {"learner": {"policy": "task-uct", "iterations": 1, "depth": 10}}
    model = drawn(picture, {"a": 1, "b": 0}, overrides, A=LEARNER)
    model.step()
    assert model.actions[0] == first


def test_a_learner_in_fog_remembers_an_item_until_it_sees_that_it_is_gone(drawn, play):
    cast = {"A": {"role": "learner", "facing": "east"}, "B": {"level": 1, "facing": "west"}}
    overrides = {"learner.angle": 0.25, "learner.policy": "greedy"}
    model = drawn("b...A.aB", {"a": 0.3, "b": 0.6}, overrides, **cast)
    memory = model.players[0].policy.memory
    assert model.views[0].present.tolist() == [False, True]
    assert model.views[0].weights.tolist() == [0, 0.3]
    assert memory.view.item_positions[0, 0] < 4  # supposed to be where it has not looked
    frame = play(model, "WW", "LL")  # it turns its back, and B lifts a
    assert frame.state["present"].tolist() == [True, False]
    assert memory.view.item_positions.tolist() == [[0, 0], [6, 0]]
    assert memory.view.present.tolist() == [True, True]
    assert frame.minds[0]["seen"].tolist() == [True] * 4 + [False] * 4
    assert frame.minds[0]["explored"].all()
    play(model, "EN")
    assert memory.view.present.tolist() == [True, False]
