"""Learners and adversaries in a user's world, played by its Mesa model."""

import copy
import pickle
from itertools import product

import numpy as np
import pytest

import adhoclab
from adhoclab.scenarios import names
from tests.small_worlds import LEFT, RIGHT, WAIT, Cliff, Left, Mostly, Rope, Tiger

SMALL = {"iterations": 12, "depth": 3}
CHANGES = {"switching": 0.2, "turnover": 0.2, "absence": 2, "betrayal": 0.1, "noise": 0.2}
CLIFF = {
    "world": Cliff,
    "max_steps": 5,
    "learner": {**SMALL, "particles": 30, "training_episodes": 3},
    "adversary": SMALL,
}
WATCHING = {"policy": "random", "estimator": "bayes"}
ROPE = {"world": Rope, "max_steps": 12, "learner": WATCHING, "adversary": SMALL}


def played(scenario, seed=0, settings=None):
    model = adhoclab.model(scenario, seed, settings)
    return model, list(model.frames())


@pytest.mark.parametrize("policy", ["uct-h", "mimic"])
@pytest.mark.parametrize("seed", range(3))
def test_an_adversary_withholds_its_help_and_bayes_finds_it(policy, seed):
    settings = {"teammates": {"count": 2, "types": ["mostly"]}}
    settings["adversary"] = {"count": 1, "policy": policy, "depth": 1, "iterations": 200}
    model, frames = played(ROPE, seed, settings)
    (seat,) = model.setup.seats_of("adversary")
    assert LEFT not in [frame.actions[seat] for frame in frames[1:]]
    assert frames[0].metrics["adversary_error"] == pytest.approx(2 / 3)
    assert max(model.metrics["adversary_error"], model.metrics["false_alarm"]) < 0.05


def test_a_mimic_keeps_to_its_type_where_that_costs_the_team_nothing():
    settings = {"world": "tests.small_worlds:Room", "teammates.types": [Left]}
    settings["adversary"] = {"count": 1, "policy": "mimic"}
    model, frames = played(ROPE, 0, settings)
    assert {frame.actions[1:] for frame in frames[1:]} == {(LEFT, LEFT)}
    assert model.metrics["adversary_error"] == pytest.approx(0.5)


def test_a_betrayal_is_noticed():
    settings = {"teammates": {"types": [Left], "betrayal": 0.15}, "adversary.depth": 1}
    model, frames = played(ROPE, 1, {**settings, "max_steps": 20})
    roles = [model.setup.at(frame).seats[1].role for frame in frames]
    step = roles.index("adversary")
    suspicion = [frame.minds[0]["adversary"][1] for frame in frames]
    assert 0 < step < 16
    assert max(suspicion[: step + 1]) < 0.2
    assert min(suspicion[step + 3 :]) > 0.9


def test_a_certain_betrayal_leaves_the_belief_a_distribution():
    model, _ = played(ROPE, 0, {"teammates.betrayal": 1, "max_steps": 2})
    assert model.frame().minds[0]["types"].sum(axis=1) == pytest.approx(1)
    assert model.metrics["adversary_error"] < 1e-6


def test_a_switch_is_followed():
    team = {"types": [Left, "seldom"], "switching": 0.05}
    model, frames = played(ROPE, 0, {"teammates": team, "max_steps": 120})
    kinds = [model.setup.at(frame).seats[1].policy for frame in frames]
    assert len(set(kinds)) == 2
    assert np.median([frame.metrics["type_error"] for frame in frames]) < 0.15


def test_an_empty_seat_plays_the_worlds_action_for_it_and_planners_know():
    settings = {"teammates.types": [Left], "learner": {"policy": Probing, "estimator": "bayes"}}
    model = adhoclab.model(ROPE, 0, settings)
    model.step()
    model.players[1].remove()
    model.step()
    model.step()
    assert (model.reward, model.actions.tolist()) == (1, [WAIT, -1])
    rewards = model.learners[0].policy.policy.rewards
    assert (np.mean(rewards[0]) > 0.8, max(rewards[2])) == (True, 0)


class Probing(adhoclab.Simulating):
    """Waits, and notes what waiting earns in some simulations."""

    def start(self, view):
        self.rewards = []

    def act(self, view):
        self.rewards.append([self.simulator(view).step(WAIT) for _ in range(20)])
        return WAIT


def test_several_learners_each_pull_and_each_infer():
    learners = {"count": 2, "policy": "uct", "depth": 1, "iterations": 200}
    model, frames = played(ROPE, 0, {"learner": learners, "teammates.types": [Left, "seldom"]})
    assert {frame.actions[:2] for frame in frames[1:]} == {(LEFT, LEFT)}
    true = model.setup.believed_types.index(model.setup.seats[2].policy)
    assert min(mind["types"][2, true] for mind in frames[-1].minds[:2]) > 0.99


@pytest.mark.parametrize("estimator", ["bayes", "prior", "plastic", "pomcp"])
def test_a_fellow_learner_is_never_suspected(estimator):
    settings = {"learner": {"count": 2, "estimator": estimator}, "adversary.count": 1}
    for frame in played(ROPE, 0, {**settings, "max_steps": 2})[1]:
        assert frame.minds[0]["adversary"][:2].tolist() == [0, 0]
        assert frame.minds[0]["adversary"].sum() == pytest.approx(1)


@pytest.mark.parametrize(("estimator", "steps"), [("oracle", {1}), ("bayes", {2, 3, 4, 5, 6, 7})])
def test_it_listens_until_it_is_sure_enough_unless_it_is_told(estimator, steps):
    learner = {"estimator": estimator, "iterations": 200, "depth": 3, "exploration": 5}
    for seed in range(3):
        result = adhoclab.run({"world": Tiger, "accuracy": 1.0, "learner": learner}, seed)
        assert result["steps"] in steps
        assert result["reward"] == 11 - result["steps"]


@pytest.mark.parametrize("policy", ["planner", "uct", "uct-h"])
@pytest.mark.parametrize("learners", [1, 2])
def test_an_oracle_with_no_teammate_is_told_the_hidden_state(policy, learners):
    learner = {"policy": policy, "estimator": "oracle", "count": learners, "iterations": 60}
    scenario = {"world": Tiger, "teammates": {"count": 0}, "learner": {**learner, "depth": 1}}
    assert [adhoclab.run(scenario, seed)["reward"] for seed in range(4)] == [10] * 4


@pytest.mark.parametrize(
    ("policy", "estimator"),
    [
        *product(names.SEARCHES, names.WORLD_ESTIMATORS),
        *((name, None) for name in names.LEARNERS if name not in names.SEARCHES),
    ],
)
def test_every_estimator_and_planner_keeps_to_legal_actions_in_a_team_that_changes(
    policy, estimator
):
    """Cliff's rules raise at an illegal action."""
    settings = {"learner": {"policy": policy, "estimator": estimator}, "teammates": CHANGES}
    settings["adversary"] = {"count": 1, "policy": "mimic" if policy == "uct" else "uct-h"}
    model, frames = played(CLIFF, len(policy), settings)
    assert model.elapsed == 5
    for frame in frames if estimator else ():
        assert frame.minds[0]["types"].sum(axis=1) == pytest.approx(1)
        assert frame.minds[0]["tasks"].sum() == pytest.approx(1)
        assert all(0 <= frame.metrics[it] <= 1 for it in ("type_error", "adversary_error"))


class Looking(adhoclab.Simulating):
    """Tries each legal action once, on one guess at the others."""

    def act(self, view):
        future = self.simulator(view)
        self.futures = {action: future.copy() for action in future.legal_actions()}
        rewards = {action: it.step(action) for action, it in self.futures.items()}
        return max(self.briefing.legal, key=rewards.get)


def test_a_simulating_learner_sees_views_and_legal_actions_in_its_futures():
    model = adhoclab.model(CLIFF, 0, {"learner.policy": Looking})
    model.step()
    futures = model.learners[0].policy.policy.futures
    assert {action: it.view.places[0] for action, it in futures.items()} == {RIGHT: 1, WAIT: 0}
    assert futures[WAIT].view._fields == ("places",)
    with pytest.raises(ValueError, match=r"legal actions are now \[1, 2\]"):
        futures[WAIT].step(LEFT)
    model.run_model()
    assert model.result()["simulated_steps"] >= 2 * model.elapsed


@pytest.mark.parametrize("policy", ["uct", "oracle", Looking])
def test_a_copy_or_pickle_taken_mid_episode_continues_the_same(policy):
    settings = {"learner": {"policy": policy, "count": 2}, "teammates": CHANGES}
    model = adhoclab.model(CLIFF, 4, {**settings, "adversary": {"count": 1, "policy": "mimic"}})
    model.step()
    model.step()
    twins = copy.deepcopy(model), pickle.loads(pickle.dumps(model))
    rests = {str(list(twin.frames())) for twin in twins}
    assert model.elapsed == 2
    assert rests == {str(list(model.frames()))}


class Spy(adhoclab.Policy):
    """A type that writes down all that it is handed, whenever the learner simulates it."""

    informed = True
    notes = None

    def __init__(self, briefing, truth):
        super().__init__(briefing)
        handed = self.world.model_dump(), briefing.options, truth.setup, truth._history
        Spy.notes.append(repr((*handed, vars(self.world).get("parameters"), self.parameters)))

    def act(self, view):
        return WAIT


@pytest.mark.parametrize(
    "secret",
    [
        {"task": 2},
        {"teammates.lineup": ["strider", "roamer"]},
        {"adversary.policy": "uct-h", "adversary.types": ["roamer"]},
        {"adversary.options.plan": "sabotage"},
    ],
)
def test_no_secret_reaches_a_learner_or_the_types_that_it_simulates(monkeypatch, secret):
    def handed(settings):
        monkeypatch.setattr(Spy, "notes", [])
        usual = {"task": 1, "teammates.lineup": ["roamer", "roamer"], "learner.types": [Spy]}
        usual["adversary"] = {"count": 1, "policy": "random", "types": ["roamer"]}
        model = adhoclab.model(CLIFF, 0, usual | settings)
        for _ in range(2):
            for seat in range(1, 4):
                model.choose(seat, WAIT)
            model.step()
        learner = model.learners[0].policy
        own = learner.world.model_dump(), learner.briefing.options, str(learner.mind())
        return Spy.notes, own

    notes, own = handed({})
    assert notes
    assert handed(secret) == (notes, own)


def test_neither_the_hidden_state_nor_parameters_reach_a_learner(monkeypatch):
    def thoughts(gap, pace):
        newcomer = Cliff.newcomer
        with monkeypatch.context() as patch:
            patch.setattr(
                Cliff, "newcomer", lambda *it: type(m := newcomer(*it))(m.role, m.policy, (pace,))
            )
            model = adhoclab.model(CLIFF, 0)
        with model.editing():
            model.state = model.state._replace(gap=gap)
        for seat in (1, 2):
            model.choose(seat, RIGHT)
        model.step()
        return model.actions[0], str(model.frame().minds[0]), model.learners[0].policy.world

    assert thoughts(3, 0.25) == thoughts(4, 0.75)


def test_a_type_reads_the_settings_and_its_own_parameters_and_no_others():
    model = adhoclab.model(CLIFF, 0, {"teammates.lineup": [Mostly, "strider"], "task": 2})
    for seat in (1, 2):
        policy = model.players[seat].policy
        assert tuple(policy.parameters) == model.setup.seats[seat].parameters
        assert (policy.world.max_steps, policy.world.task) == (5, "random")
        assert policy.world.parameters == Cliff.parameters
        assert policy.world.teammates.lineup is None
