"""Small random worlds, with and without hidden state, and their exact solution."""

import sys
from collections import defaultdict
from functools import cache, cached_property
from itertools import product
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest

import adhoclab

ROOMS, SIGNS, ACTIONS, REPLIES, TYPES = 3, 2, 3, 2, 2


class Place(NamedTuple):
    room: int
    sign: int  # a noisy clue to the room


class Clue(NamedTuple):
    sign: int


class Tables(NamedTuple):
    moves: np.ndarray  # [room, action, reply, next room]
    signs: np.ndarray  # [action, next room, sign]
    rewards: np.ndarray  # [room, action, reply]
    replies: np.ndarray  # [type, room, reply]
    guide: np.ndarray  # [room]: a poor rollout policy


class First(adhoclab.Policy):
    number = 0

    def probabilities(self, view):
        return self.world.tables.replies[self.number, view.room]


class Second(First):
    number = 1


class Open(adhoclab.World):
    actions = {"learner": ("a", "b", "c"), "teammate": ("x", "y")}
    teammate_types = {"first": First, "second": Second}

    number: int = 0

    @cached_property
    def tables(self):
        rng = np.random.default_rng(self.number)
        return Tables(
            rng.dirichlet([0.3] * ROOMS, (ROOMS, ACTIONS, REPLIES)).round(6),
            rng.dirichlet([0.5] * SIGNS, (ACTIONS, ROOMS)),
            rng.choice([0, 0, 0, 1, 3], (ROOMS, ACTIONS, REPLIES)),
            rng.dirichlet([0.4] * REPLIES, (TYPES, ROOMS)),
            rng.integers(ACTIONS, size=ROOMS),
        )

    @cached_property
    def _ends(self):
        return [it.cumsum(axis=-1)[..., :-1].tolist() for it in self.tables[:2]]

    def start(self, rng):
        return Place(int(rng.integers(ROOMS)), 0)

    def step(self, state, actions, task, rng):
        (action, reply), (moves, signs), luck = actions, self._ends, rng.random()
        room = sum(luck >= end for end in moves[state.room][action][reply])
        sign = int(rng.random() >= signs[action][room][0])
        return Place(room, sign), self.tables.rewards.item(state.room, action, reply)


class Hidden(Open):
    def observe(self, state, seat):
        return state if seat else Clue(state.sign)


class Misguided(Hidden):
    def guided_action(self, state, seat, task):
        return self.tables.guide.item(state.room)


class Solution:
    """Backward induction over beliefs, each a table of [type, room]."""

    def __init__(self, world):
        self.tables, self.is_hidden = world.tables, isinstance(world, Hidden)
        self.values = cache(self._values)

    def opening(self, view):
        rooms = np.ones(ROOMS) if self.is_hidden else np.eye(ROOMS)[view.room]
        return _key(np.tile(rooms, (TYPES, 1)))

    def outcomes(self, belief, action):
        """By all that is observed: the chance of each type and next room, and that too."""
        it, belief = self.tables, np.reshape(belief, (TYPES, ROOMS))
        outcomes = defaultdict(lambda: np.zeros((TYPES, ROOMS)))
        for room, reply, sign, after in product(*map(range, (ROOMS, REPLIES, SIGNS, ROOMS))):
            chance = it.moves[room, action, reply, after] * it.signs[action, after, sign]
            view = (sign,) if self.is_hidden else (after, sign)
            seen = view, reply, it.rewards.item(room, action, reply)
            outcomes[seen][:, after] += belief[:, room] * it.replies[:, room, reply] * chance
        return {seen: table for seen, table in outcomes.items() if table.sum() > 1e-9}

    def _values(self, belief, steps):
        """[action]: the best return that can follow it."""
        return [
            sum(
                table.sum()
                * (seen[2] + (max(self.values(_key(table), steps - 1)) if steps > 1 else 0))
                for seen, table in self.outcomes(belief, action).items()
            )
            for action in range(ACTIONS)
        ]


def _key(table):
    return tuple((table / table.sum()).round(2).ravel().tolist())


def best_and_lost(kind, number, seed, steps=4, overrides=None):
    """The best expected return, and how much of it an episode's decisions gave away."""
    model = adhoclab.model({"world": kind, "number": number, "max_steps": steps}, seed, overrides)
    solution = _solution(kind, number)
    belief, lost = solution.opening(model.views[0]), 0.0
    best, exact = max(solution.values(belief, steps)), belief
    for left in range(steps, 0, -1):
        before, values = model.reward, solution.values(belief, left)
        model.step()
        action, reply = model.actions.tolist()
        lost += max(values) - values[action]
        table = solution.outcomes(exact, action)[
            tuple(model.views[0]), reply, model.reward - before
        ]
        belief, exact = _key(table), table / table.sum()
    return best, lost


@cache
def _solution(kind, number):
    return Solution(kind.model_construct(number=number))


@pytest.mark.parametrize("kind", [Open, Hidden, Misguided])
def test_the_default_learner_gets_nearly_the_best_return(kind, monkeypatch):
    monkeypatch.setitem(sys.modules, "own", SimpleNamespace(**{kind.__name__: kind}))
    monkeypatch.setattr(kind, "__module__", "own")

    def share(overrides):
        best, lost = np.sum([best_and_lost(kind, n, n, 3, overrides) for n in range(100, 106)], 0)
        return 1 - lost / best

    assert share({}) >= 0.97
    assert share({"learner.policy": "random"}) < 0.7
