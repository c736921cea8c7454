"""The policies that may fill one seat, as they would be after one history of its views."""

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from operator import is_
from typing import Any, NamedTuple, NoReturn, Self

import numpy as np

from adhoclab.agents.types.copies import Ask, Copies
from adhoclab.sim.arrays import Floats
from adhoclab.sim.policy import Briefing, Policy, Transition, Truth
from adhoclab.sim.settings import Section
from adhoclab.sim.world.states import State, identity

Build = Callable[[Any], Policy[Any]]  # given the generator that it is to draw from

_MOST_COPIES = 256  # of classes that draw at random, over all of a seat's hypotheses
_MOST_VIEWS = 4096  # whose answers are remembered
_FLOOR = 1e-3  # of a copy's likelihood


class _DrewAtRandom(BaseException):
    """No Exception, so that a type's own `except` does not catch it."""


class _Tripwire:
    """Stands in for the generator of a policy that has not been seen to use one."""

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(name) if name.startswith("__") else _DrewAtRandom


_CONSTANTS = (
    int,
    float,
    str,
    frozenset,
    np.generic,
    type(None),
    Briefing,
    Truth,
    Section,
    _Tripwire,
)


class _Decision(NamedTuple):
    view: State
    table: Floats  # [hypothesis, action]
    copies: dict[int, Copies]  # having decided


class Hypotheses:
    """Most types are functions of the view, and one object answers for any history.

    A type that turns out to remember or to draw is followed by `Copies` from then on.
    """

    def __init__(self, builds: Sequence[Build], ask: Ask, rng: np.random.Generator) -> None:
        self.builds, self.ask, self.rng = builds, ask, rng
        self.memoryless: dict[int, Policy[Any]] = {}
        self.copies: dict[int, Copies] = {}
        self._decisions: dict[Hashable, _Decision] = {}
        for index, build in enumerate(builds):
            try:
                policy = build(_Tripwire())
            except _DrewAtRandom:
                policy = None
            if policy is None or _watches(policy) or not _is_constant(tuple(vars(policy).values())):
                self._follow_by_copies(index)
            else:
                self.memoryless[index] = policy

    def table(self, view: State, legal: Sequence[int]) -> Floats:
        """[hypothesis, action]. The policies' briefings must already say what is `legal`."""
        return self._decide(view, legal).table

    def after(self, transition: Transition[State], legal: Sequence[int], action: int) -> Self:
        """These hypotheses, once the seat has played an action and witnessed the step."""
        decision = self._decide(transition.before, legal)
        if not decision.copies:
            return self
        twin = copy(self)
        twin.memoryless, twin._decisions = self.memoryless.copy(), {}
        seen = Transition(decision.view, transition.actions, transition.after, transition.reward)
        played = np.arange(decision.table.shape[1]) == action
        twin.copies = {index: copies.branch() for index, copies in decision.copies.items()}
        for copies in twin.copies.values():
            copies.follow(seen, played.astype(float), _FLOOR)
        return twin

    def draw(self, index: int, rng: np.random.Generator) -> Policy[Any]:
        """One hypothesis as a policy to play on with, which draws from this generator."""
        if index in self.copies:
            policy = self.copies[index].draw()
            policy.rng = rng
            return policy
        twin = object.__new__(type(policy := self.memoryless[index]))
        vars(twin).update(vars(policy), rng=rng)
        return twin

    def _decide(self, view: State, legal: Sequence[int]) -> _Decision:
        if (key := (identity(view), *legal)) not in self._decisions:
            if len(self._decisions) > _MOST_VIEWS:
                self._decisions.clear()
            rows = {index: self._ask_memoryless(index, view) for index in list(self.memoryless)}
            deciding = {index: copy(copies) for index, copies in self.copies.items()}
            rows |= {index: copies.probabilities(view) for index, copies in deciding.items()}
            table = np.array([rows[index] for index in range(len(rows))])
            self._decisions[key] = _Decision(view, table, deciding)
        return self._decisions[key]

    def _ask_memoryless(self, index: int, view: State) -> Floats | None:
        policy = self.memoryless[index]
        now, before = vars(policy), vars(policy).copy()
        try:
            row = self.ask(policy, view)
            if len(now) == len(before) and all(map(is_, now.values(), before.values())):
                return row
        except _DrewAtRandom:
            pass
        now.clear()
        now.update(before)  # since other histories share it
        del self.memoryless[index]
        self._follow_by_copies(index)
        self._decisions.clear()
        return None

    def _follow_by_copies(self, index: int) -> None:
        rng, most = self.rng.spawn(1)[0], max(min(_MOST_COPIES // len(self.builds), 32), 2)
        self.copies[index] = Copies(lambda: self.builds[index](rng), self.ask, rng, most)


def _watches(policy: Policy[Any]) -> bool:
    return type(policy).observe is not Policy.observe


def _is_constant(value: Any) -> bool:
    return (
        all(map(_is_constant, value)) if isinstance(value, tuple) else isinstance(value, _CONSTANTS)
    )
