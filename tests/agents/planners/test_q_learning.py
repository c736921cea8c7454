import numpy as np
import pytest

import adhoclab
from adhoclab.agents.planners.q_learning import QTable, choose, learn

GOAL, START = 0, 1


def test_a_value_moves_towards_the_reward_and_the_best_that_follows():
    table = QTable(np.zeros((2, 3)), np.ones(3, bool), exploration=0.0, rate=0.5, discount=0.9)
    learn(table, GOAL, 2, 10, START, ends=True)
    learn(table, START, 0, 1, GOAL, ends=False)
    assert table.values == pytest.approx(np.array([[0, 0, 5], [0.5 * (1 + 0.9 * 5), 0, 0]]))


@pytest.mark.parametrize(("explores", "counts"), [(False, [0, 30, 30]), (True, [20, 20, 20])])
def test_it_draws_among_the_best_unless_it_explores(explores, counts):
    table = QTable(np.array([[-2.0, -1, -1, 5]]), np.arange(4) < 3, 0, 0, 0)
    actions = [choose(table, 0, explores, (luck + 0.5) / 60) for luck in range(60)]
    assert np.bincount(actions).tolist() == counts


def test_practice_teaches_it_a_world_in_plain_python():
    learner = {"policy": "q-learning", "training_episodes": 40, "q_learning": {"exploration": 0.5}}
    result = adhoclab.run("ecommerce", 0, {"learner": learner, "max_steps": 30, "memory": 1})
    assert result["reward"] >= -24 + 29 * 6  # the best cell pays 6, once the teammate has a lead
