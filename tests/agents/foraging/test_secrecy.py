"""No hidden value reaches a learner."""

import io
import pickle
from dataclasses import replace

import numpy as np
import pytest

from adhoclab.scenarios.builder import build
from adhoclab.scenarios.foraging.world import Foraging
from adhoclab.scenarios.loading import load_scenario
from adhoclab.sim.foraging.setup import Item, Parameters
from adhoclab.sim.frame import Role

QUICK = {"learner.iterations": 10, "adversary.policy": "random", "learner.particles": 200}
SECRET = {"Truth", "ForagingSetup", "Forager", "Teammate", "ForagingModel"}
LEARNING = [("uct-h", name) for name in Foraging.catalogue("estimator").entries if name != "oracle"]
POLICIES = Foraging.catalogue("learner").entries
# Q-learning is informed, since it practises with the true team.
LEARNING += [(name, "bayes") for name in POLICIES if name not in ("uct-h", "q-learning")]


def with_other_secrets(setup):
    """The same board to look at, with every other role, type and parameter changed."""

    def disguised(seat):
        if seat.role == Role.LEARNER:
            return seat
        if seat.role == Role.TEAMMATE and seat.policy == "l1":
            return replace(seat, role=Role.ADVERSARY, policy="random")
        return replace(seat, role=Role.TEAMMATE, policy="l1", parameters=Parameters(0.6, 0.7, 0.8))

    return replace(setup, seats=tuple(map(disguised, setup.seats)))


def thoughts(scenario, setup, steps=8):
    """The learner's actions and minds, while the others pace about as they are told."""
    model, rng = build(scenario, setup, 0), np.random.default_rng(0)
    learner = model.learners[0].seat
    for _ in range(steps):
        for seat in set(range(len(setup.seats))) - {learner}:
            model.choose(seat, rng.integers(4))
        model.step()
        mind = {key: np.asarray(it).tolist() for key, it in model.frame().minds[learner].items()}
        yield int(model.actions[learner]), mind


def classes_within(root):
    """The name of the class of everything that can be reached from an object."""
    names = set()

    class Explorer(pickle.Pickler):
        def persistent_id(self, value):
            names.add(type(value).__name__)

    Explorer(io.BytesIO()).dump(root)
    return names


def scenario_of(policy, estimator, **more):
    learner = {"policy": policy, "estimator": estimator, **more}
    return load_scenario("foraging", {**QUICK, "learner": learner})


@pytest.mark.parametrize(("policy", "estimator"), LEARNING)
def test_secrets_that_have_not_shown_change_no_belief_or_decision(policy, estimator):
    scenario = scenario_of(policy, estimator)
    model = scenario.build(0)
    setup = model.setup
    assert list(thoughts(scenario, setup)) == list(thoughts(scenario, with_other_secrets(setup)))
    assert not classes_within(model.learners[0].policy) & SECRET


def test_the_same_check_catches_the_oracle():
    scenario = scenario_of("uct-h", "oracle")
    model = scenario.build(0)
    setup = model.setup
    assert list(thoughts(scenario, setup)) != list(thoughts(scenario, with_other_secrets(setup)))
    assert classes_within(model.learners[0].policy) & SECRET


@pytest.mark.parametrize(("policy", "estimator"), [("uct-h", "oeata-a"), ("task-uct", "bayes")])
def test_what_lies_in_the_fog_changes_nothing(policy, estimator):
    scenario = scenario_of(policy, estimator, radius=0.15, angle=0.5)
    setup = scenario.build(0).setup
    x, y = setup.seats[setup.seats_of(Role.LEARNER)[0]].position
    far = [n for n, it in enumerate(setup.items) if np.hypot(*np.subtract(it.position, (x, y))) > 9]
    items = list(setup.items)
    for one, other in zip(far, far[::-1], strict=True):
        items[one] = Item(setup.items[other].position, 0.5)
    assert len(far) > 3
    moved = replace(setup, items=tuple(items))
    assert list(thoughts(scenario, setup, 3)) == list(thoughts(scenario, moved, 3))
