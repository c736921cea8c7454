"""What an agent knows of the others before it has seen them: the hypotheses that it will weigh."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

import numpy as np

from adhoclab.agents.types.copies import Ask
from adhoclab.agents.types.guesses import Guess, Guesses
from adhoclab.agents.world import conduct
from adhoclab.agents.world.hypotheses import Hypotheses
from adhoclab.sim.arrays import Floats
from adhoclab.sim.policy import NO_ACTION, Policy, Transition
from adhoclab.sim.world.model import witnessed
from adhoclab.sim.world.rules import Rules
from adhoclab.sim.world.states import State, identity

Build = Callable[[int, Guess, State, Any], Policy[Any]]  # from a seat, a guess, a view and an rng


class Strangers:
    """The agents that have a type. A hypothesis is a type and a point among the parameters."""

    def __init__(
        self,
        rules: Rules,
        seats: Sequence[int],
        guesses: Guesses,
        build: Build,
        ask: Ask,
        rng: np.random.Generator,
    ) -> None:
        """`guesses` is [type, point]."""
        self.rules, self.seats, self.guesses = rules, seats, guesses
        self.build, self.ask, self.rng = build, ask, rng
        self.legal = [list(actions) for actions in rules.every_action]  # in their briefings
        self.values = np.array([guesses[0][name] for name in rules.ranges]).T.reshape(
            guesses.shape[1], -1
        )  # [point, parameter]
        self.points = [rules.parameters(row) for row in self.values.tolist()]
        self._openings: dict[Hashable, Hypotheses] = {}
        self.read_the_opening = False

    def prior(self, suspicion: float, has_adversaries: bool) -> Floats:
        """[conduct, hypothesis]"""
        odds = conduct.prior(suspicion, has_adversaries)
        return odds[:, None].repeat(self.guesses.size, axis=1) / self.guesses.size

    def opening(self, state: State, task: int) -> tuple[Hypotheses, ...]:
        """Each agent's hypotheses, at the start of an episode."""
        row = []
        for seat in self.seats:
            view = self.rules.view(state, seat)
            key = seat, task, identity(view) if self.read_the_opening else None
            if key not in self._openings:
                guesses = self.guesses.ravel().copy()
                guesses["task"] = task
                self._openings[key] = self.hypotheses(seat, guesses, view)
            row.append(self._openings[key])
        return tuple(row)

    def hypotheses(self, seat: int, guesses: Guesses, view: State) -> Hypotheses:
        builds = [partial(self.build, seat, guess, view) for guess in guesses]
        return Hypotheses(builds, self.ask, self.rng)

    def table(self, hypotheses: Hypotheses, seat: int, state: State) -> Floats:
        """[hypothesis, action]"""
        self.legal[seat][:] = self.rules.legal(state, seat)
        return hypotheses.table(self.rules.view(state, seat), self.legal[seat])

    def after(self, hypotheses: Hypotheses, seat: int, step: Transition[State]) -> Hypotheses:
        """Once a seat has lived through a step, which is given with its states and all actions."""
        if not hypotheses.copies or (action := step.actions.item(seat)) == NO_ACTION:
            return hypotheses
        rules = self.rules
        self.legal[seat][:] = rules.legal(step.before, seat)
        before, after = rules.view(step.before, seat), rules.view(step.after, seat)
        seen = witnessed(rules, seat, Transition(before, step.actions, after, step.reward))
        return hypotheses.after(seen, self.legal[seat], action)

    def vacancies(self, step: Transition[State]) -> list[int]:
        """The seats that were seen to be empty in a step."""
        if step.hides_actions or self.rules.idle_action == NO_ACTION:
            return []
        return [seat for seat in self.seats if step.actions[seat] == NO_ACTION]

    def nearest(self, guesses: Guesses) -> Any:
        """The hypothesis that stands in for each guess, or -1 if none is of its type."""
        is_type = guesses["kind"][..., None] == self.guesses["kind"][:, 0]
        gaps = np.zeros((*guesses.shape, len(self.points)))
        for column, (name, (low, high)) in enumerate(self.rules.ranges.items()):
            gaps += ((guesses[name][..., None] - self.values[:, column]) / (high - low or 1)) ** 2
        index = is_type.argmax(axis=-1) * len(self.points) + gaps.argmin(axis=-1)
        return np.where(is_type.any(axis=-1), index, -1)

    def kernel(self) -> Floats:
        """[point, point]: a Gaussian about as wide as the points are apart."""
        count, dimensions = self.values.shape
        unit = self.values / np.ptp(self.values, axis=0).clip(min=1e-12)
        squares = ((unit[:, None] - unit) ** 2).sum(axis=2)
        kernel: Floats = np.exp(-squares * count ** (2 / dimensions))
        return kernel
