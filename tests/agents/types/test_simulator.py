import numpy as np
import pytest

import adhoclab
from adhoclab.sim.foraging.setup import Parameters

ALONE = {"teammates.count": 0, "adversary.count": 0, "size": [6, 4], "items": 3, "obstacles": 2}


class Dreamer(adhoclab.Simulating):
    def act(self, view):
        raise NotImplementedError


def opening(overrides, seed=0):
    """The real model, and a planner for its learner's seat."""
    settings = {"learner.policy": "random", "learner.estimator": "prior", **overrides}
    model = adhoclab.model("foraging", seed, settings)
    planner = Dreamer(model.learners[0].policy.briefing)
    return model, planner, model.views[planner.seat]


@pytest.mark.parametrize("seed", range(3))
def test_alone_it_foretells_the_real_episode(seed):
    model, planner, view = opening(ALONE, seed)
    future = planner.simulator(view)
    while not future.finished:
        action, before = future.guided_action(), model.reward
        model.choose(planner.seat, action)
        model.step()
        assert future.step(action) == model.reward - before
        assert np.array_equal(future.view.positions, model.views[0].positions)
        assert np.array_equal(future.view.present, model.views[0].present)
    assert model.finished
    assert model.result()["simulated_steps"] == model.elapsed
    with pytest.raises(RuntimeError, match="finished"):
        future.step(0)


def test_stepping_a_copy_changes_neither_its_original_nor_the_view():
    _, planner, view = opening({"adversary.policy": "random"})
    positions = view.positions
    future = planner.simulator(view)
    branch = future.copy()
    collected = sum(branch.step(0) for _ in range(60))
    assert collected == (~branch.view.present).sum() > 0  # by the imagined teammates
    for untouched in (future.view, view):
        assert np.array_equal(untouched.positions, positions)
        assert untouched.present.all()


@pytest.mark.parametrize(("action", "error"), [(5, ValueError), (-1, ValueError), (1.0, TypeError)])
def test_a_wrong_action_never_reaches_compiled_code(action, error):
    _, planner, view = opening(ALONE)
    with pytest.raises(error):
        planner.simulator(view).step(action)


def test_a_view_that_lacks_an_agent_never_reaches_compiled_code():
    _, planner, view = opening({"adversary.policy": "random"})
    with pytest.raises(ValueError, match="sight"):
        planner.simulator(view.through_cone(planner.seat, Parameters(1, 0.01, 0.01)))
