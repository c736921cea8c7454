import copy

import numpy as np
import pytest

import adhoclab
from adhoclab.sim.foraging.rules import EAST, LOAD, WEST

QUICK = {"adversary.policy": "random", "learner.policy": "greedy"}


def test_samples_follow_the_belief():
    class Fixed(adhoclab.Estimator):
        def belief(self):
            parameters = np.broadcast_to([[0.6], [0.9]], (7, 2, 3))
            return adhoclab.Belief(suspicion, np.tile([0.25, 0.75], (7, 1)), parameters)

    suspicion = np.array([0.5, 0.3, 0.2, 0, 0, 0, 0])
    briefing = adhoclab.model("foraging", 0, QUICK).learners[0].policy.estimator.briefing
    samples = Fixed(briefing).sample(4000)
    guilty = samples["kind"] == briefing.models.random
    assert guilty.mean(axis=0) == pytest.approx(suspicion, abs=0.03)
    assert set(guilty.sum(axis=1)) == {1}
    assert np.array_equal(samples["honest"], ~guilty)
    assert np.mean(samples["kind"][:, 5] == 1) == pytest.approx(0.75, abs=0.001)
    assert abs(np.corrcoef(samples["kind"][:, 5], samples["kind"][:, 6])[0, 1]) < 0.06
    assert set(samples["level"][samples["kind"] == 1]) == {0.9}


@pytest.fixture
def between(drawn):
    """B has a light item far to the west, for l1, and a heavy one beside it, for l2."""

    def build(noise):
        cast = {"A": {"role": "learner"}, "B": {"facing": "east"}}
        model = drawn("a...Bb\nA#####", {"a": 0.1, "b": 0.4}, {"teammates.noise": noise}, **cast)
        estimator = model.players[0].policy.estimator
        return estimator, model.views[0], estimator.make_guesses(estimator.kinds, np.ones((2, 3)))

    return build


@pytest.mark.parametrize("noise", [0, 0.5])
def test_an_author_can_ask_how_likely_an_action_is(between, noise):
    estimator, view, guesses = between(noise)
    slips = 1 - (1 - 0.08) * (1 - noise)
    expected = np.eye(5)[[WEST, LOAD]] * (1 - slips) + slips / 5
    assert estimator.probabilities(view, 1, guesses) == pytest.approx(expected)
    assert guesses["target"].tolist() == [0, 1]
    step = adhoclab.Transition(view, np.array([EAST, LOAD]), view, 0)
    likelihood = estimator.likelihood(step, np.stack([guesses] * 2))
    assert likelihood == pytest.approx(np.array([[1, 1], expected[:, LOAD]]))


@pytest.mark.parametrize(
    ("field", "value"), [("kind", 10**6), ("kind", -2), ("target", 2), ("task", 1), ("seat", 10**6)]
)
def test_nothing_that_it_asks_about_can_crash_compiled_code(between, field, value):
    estimator, view, guesses = between(0)
    if field != "seat":
        guesses[field] = value
    with pytest.raises(ValueError, match=field):
        estimator.probabilities(view, value if field == "seat" else 1, guesses)
    with pytest.raises(ValueError, match="make_guesses"):
        estimator.probabilities(view, 1, np.zeros(3))


def test_a_view_of_another_game_is_refused(between):
    estimator, _, guesses = between(0)
    with pytest.raises(ValueError, match="each of 2 agents"):
        estimator.probabilities(adhoclab.model("foraging", 0, QUICK).views[0], 1, guesses)


def test_a_view_that_was_changed_since_it_was_last_asked_about_is_read_afresh(between):
    estimator, view, guesses = between(0)
    view = copy.deepcopy(view)
    assert estimator.probabilities(view, 1, guesses)[1].argmax() == LOAD
    view.state.facing[1] = WEST
    assert estimator.probabilities(view, 1, guesses)[1].argmax() == EAST


def test_a_guess_must_name_its_task_where_there_are_several():
    model = adhoclab.model("ecommerce", 0, {"learner.estimator": "prior"})
    estimator = model.learners[0].policy.estimator
    with pytest.raises(ValueError, match="task="):
        estimator.make_guesses(estimator.kinds, estimator.prior().parameters)
    with pytest.raises(ValueError, match=r"self\.make_guesses"):
        adhoclab.make_guesses(estimator.kinds, estimator.prior().parameters)
