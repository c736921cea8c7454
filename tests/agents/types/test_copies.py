"""Types in plain Python: inferred and imagined as they are, whatever they remember or draw."""

import copy
import pickle
import sys
import types

import numpy as np
import pytest

import adhoclab
from adhoclab.sim.foraging.rules import EAST, LOAD, WEST


class Cycler(adhoclab.Policy):
    """Keeps its memory in `act`."""

    turn = 0

    def act(self, view):
        self.turn += 1
        return self.turn % self.briefing.actions


class Echo(adhoclab.Policy):
    """Keeps its memory in `observe`."""

    heard = 0

    def observe(self, transition):
        self.heard = int(transition.actions[0])

    def act(self, view):
        return self.heard


class Loyal(adhoclab.Policy):
    """Draws a favourite that nobody is told."""

    def start(self, view):
        self.favourite = int(self.rng.integers(self.briefing.actions))

    def act(self, view):
        return self.favourite


class Biased(adhoclab.Policy):
    def probabilities(self, view):
        return [0.7, 0.1, 0.1, 0.1]


class Faulty(adhoclab.Policy):
    def act(self, view):
        return 1 // (view.cells[self.seat] == self.home).item()

    def start(self, view):
        self.home = view.cells[self.seat]


class Plain(adhoclab.Teammate):
    pass


class Fickle(adhoclab.Walker):
    """Changes its mind while its target is still there."""

    def choose(self, view):
        return int(view.positions[0, 0] % 2)


class Enclosed(adhoclab.Policy):
    """Reads its memory through a closure, and writes it through a view of an array."""

    def start(self, view):
        self.counts = np.zeros(4, int)
        self.last, self.read = self.counts[2:], lambda: self.counts[2] % 4

    def observe(self, transition):
        self.last += 1

    def act(self, view):
        return self.read()


class Generating(Cycler):
    def start(self, view):
        self.turns = (turn for turn in range(9))


class Paid(adhoclab.Policy):
    """Is told no task, but its payoffs depend on it."""

    sees_payoff = True
    reply = 2

    def observe(self, transition):
        self.reply = 2 + (transition.reward == 4)

    def act(self, view):
        return self.reply


class Dreamer(adhoclab.Simulating):
    act = Cycler.act


CLASSES = Cycler, Echo, Loyal, Biased, Faulty, Plain, Fickle, Enclosed, Generating, Paid, Dreamer
FOUR = [f"own:{kind.__name__}" for kind in CLASSES[:4]]


@pytest.fixture(autouse=True)
def own(monkeypatch):
    module = types.ModuleType("own")
    for kind in CLASSES:
        monkeypatch.setattr(kind, "__module__", "own")
        setattr(module, kind.__name__, kind)
    monkeypatch.setitem(sys.modules, "own", module)


def game(truth, seed=0, **learner):
    learner = {"policy": "random", "estimator": "bayes", "types": FOUR, **learner}
    return adhoclab.model("ecommerce", seed, {"teammates.policy": truth, "learner": learner})


def next_action(model):
    estimator = model.learners[0].policy.estimator
    guess = estimator.make_guesses(
        estimator.models.kinds[model.setup.seats[1].policy], np.ones((1, 0)), task=0
    )
    return estimator.probabilities(model.views[0], 1, guess)[0]


@pytest.mark.parametrize("truth", FOUR)
def test_each_is_told_from_the_others(truth):
    model = game(truth, 1)
    model.run_for(40)
    assert model.metrics["type_error"] < 0.06


@pytest.mark.parametrize("truth", FOUR[:3])
@pytest.mark.parametrize("seed", range(3))
def test_its_copies_come_to_remember_what_it_does(truth, seed):
    model = game(truth, seed)
    model.run_for(7)
    foretold = next_action(model)
    model.step()
    assert foretold[model.actions[1]] > 0.95


def test_a_closure_and_a_view_go_with_their_copy():
    model = game("own:Enclosed", types=["own:Enclosed"])
    for step in range(6):
        assert next_action(model).argmax() == step % 4
        model.step()


def test_what_cannot_be_copied_is_named():
    with pytest.raises(adhoclab.BadInputError, match="Generating cannot be imagined, as its turns"):
        game("own:Generating", types=["own:Generating"]).step()


@pytest.mark.parametrize("task", [1, 2])
def test_one_that_sees_its_payoffs_gives_the_task_away(task):
    learner = {"policy": "random", "estimator": "bayes"}
    settings = {"teammates.policy": "own:Paid", "learner": learner, "task": task}
    assert adhoclab.run("ecommerce", 0, settings)["task_error"] < 0.01


def test_a_copy_is_never_told_that_an_action_went_unseen(drawn, play):
    cast = {"A": {"type": "own:Echo"}, "B": {"role": "learner", "facing": "east"}}
    learner = {"types": ["own:Echo"], "estimator": "plastic", "policy": "random", "angle": 0.25}
    model = drawn("A..B...a", overrides={"learner": learner}, **cast)
    assert play(model, "-E", "-W", "-W", "-W").minds[1]["types"][0] == [1]


@pytest.mark.parametrize("key", ["teammates.types", "adversary.policy"])
def test_only_a_learner_can_simulate(key):
    name = ["own:Dreamer"] if key.endswith("types") else "own:Dreamer"
    with pytest.raises(adhoclab.BadInputError, match="only a learner"):
        adhoclab.model("foraging", 0, {key: name})


def test_given_probabilities_are_taken_as_they_are_and_played_by():
    model = game("own:Biased", types=["own:Biased"])
    assert next_action(model) == pytest.approx([0.7, 0.1, 0.1, 0.1])
    assert [frame.actions[1:] for frame in model.frames()].count((0,)) == pytest.approx(70, abs=12)


@pytest.mark.parametrize("given", [[1, 1, 0, 0], [1], [2, -1, 0, 0], [np.nan] * 4])
def test_probabilities_that_are_none_are_refused(monkeypatch, given):
    monkeypatch.setattr(Biased, "probabilities", lambda *_: given)
    with pytest.raises(ValueError, match=r"Biased.probabilities\(\) should give 4 numbers"):
        game("own:Biased").step()


def test_a_planner_leads_a_teammate_that_it_has_worked_out():
    # Echo repeats the learner's last action, so alternating between two parts pays best.
    earned = []
    for seed in range(5):
        model = game("own:Echo", seed, policy="uct-h", iterations=200, depth=2)
        model.run_for(10)
        before = model.reward
        model.run_for(10)
        earned.append(model.reward - before)
    assert np.mean(earned) >= 10 * 4


@pytest.mark.parametrize("twin", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_of_the_model_continues_the_same(twin):
    model = game("own:Loyal", policy="uct", iterations=10)
    model.run_for(3)
    other = twin(model)
    for each in (other, model):
        each.run_for(5)
    assert (other.metrics, other.actions.tolist()) == (model.metrics, model.actions.tolist())


def test_an_error_in_an_imagined_teammate_comes_out_of_compiled_code():
    learner = {"types": ["own:Faulty"], "iterations": 5}
    with pytest.raises(ZeroDivisionError):
        adhoclab.model("pursuit", 0, {"learner": learner}).step()


@pytest.mark.parametrize("key", ["teammates.lineup", "teammates.types"])
def test_the_oracle_is_right_about_a_class_of_ones_own(key):
    settings = {key: ["own:Plain", "l2"], "learner.estimator": "oracle", "max_steps": 2}
    settings |= {"adversary.policy": "random", "learner.iterations": 5}
    assert adhoclab.run("foraging", 0, settings)["type_error"] == 0


def corridor(drawn, teammate, **learner):
    learner = {"estimator": "prior", "types": [teammate], **learner}
    cast = {"A": {"role": "learner"}, "B": {"type": teammate, "level": 1}}
    return drawn(
        "a.....B.....b\n#####...#####\n#####A..#####",
        {"a": 0.1, "b": 0.1},
        {"learner": learner},
        **cast,
    )


def test_a_walker_seen_to_change_its_mind_is_imagined_so(drawn, play):
    model = corridor(drawn, "own:Fickle", estimator="bayes")
    play(model, "E-", "E-", "W-")  # the learner's x is now even, so it heads west
    planner = model.players[0].policy.policy
    future = planner.imagination.of(model.views[0], planner.estimator.sample(1))
    future.future.samples[0, 1]["kind"] = planner.models.kinds["own:Fickle"]
    future = planner.imagination.of(model.views[0], future.future.samples).begin()
    path = [future.view.positions[1, 0]]
    for action in (LOAD, EAST, LOAD, WEST, LOAD):
        future.step(action)
        path.append(future.view.positions[1, 0])
    assert np.diff(path).tolist() == [-1, -1, 1, 1, -1]


def test_oeata_refuses_by_name_a_type_that_chooses_no_task(drawn):
    with pytest.raises(adhoclab.BadInputError, match=r"oeata-a .* own:Cycler has no choose"):
        corridor(drawn, "own:Cycler", estimator="oeata-a")


def test_a_walker_is_refused_outside_foraging():
    with pytest.raises(adhoclab.BadInputError, match="pursuit learner: it is for foraging"):
        adhoclab.model("pursuit", 0, {"learner.policy": "own:Fickle"})
