"""A type in plain Python, inferred by letting copies of it sit through the episode."""

from collections.abc import Callable
from copy import copy, deepcopy
from types import CellType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from adhoclab.agents.resampling import systematic
from adhoclab.sim.arrays import Floats
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.policy import Policy, Transition

Ask = Callable[[Policy[Any], Any], Floats]  # lets a copy decide, and gives each action's chance

_HABITS = 16  # times as many copies, of a class that draws as it starts
_NEGLIGIBLE = 1e-6  # of the heaviest copy's weight


class _Decision(NamedTuple):
    view: Any
    policies: list[Policy[Any]]  # having decided
    rows: Floats  # [copy, action]
    weights: Floats  # [copy]


def clone(policy: Policy[Any]) -> Policy[Any]:
    """A deep copy, but for the briefing and its generator."""
    memo: dict[int, Any] = {id(part): part for part in (policy.briefing, policy.rng)}
    if hasattr(policy, "__deepcopy__"):
        return deepcopy(policy, memo)
    twin = memo[id(policy)] = copy(policy)
    for name, value in vars(policy).items():
        if not isinstance(value, int | float | str):  # deepcopy is slow even on these
            try:
                vars(twin)[name] = _copied(value, memo)
            except TypeError as error:
                raise BadInputError(
                    f"{type(policy).__name__} cannot be imagined, as its {name} cannot be copied "
                    f"({error}); change that, or leave the class out of learner.types"
                ) from None
    return twin


def _copied(value: Any, memo: dict[int, Any]) -> Any:
    """deepcopy would leave a closure with the old policy, and part a view from its array."""
    if isinstance(value, FunctionType) and value.__closure__:
        cells = tuple(CellType(deepcopy(cell.cell_contents, memo)) for cell in value.__closure__)
        return FunctionType(value.__code__, value.__globals__, None, value.__defaults__, cells)
    if (
        isinstance(value, np.ndarray)
        and isinstance(base := value.base, np.ndarray)
        and base.flags.owndata
    ):
        offset = value.ctypes.data - base.ctypes.data
        return np.ndarray(value.shape, value.dtype, deepcopy(base, memo), offset, value.strides)
    return deepcopy(value, memo)


class Copies:
    """A particle filter over what one class has drawn and remembers, in one seat.

    One copy will do until the class draws a random number. From then on there are `most`. A class
    that draws its habits as it starts gets many more, since resampling could never vary those.
    """

    def __init__(
        self, build: Callable[[], Policy[Any]], ask: Ask, rng: Any, most: int, steps: int = 0
    ) -> None:
        self.ask, self.rng, self.most, self.steps = ask, rng, most, steps
        self._undrawn = rng.bit_generator.state
        self.policies = [build()]
        if self._has_drawn():
            self.policies += [build() for _ in range(_HABITS * most - 1)]
        self.sampled = len(self.policies)  # how many it has tried
        self.draws_as_it_acts = False
        self.weights = np.full(len(self.policies), 1 / len(self.policies))
        self._past = self._next = _Decision(None, [], self.weights, self.weights)

    def draw(self) -> Policy[Any]:
        """A copy to keep, as it stands now."""
        alone = len(self.policies) == 1
        return clone(self.policies[0 if alone else self._pick(self.rng.random())])

    def branch(self) -> "Copies":
        """A twin that has decided as this one has, and can follow another outcome of the step."""
        twin, decided = copy(self), self._next.policies
        if type(decided[0]).observe is not Policy.observe:
            twin._next = self._next._replace(policies=[clone(policy) for policy in decided])
        return twin

    def probabilities(self, view: Any) -> Floats:
        """Of the next action, or of the last one if given the view that it was taken in."""
        _, _, rows, weights = self._past if view is self._past.view else self._decide(view)
        unsampled = (self.sampled > 1) / (self.sampled + 1)  # Laplace's rule of succession
        mean: Floats = (1 - unsampled) * weights @ rows + unsampled / rows.shape[1]
        return mean

    def follow(self, transition: Transition[Any], evidence: Floats | None, floor: float) -> None:
        """Take in a step. `evidence` marks what the seat may have played, if it was seen."""
        _, self.policies, rows, weights = self._past = self._decide(transition.before)
        weights = weights if evidence is None else weights * (rows @ evidence + floor)
        self.weights, count = weights / weights.sum(), len(weights)
        if not self.draws_as_it_acts:  # so a second copy of one would add nothing
            (kept,) = (self.weights > _NEGLIGIBLE * self.weights.max()).nonzero()
            self.policies = [self.policies[index] for index in kept]
            self.weights = self.weights[kept] / self.weights[kept].sum()
        elif count * (self.weights @ self.weights) > 2:  # at half the effective sample
            chosen = systematic(self.weights, self.most, self.rng)
            self.policies = [clone(self.policies[index]) for index in chosen]
            self.weights = np.full(self.most, 1 / self.most)
        self._undrawn = self.rng.bit_generator.state
        for policy in self.policies:
            policy.observe(transition)
        self.draws_as_it_acts |= self._has_drawn()
        self._next, self.steps = self._next._replace(view=None), self.steps + 1

    def _decide(self, view: Any) -> _Decision:
        if view is not self._next.view:
            policies, weights = [clone(policy) for policy in self.policies], self.weights
            self._undrawn = self.rng.bit_generator.state
            rows = [self.ask(policy, view) for policy in policies]
            self.draws_as_it_acts |= self._has_drawn()
            if len(policies) == 1 and self.draws_as_it_acts:
                self.sampled = self.most
                policies += [clone(self.policies[0]) for _ in range(self.most - 1)]
                rows += [self.ask(policy, view) for policy in policies[1:]]
                weights = np.full(self.most, 1 / self.most)
            self._next = _Decision(view, policies, np.array(rows), weights)
        return self._next

    def _has_drawn(self) -> bool:
        return bool(self.rng.bit_generator.state != self._undrawn)

    def _pick(self, shares: Any) -> Any:
        return self.weights[:-1].cumsum().searchsorted(shares, side="right")
