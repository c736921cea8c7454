"""The compiled form of a world plays by the same rules as the plain one, and says what is wrong."""

import copy
import pickle
import sys
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np
import pytest

import adhoclab

ROOT = Path(__file__).parents[2]
PLAIN, COMPILED = (ROOT / f"examples/{name}.toml" for name in ("world", "compiled_world"))


class Vault(NamedTuple):
    code: int  # only teammates see it
    tried: tuple
    effort: float
    is_open: bool


class Hinter(adhoclab.CompiledPolicy):
    """Plays the code, on every `period`-th step."""

    period = 1

    def act(self, view):
        self.memory[0] += 1
        return view.code if self.is_due() else 3

    def is_due(self):
        return self.memory[0] % self.period == 0


class Mumbler(adhoclab.CompiledPolicy):
    def probabilities(self, view):
        noise = (1 - self.parameters.care) / 3
        return [noise + self.parameters.care * (view.code == code) for code in range(3)] + [0.0]


class Safe(adhoclab.CompiledWorld):
    """The learner waits, or tries a code that it has not tried. The right one opens the safe."""

    actions = {"learner": ("a", "b", "c", "wait", "rest"), "teammate": ("a", "b", "c", "quiet")}
    teammate_types = {"hinter": Hinter, "mumbler": Mumbler}
    parameters = {"care": (0.5, 1.0)}

    prize = 2.0

    costs: list[float] = [1.0, 1.0, 1.0]

    @cached_property
    def prices(self):
        return np.array([*self.costs, 0.01, 0.02])

    def start(self, rng):
        return Vault(rng.integers(3), (False, False, False), 0.0, False)

    def observe(self, state, seat):
        code = -1 if seat < self.learner.count else state.code
        return state._replace(code=code, effort=0.0)

    def legal_actions(self, state, seat):
        count = 5 if seat == 0 else 4
        return [it for it in range(count) if seat > 0 or it > 2 or not state.tried[it]]

    def step(self, state, actions, task, rng):
        own, was = actions[0], state.tried
        if own < 3 and was[own]:
            raise ValueError("an illegal action was simulated")
        tried = (was[0] or own == 0, was[1] or own == 1, was[2] or own == 2)
        effort, opens = state.effort + self.parameters[1].care, own == state.code
        return Vault(state.code, tried, effort, opens), self.reward(action=own) + self.prize * opens

    def reward(self, action):
        """It has the name of a field of ours, which it must not hide."""
        return -self.prices[action]

    def is_finished(self, state):
        return state.is_open


class Stepper(adhoclab.Simulating):
    def act(self, view):
        raise NotImplementedError


@pytest.fixture(autouse=True)
def own(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    monkeypatch.setitem(sys.modules, "own", module := ModuleType("own"))
    vars(module).update(Safe=Safe, Hinter=Hinter)
    return module


def simulator_of(model):
    planner = Stepper(model.learners[0].policy.briefing)
    return planner.simulator(model.views[0])


@pytest.mark.parametrize("kind", ["direct", "shy", "tipsy"])
def test_both_forms_of_the_example_play_the_same_episodes(kind):
    settings = {"teammates.types": [kind], "learner.policy": "random", "max_steps": 40}
    for seed in range(3):
        one, other = (list(adhoclab.model(it, seed, settings).frames()) for it in (PLAIN, COMPILED))
        assert [it.actions for it in one] == [it.actions for it in other]
        assert [it.metrics for it in one] == [pytest.approx(it.metrics) for it in other]


@pytest.mark.parametrize("kind", ["direct", "shy"])
def test_its_compiled_code_foretells_the_plain_worlds_episode(kind):
    settings = {"teammates.lineup": [kind], "learner.estimator": "oracle"}
    real = adhoclab.model(PLAIN, 4, settings)
    future = simulator_of(adhoclab.model(COMPILED, 4, settings))
    assert future.team is None  # so nothing is called in Python
    while not future.finished:
        action, before = future.guided_action(), real.reward
        real.choose(0, action)
        real.step()
        assert future.step(action) == real.reward - before
        assert future.view.positions.tolist() == list(map(list, real.state.positions))
    assert real.finished


def test_a_compiled_type_draws_with_the_probabilities_that_it_gives():
    model = adhoclab.model(
        COMPILED, 0, {"teammates.lineup": ["tipsy"], "learner.estimator": "oracle"}
    )
    start, view, moves = simulator_of(model), model.views[1], []
    for _ in range(3000):
        future = start.copy()
        future.step(4)
        moves.append(future.future.actions[1])
    said = model.players[1].policy.probabilities(view)
    assert np.bincount(moves, minlength=5) / 3000 == pytest.approx(said, abs=0.04)


def test_it_listens_before_it_tries_a_code_and_a_copy_does_the_same():
    settings = {"world": "own:Safe", "teammates": {"lineup": ["hinter"]}, "max_steps": 6}
    for seed in range(4):
        model = adhoclab.model(settings, seed, {"learner.iterations": 2000})
        model.choose(0, 3)
        model.step()
        for twin in (copy.deepcopy(model), pickle.loads(pickle.dumps(model)), model):
            twin.run_model()
            assert twin.finished
            assert twin.reward > 0.9  # so no wrong code was tried


def test_options_and_memory_reach_the_simulation():
    slow = {"class": "own:Hinter", "options": {"period": 3}}
    settings = {"world": "own:Safe", "types": {"slow": slow}, "teammates": {"types": ["slow"]}}
    model = adhoclab.model(settings, 1)
    model.choose(0, 3)
    model.step()
    future, heard = simulator_of(model), []
    for _ in range(5):
        assert future.step(4) == -0.02
        heard.append(future.future.actions[1] != 3)
    assert heard == [False, True, False, False, True]


def test_its_boards_are_compiled_and_agree_with_the_mesa_model():
    settings = {"world": "own:Safe", "teammates": {"types": ["hinter"]}}
    boards = adhoclab.vector_env(settings, 600, roles=["learner", "teammate"])
    one = adhoclab.parallel_env(settings)
    assert boards.is_compiled
    seen, info = boards.reset(seed=5)
    expected, _ = one.reset(seed=5)
    wrong = (one.model.state.code + 1) % 3
    for actions in ((3, 1), (wrong, 2), (wrong, 0)):  # the last is illegal by then
        assert seen[0].tolist() == [it.tolist() for it in expected.values()]
        seen, rewards, ended, _, info = boards.step(np.tile(actions, (600, 1)))
        expected, earned, _, _, told = one.step(
            dict(zip(one.possible_agents, actions, strict=True))
        )
        assert rewards[0, 0] == pytest.approx(earned["learner_0"])
        assert ended[0] or (info["action_mask"][0, 0] == told["learner_0"]["action_mask"]).all()
    fields = boards.unpack(boards.reset()[0])
    assert (fields["code"][:, 0] == -1).all()
    assert np.bincount(fields["code"][:, 1].astype(int)) == pytest.approx([200] * 3, abs=45)
    care = fields["own_parameters"][:, :, 0]
    assert (care[:, 0] == 0.75).all()
    assert np.percentile(care[:, 1], [0, 50, 100]) == pytest.approx([0.5, 0.75, 1], abs=0.04)


def _out_of_bounds(self, state, actions, task, rng):
    return state, self.prices[actions[0] + 1]


def _fraction(self, state, actions, task, rng):
    return Vault(state.code + 0.5 * (actions[0] == 4), state.tried, 0.0, False), 0.0


def _dictionary(self, state, actions, task, rng):
    return state, self.parameters[1].care * len(self.teammate_types)


def _binomial(self, state, actions, task, rng):
    return state, 1.0 * rng.binomial(2, 0.5)


@pytest.mark.parametrize(
    ("step", "error", "message"),
    [
        (_out_of_bounds, IndexError, r"Faulty.step\(\): index is out of bounds"),
        (_fraction, ValueError, "code starts as int64.*start it as a float"),
        (_dictionary, adhoclab.BadInputError, r"Faulty has no teammate_types(?s:.*)line \d+: ret"),
        (_binomial, adhoclab.BadInputError, "rng has no binomial.* random, uniform"),
    ],
)
def test_a_mistake_is_named_in_the_users_terms(own, step, error, message):
    members = {"step": step, "__module__": __name__, "legal_actions": adhoclab.World.legal_actions}
    own.Faulty = type("Faulty", (Safe,), members)
    with pytest.raises(error, match=message):
        adhoclab.run({"world": "own:Faulty", "teammates": {"types": ["random"]}})
