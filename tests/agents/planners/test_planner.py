"""Worlds whose best return is known, each of which defeats one shortcut in planning."""

import sys
from types import ModuleType
from typing import NamedTuple

import numpy as np
import pytest

import adhoclab


class Still(adhoclab.Policy):
    def act(self, view):
        return 0


class Count(NamedTuple):
    value: int = 0


class Small(adhoclab.World):
    teammate_types = {"still": Still}

    def start(self, rng):
        return Count()


class Savings(Small):
    """Spending pays 1 now. Saving pays 3 two steps later, if the episode lasts."""

    actions = ("spend", "save")

    def step(self, state, actions, task, rng):
        return Count(state.value % 2 * 2 + actions[0]), 3 * (state.value // 2) + 1 - actions[0]


class Ladder(Small):
    """The reward lies beyond the depth that the test allows, and the guide climbs to it."""

    actions = ("rest", "down", "up")

    def step(self, state, actions, task, rng):
        rung = max(0, state.value + (0, -1, 1)[actions[0]])
        return Count(rung), float(rung == 12)

    def is_finished(self, state):
        return state.value == 12

    def guided_action(self, state, seat, task):
        return 2


class Toll(Small):
    """Every step costs a fortune, on a scale that the world states wrongly."""

    actions = ("rest", "walk")
    reward_scale = -0.01

    def step(self, state, actions, task, rng):
        return Count(state.value + actions[0]), -1e6

    def is_finished(self, state):
        return state.value == 3

    def guided_action(self, state, seat, task):
        return 0


class Levers(Small):
    """Only the reward tells which lever pays."""

    actions = tasks = ("left", "middle", "right")

    def step(self, state, actions, task, rng):
        return state, float(actions[0] == task)


class Doors(NamedTuple):
    prize: int
    hint: int = -1
    is_open: bool = False


class Hallway(NamedTuple):
    hint: int
    is_open: bool


class Peek(Small):
    """A look costs more than a wait, and the guide would open the right door without one."""

    actions = ("left", "right", "look", "wait")

    def start(self, rng):
        return Doors(int(rng.integers(2)))

    def observe(self, state, seat):
        return Hallway(state.hint, state.is_open)

    def step(self, state, actions, task, rng):
        if actions[0] < 2:
            return state._replace(is_open=True), 1.0 if actions[0] == self.prize(
                state, task
            ) else -1.0
        if actions[0] == 2:
            return state._replace(hint=self.prize(state, task)), -0.2
        return state, -0.02

    def prize(self, state, task):
        return state.prize

    def is_finished(self, state):
        return state.is_open

    def guided_action(self, state, seat, task):
        return self.prize(state, task)


class PeekAtTask(Peek):
    tasks = ("left", "right")

    def prize(self, state, task):
        return task


class Dicer(adhoclab.Policy):
    def start(self, view):
        self.chances = self.rng.dirichlet(np.ones(4))

    def probabilities(self, view):
        return self.chances


class Dice(Small):
    actions = tuple("abcd")
    teammate_types = {"dicer": Dicer}

    def step(self, state, actions, task, rng):
        return state, 0.0


@pytest.fixture(autouse=True)
def own(monkeypatch):
    monkeypatch.setitem(sys.modules, "own", module := ModuleType("own"))
    vars(module).update(globals(), __name__="own")


def rewards(world, steps, seeds=1, **learner):
    scenario = {"world": f"own:{world.__name__}", "max_steps": steps, "learner": learner}
    return [adhoclab.run(scenario, seed)["reward"] for seed in range(seeds)]


@pytest.mark.parametrize(("steps", "best"), [(1, 1), (2, 2), (3, 5), (6, 14)])
def test_it_plans_to_the_real_horizon(steps, best):
    assert rewards(Savings, steps) == [best]


@pytest.mark.parametrize("policy", ["uct", "uct-h"])
def test_the_papers_planners_stop_at_the_horizon_too(policy):
    assert rewards(Savings, 2, 3, policy=policy) == [2] * 3


def test_with_no_evidence_it_follows_the_rollout_policy():
    assert rewards(Ladder, 12, 3, depth=4, iterations=50) == [1] * 3


def test_it_leaves_a_bad_rollout_policy_whatever_the_scale_of_the_returns():
    assert rewards(Toll, 8) == [-3e6]


def test_it_learns_from_rewards():
    assert all(reward >= 4 for reward in rewards(Levers, 6, 4, iterations=300))


@pytest.mark.parametrize("world", [Peek, PeekAtTask])
def test_it_pays_for_information_that_the_rollout_policy_would_get_for_nothing(world):
    assert rewards(world, 30, 4) == pytest.approx([0.8] * 4)


def test_bayes_believes_in_a_type_that_draws_its_own_habits():
    scenario = {"world": "own:Dice", "max_steps": 120, "learner": {"policy": "random"}}
    results = [adhoclab.run(scenario, seed, {"learner.estimator": "bayes"}) for seed in range(3)]
    assert np.mean([result["type_error"] for result in results]) < 0.05


class Track(NamedTuple):
    places: tuple
    logs: tuple  # where each lies, or -1 once it has been carried off


class Logs(adhoclab.World):
    """Two agents on a long track carry off a log once both stand at it. It has no types."""

    actions = ("left", "right", "wait")

    def start(self, rng):
        return Track((20, 20), (2, 11, 38))

    def step(self, state, actions, task, rng):
        places = tuple(at + (-1, 1, 0)[it] for at, it in zip(state.places, actions, strict=True))
        logs = tuple(-1 if places == (log, log) else log for log in state.logs)
        return Track(places, logs), float(logs != state.logs)

    def is_finished(self, state):
        return max(state.logs) < 0

    def targets(self, state, seat):
        return [log for log in state.logs if log >= 0]

    def toward(self, state, seat, target):
        return 2 if state.places[seat] == target else int(state.places[seat] < target)


class Westward(adhoclab.Policy):
    def act(self, view):
        return self.world.toward(view, self.seat, min(self.world.targets(view, self.seat)))


class Eastward(adhoclab.Policy):
    def act(self, view):
        return self.world.toward(view, self.seat, max(self.world.targets(view, self.seat)))


@pytest.mark.parametrize("partner", ["Westward", "Eastward"])
def test_targets_alone_let_it_help_a_teammate_that_it_has_no_type_for(partner):
    scenario = {"world": "own:Logs", "max_steps": 70, "teammates": {"lineup": [f"own:{partner}"]}}
    result = adhoclab.run(scenario, 0, {"learner.iterations": 50})
    assert result["settings"]["learner"]["types"] == ["stranger"]
    assert result["reward"] == 3
    assert adhoclab.run(scenario, 0, {"learner.policy": "random"})["reward"] == 0
