import numpy as np
import pytest

import adhoclab
from adhoclab.agents.estimators.checked import Checked


class Plain(adhoclab.Estimator):
    def belief(self):
        return self.held


@pytest.fixture
def checked():
    model = adhoclab.model("foraging", 0, {"adversary.policy": "random"})
    planner = model.learners[0].policy.policy
    estimator = Plain(planner.estimator.briefing)
    estimator.held = estimator.prior()
    planner.estimator = checked = Checked(estimator)
    checked.imagine = lambda: planner.imagination.of(model.views[0], checked.sample(3))
    return checked


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"adversary": np.zeros(6)}, r"adversary should have the shape \(7,\), not \(6,\)"),
        ({"adversary": np.full(7, np.nan)}, "adversary should lie between 0 and 1"),
        ({"types": np.full((7, 2), 0.4)}, "should sum to 1"),
        ({"parameters": np.full((7, 2, 3), 2)}, "parameters should lie between 0 and 1"),
        ({"unknown": np.zeros(3)}, r"unknown should have the shape \(7,\)"),
        ({"tasks": np.array([0.5])}, "tasks should sum to 1"),
    ],
)
@pytest.mark.parametrize("ask", [Checked.mind, lambda checked: checked.sample(3)])
def test_a_malformed_belief_is_named(checked, ask, change, message):
    checked.estimator.held = checked.estimator.held._replace(**change)
    with pytest.raises(ValueError, match=f"Plain: .*{message}"):
        ask(checked)


@pytest.mark.parametrize(
    ("shape", "kind", "target", "message"),
    [
        ((3, 6), 0, -1, "of the shape"),
        ((2, 7), 0, -1, "of the shape"),
        ((3, 7), 99, -1, "kind should be from 0 to 12"),
        ((3, 7), -99, -1, "kind should be from 0 to 12"),
        ((3, 7), 0, 20, "target from -1 to 19"),
        ((3, 7), 0, -2, "target from -1"),
    ],
)
def test_samples_that_would_index_out_of_bounds_are_refused(checked, shape, kind, target, message):
    checked.estimator.sample = lambda _: adhoclab.make_guesses(kind, np.ones((*shape, 3)), target)
    with pytest.raises(ValueError, match=message):
        checked.imagine()


def test_the_last_item_is_a_fair_target(checked):
    checked.estimator.sample = lambda count: adhoclab.make_guesses(1, np.ones((count, 7, 3)), 19)
    assert checked.imagine().future.samples["target"].max() == 19


def test_a_belief_updated_in_place_leaves_past_minds_alone(checked):
    mind = checked.mind()
    checked.estimator.held.adversary[:] = 0
    assert mind["adversary"].sum() == pytest.approx(1)
    assert checked.mind()["adversary"].sum() == 0


@pytest.mark.parametrize(
    ("guesses", "weights"), [((7, 4), (7, 3)), ((6, 4), (6, 4)), ((7, 0), (7, 0)), ((7, 4), (28,))]
)
def test_misshapen_hypotheses_are_refused(checked, guesses, weights):
    given = adhoclab.make_guesses(0, np.ones((*guesses, 3))), np.ones(weights)
    checked.estimator.hypotheses = lambda: given
    with pytest.raises(ValueError, match=r"both shaped \(7, n\)"):
        checked.sample(3)
