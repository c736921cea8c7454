import copy
import pickle
from itertools import product
from math import log, sqrt

import numpy as np
import pytest

import adhoclab
from adhoclab.scenarios.matrix.world import Matrix
from adhoclab.sim.matrix.game import best_actions, best_replies, best_response

A_LCD, B_LCD, A_BOARD, B_BOARD = range(4)


def ecommerce(policy, seed=0, **overrides):
    return adhoclab.model("ecommerce", seed, {"learner.policy": policy, **overrides})


def play(model, action, reply=None):
    model.choose(0, action)
    if reply is not None:
        model.choose(1, reply)
    model.step()
    return model.actions[1]


def test_ecommerce_payoffs_follow_from_the_price_table():
    price = {("A", "LCD"): 10, ("B", "LCD"): 7, ("A", "board"): 7, ("B", "board"): 7}
    shipping = {"A": 2, "B": 5}

    def profit(my_part, mine, theirs):
        costs = price[mine] + price[theirs] + sum(shipping[s] for s in {mine[0], theirs[0]})
        built = mine[1] != theirs[1]
        return built * (25 - 2 * (mine[1] != my_part)) - costs

    expected = [[[profit(part, a, b) for b in price] for a in price] for part in ("LCD", "board")]
    assert ecommerce("ol").view.game.payoffs.tolist() == expected


def test_the_worked_example():
    model = ecommerce("ol-printed")
    game = model.view.game
    assert (best_replies(game, ()) == 0.25).all()
    play(model, B_LCD, A_LCD)
    forecaster = model.players[0].policy.policy.forecaster
    assert [*forecaster.losses, forecaster.expected_loss] == [0.75, 0.75, 0.75]
    assert model.metrics["regret"] == 0
    assert game.payoffs[:, :, A_LCD].tolist() == [[-22, -24, 4, -1], [-22, -24, 6, 1]]
    assert game.payoffs[:, B_LCD].tolist() == [[-24, -19, 4, 6], [-24, -19, 2, 4]]
    assert best_actions(game, (A_LCD,))[:, A_BOARD].tolist() == [1, 1]
    assert model.frame().minds[0]["prediction"] == B_BOARD
    model.step()
    assert model.actions.tolist() == [A_BOARD, B_BOARD]
    assert [*forecaster.losses, forecaster.expected_loss] == [0.75, 0.75, 0.75]


@pytest.mark.parametrize(("memory", "task"), list(product([1, 2, 3], [1, 2])))
def test_the_teammate_best_responds_to_the_last_actions_only(memory, task):
    model = ecommerce("random", memory=memory, task=task)
    table, history = np.array(model.setup.payoffs[task - 1]), []
    for frame in list(model.frames())[1:]:
        action, reply = frame.actions
        values = table[history[-memory:]].sum(axis=0)
        assert values[reply] == values.max()
        history.append(action)


def test_ties_are_broken_evenly_and_despite_rounding():
    openings = [play(ecommerce("random", seed), 0) for seed in range(600)]
    assert np.bincount(openings) / 600 == pytest.approx([0.25] * 4, abs=0.06)
    assert best_response(np.array([0.1 + 0.2, 0.3, 0.2999])).tolist() == [0.5, 0.5, 0]


def test_noise_is_the_chance_of_a_uniform_reply():
    model = ecommerce("random", max_steps=3000, **{"teammates.noise": 0.4})
    replies = [play(model, A_BOARD) for _ in range(3000)]
    assert np.bincount(replies) / 3000 == pytest.approx([0.7, 0.1, 0.1, 0.1], abs=0.03)


def test_measures_match_a_count_from_the_frames():
    model = adhoclab.model("random-game", 3, {"learner.policy": "ol", "teammates.noise": 0.3})
    frames, setup = list(model.frames()), model.setup
    tables, history = np.array(setup.payoffs), []
    payoffs, misses, expected, experts = [], 0, 0, np.zeros(5)
    for step, frame in enumerate(frames[1:], 1):
        (action, reply), mind = frame.actions, frames[step - 1].minds[0]
        payoffs.append(tables[setup.task, action, reply])
        misses += mind["prediction"] != reply
        expected += 1 - mind["forecast"][reply]
        experts += tables[:, history[-2:]].sum(axis=1).argmax(axis=1) != reply if history else 0.5
        history.append(action)
        assert frame.metrics == pytest.approx(
            {
                "reward": sum(payoffs),
                "discounted_payoff": np.dot(payoffs, 0.95 ** np.arange(step)),
                "loss": misses,
                "regret": expected - experts.min(),
                "regret_bound": sqrt(step * log(5)),
                "task_belief": frame.minds[0]["tasks"][setup.task],
                "task_error": 1 - frame.minds[0]["tasks"][setup.task],
            }
        )
        assert frame.metrics["regret"] <= frame.metrics["regret_bound"]
    assert misses > 5
    assert len(model.datacollector.get_model_vars_dataframe()) == 101


@pytest.mark.parametrize("policy", ["ol", "ol-printed", "pomdp", "bayes-optimal"])
def test_the_task_reaches_a_learner_only_through_replies(policy):
    def decisions(task):
        model = ecommerce(policy, task=task)
        for reply in [0, 3, 1, 1, 2, 0] * 3:
            model.choose(1, reply)
            model.step()
            yield model.actions[0], model.frame().minds[0]["tasks"].tolist()

    assert list(decisions(1)) == list(decisions(2))


@pytest.mark.parametrize(("policy", "told"), [("pomdp", None), ("q-learning", 6)])
def test_only_q_learning_is_told_the_payoff(policy, told):
    model, seen = ecommerce(policy), []
    model.players[0].policy.observe = seen.append
    play(model, A_BOARD, A_LCD)
    assert seen[0].reward == told


class Paid(adhoclab.Policy):
    sees_payoff = True

    def start(self, view):
        self.total = 0

    def act(self, view):
        return 0

    def observe(self, transition):
        self.total += transition.reward

    def mind(self):
        return {"total": self.total}


@pytest.mark.parametrize("noise", [0, 0.1, 1])
def test_a_teammate_that_sees_payoffs_gets_them_through_noise(noise):
    model = ecommerce("random", max_steps=9, **{"teammates.noise": noise, "teammates.policy": Paid})
    model.run_model()
    assert model.frame().minds[1]["total"] == model.reward != 0


@pytest.mark.parametrize("policy", Matrix.catalogue("learner").entries)
def test_a_copy_or_pickle_continues_the_same(policy, timeless):
    model = ecommerce(policy, max_steps=30, **{"teammates.noise": 0.2, "learner.iterations": 5})
    for _ in range(5):
        model.step()
    models = [model, copy.deepcopy(model), pickle.loads(pickle.dumps(model))]
    for each in models:
        each.run_model()
    assert model.result()["steps"] == 30
    assert timeless(models[0]) == timeless(models[1]) == timeless(models[2])


def test_each_seat_has_its_own_number_of_choices():
    model = adhoclab.model("random-game", 0, {"players": 5})
    assert play(model, 1, 4) == 4
    with pytest.raises(ValueError, match="0 to 1"):
        model.choose(0, 2)
