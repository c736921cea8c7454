from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import adhoclab
from adhoclab.agents.matrix.beliefs import explore
from adhoclab.agents.matrix.plans import make_plan
from adhoclab.sim.matrix.game import Game


def expected_payoff(policy, memory, tasks):
    """Exact, from real episodes: the teammate's opening is the only draw that matters."""
    payoffs = []
    for task, opening in product(tasks, range(4)):
        settings = {"learner.policy": policy, "memory": memory, "task": task}
        model = adhoclab.model("ecommerce", 0, settings)
        model.choose(1, opening)
        model.run_model()
        payoffs.append(model.reward)
    return np.mean(payoffs)


def best_value(game, prior, reward, discount, steps):
    """Expectimax over whole histories, in exact fractions, straight from the definitions."""
    tables = [tuple(map(tuple, table)) for table in game.payoffs.astype(int).tolist()]
    noise = Fraction(game.noise)
    actions, replies = range(len(tables[0])), range(len(tables[0][0]))

    @cache
    def chances(table, window):
        values = [sum(table[action][reply] for action in window) for reply in replies]
        intended = [Fraction(value == max(values), values.count(max(values))) for value in values]
        return [(1 - noise) * chance + noise / len(replies) for chance in intended]

    @cache
    def earned(table, window, action, prediction):
        chance = chances(table, window)
        payoff, hit = sum(chance[r] * table[action][r] for r in replies), chance[prediction]
        both = hit * payoff - (1 - hit) * max(abs(cell) for row in table for cell in row)
        return {"payoff": payoff, "loss": hit - 1, "both": both}[reward]

    @cache
    def value(weights, window, left):
        if not left or not any(weights):
            return 0
        tasks = list(zip(weights, tables, strict=True))
        afters = [tuple(w * chances(table, window)[r] for w, table in tasks) for r in replies]
        return max(
            max(sum(w * earned(table, window, a, r) for w, table in tasks) for r in replies)
            + discount * sum(value(b, (*window, a)[-game.memory :], left - 1) for b in afters)
            for a in actions
        )

    return float(value(tuple(map(Fraction, prior)), (), steps))


@pytest.mark.parametrize("memory", [1, 2, 3])
def test_exact_expected_payoffs_on_ecommerce(memory):
    assert expected_payoff("mdp", memory, [2]) == 587.25
    assert expected_payoff("mdp", memory, [1]) == 585.75
    assert expected_payoff("pomdp", memory, [2]) == 587.25
    assert expected_payoff("pomdp", memory, [1]) == 388.25
    assert expected_payoff("bayes-optimal", memory, [1, 2]) == [487.75, 547.75, 535.25][memory - 1]


@given(
    arrays(
        int,
        st.tuples(st.integers(1, 3), st.integers(2, 3), st.integers(2, 3)),
        elements=st.integers(-3, 3),
        fill=st.nothing(),
    ),
    st.integers(1, 3),
    st.sampled_from([0, 0.25]),
    st.sampled_from(["payoff", "loss", "both"]),
)
def test_a_plan_is_worth_what_expectimax_finds(payoffs, memory, noise, reward):
    game = Game(payoffs.astype(float), memory, noise)
    prior = [(1.0,), (0.75, 0.25), (0.5, 0.375, 0.125)][len(payoffs) - 1]
    plan = make_plan(game, prior, reward, 0.5, 4)
    exact = best_value(game, prior, reward, Fraction(1, 2), 4)
    assert plan.value == pytest.approx(exact, abs=1e-3)


def test_an_endless_plan_is_worth_the_discounted_sum():
    plan = adhoclab.model("ecommerce", 0, {"learner.prior": [0, 1]}).players[0].policy.policy.plan
    opening = 0.25 * -6.75 - 0.75 * 24
    assert plan.value == pytest.approx(opening + 6 * 0.95 / 0.05, abs=0.02)


@pytest.mark.parametrize(("prior", "opening"), [([0.9, 0.1], {0, 1}), ([0.1, 0.9], {2, 3})])
def test_pomdp_buys_the_part_that_its_prior_suggests(prior, opening):
    model = adhoclab.model("ecommerce", 0, {"learner.prior": prior})
    model.step()
    assert model.actions[0] in opening


def test_a_patient_pomdp_probes_for_the_task():
    assert adhoclab.run("ecommerce", 0, {"task": 1})["task_belief"] == 0.5
    assert adhoclab.run("ecommerce", 0, {"task": 1, "learner.discount": 0.995})["task_belief"] == 1


def test_planning_for_loss_alone_predicts_well_and_earns_little():
    result = adhoclab.run("ecommerce", 0, {"learner.reward": "loss"})
    assert result["loss"] <= 2
    assert result["reward"] < 0


def probed(reply, **overrides):
    """The belief after a window that task 1 answers with reply 3, and task 2 with reply 1."""
    model = adhoclab.model("ecommerce", 0, overrides)
    for action, scripted in [(1, 0), (3, 3), (3, reply)]:
        model.choose(0, action)
        model.choose(1, scripted)
        model.step()
    belief = model.frame().minds[0]["tasks"].tolist()
    model.run_model()
    return belief


def test_the_belief_follows_bayes_rule_under_noise():
    assert probed(3, **{"teammates.noise": 0.2}) == pytest.approx([0.85 / 0.9, 0.05 / 0.9])


def test_the_belief_survives_what_it_thought_impossible():
    assert probed(0) == [0.5, 0.5]
    assert probed(3, **{"learner.prior": [0, 1]}) == [1, 0]


def test_with_a_little_noise_loss_and_payoff_are_near_the_published_ones():
    results = [adhoclab.run("ecommerce", seed, {"teammates.noise": 0.01}) for seed in range(200)]
    assert np.mean([each["loss"] for each in results]) == pytest.approx(1.49, abs=0.2)
    assert np.mean([each["reward"] for each in results]) == pytest.approx(574.6, abs=6)


def test_stand_in_beliefs_keep_the_mean_belief():
    chances = np.random.default_rng(0).dirichlet(np.ones(3), (5, 4)).swapaxes(1, 2)
    graph = explore(chances, np.full(4, 0.25), limit=12)
    assert (len(graph.beliefs), graph.exact) == (12, False)
    means = np.zeros((12, 5, 4))
    steps = graph.probability[:, None] * graph.beliefs[graph.target]
    np.add.at(means, (graph.source, graph.window), steps)
    assert np.allclose(means, graph.beliefs[:, None])


def test_episodes_of_one_game_share_one_plan():
    first, second = (adhoclab.model("ecommerce", seed) for seed in (0, 1))
    assert first.players[0].policy.policy.plan is second.players[0].policy.policy.plan
    assert first.result()["planning_seconds"] == second.result()["planning_seconds"] > 0


@pytest.mark.parametrize("axis", [{"players": 50}, {"tasks": 20}, {"actions": 10}])
def test_the_papers_largest_games_are_planned_exactly_and_beat_chance(axis):
    def payoff(policy):
        settings = {**axis, "learner.policy": policy}
        return np.mean([adhoclab.run("random-game", seed, settings)["reward"] for seed in range(8)])

    assert adhoclab.model("random-game", 0, axis).frame().minds[0]["exact_plan"]
    assert payoff("mdp") > payoff("pomdp") > payoff("random")


@pytest.mark.parametrize("task", [1, 2])
def test_pomdp_has_a_regret_of_exactly_zero_in_ecommerce(task):
    for opening in range(4):
        model = adhoclab.model("ecommerce", 0, {"task": task})
        model.choose(1, opening)
        model.run_model()
        assert model.result()["regret"] == 0


@pytest.mark.parametrize("steps", [10, 100])
def test_theorem_2_needs_learning_and_a_prior_that_allows_the_true_task(steps):
    """The teammate's reply is its task's number, but for a uniform opening."""
    tables = {"left": [[1, 0], [1, 0]], "right": [[0, 1], [0, 1]]}
    tasks = [{"name": name, "payoffs": payoffs} for name, payoffs in tables.items()]
    game = {"actions": ["a", "b"], "tasks": tasks}

    def regret(learner, noise=0):
        scenario = {"world": "matrix", "game": game, "task": 2, "max_steps": steps}
        model = adhoclab.model(scenario | {"learner": learner}, 0, {"teammates.noise": noise})
        for _ in range(steps):
            model.choose(1, 1)
            model.step()
        return model.result()["regret"]

    assert regret({"prior": [0.5, 0.5]}) == 0.5
    assert regret({"prior": [0.9, 0.1]}) == 1
    # With 20% noise a reply has odds of 9 to 1, so three of them outweigh a prior of 99 to 1.
    assert regret({"prior": [0.99, 0.01]}, noise=0.2) == 3
    assert regret({"prior": [0.9, 0.1], "estimator": "prior"}) == steps - 1
    assert regret({"prior": [1, 0]}, noise=0.2) == steps - 1


def test_without_noise_each_wrong_prediction_rules_out_a_task():
    regrets = [adhoclab.run("random-game", seed, {"tasks": 3})["regret"] for seed in range(30)]
    assert 0 < max(regrets) <= 3 - 1
