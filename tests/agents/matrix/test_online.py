from itertools import product

import numpy as np
import pytest

import adhoclab


def ecommerce(policy, seed=0, **overrides):
    return adhoclab.model("ecommerce", seed, {"learner.policy": policy, **overrides})


def after_every_opening(policy, memory):
    for action, reply in product(range(4), range(4)):
        model = ecommerce(policy, memory=memory)
        model.choose(0, action)
        model.choose(1, reply)
        model.run_model()
        yield model


@pytest.mark.parametrize(("policy", "memory"), list(product(["ol", "ol-known"], [1, 2, 3])))
def test_ol_keeps_the_part_that_it_opened_with(policy, memory):
    """Half of the openings earn 6 a step and half 4, after a first step worth -8.75."""
    models = list(after_every_opening(policy, memory))
    assert np.mean([model.reward for model in models]) == 99 * 5 - 8.75
    assert np.mean([model.metrics["loss"] for model in models]) == 0.75


def test_ol_opens_uniformly():
    openings = [
        ecommerce("ol", seed).players[0].policy.policy.decision.action for seed in range(600)
    ]
    assert np.bincount(openings) / 600 == pytest.approx([0.25] * 4, abs=0.06)


def test_the_printed_algorithm_falls_into_a_losing_cycle_whenever_the_opening_clashes():
    rewards = np.reshape([model.reward for model in after_every_opening("ol-printed", 1)], (4, 4))
    same_part = np.kron(np.eye(2), np.ones((2, 2))) == 1
    assert ((rewards < -1500) == same_part).all()


def test_ol_comes_to_trust_the_expert_that_predicts():
    model = ecommerce("ol", task=1)
    for action in [1, 3] * 10:  # the tasks answer this mixture differently
        model.choose(0, action)
        model.step()
    assert model.metrics["task_belief"] > 0.99


def test_q_learning_learns_and_does_worse_with_more_states():
    def payoff(policy, memory):
        settings = {"learner.policy": policy, "memory": memory}
        return np.mean([adhoclab.run("ecommerce", seed, settings)["reward"] for seed in range(50)])

    assert payoff("q-learning", 1) > payoff("q-learning", 3) > payoff("random", 3) + 500
