"""A world's rules, as the Mesa model, the filter and the simulator all call them."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any, ClassVar, Self

import numpy as np

from adhoclab.sim.errors import BadInputError
from adhoclab.sim.frame import Setup
from adhoclab.sim.policy import NO_ACTION
from adhoclab.sim.world.game import Game, defines
from adhoclab.sim.world.setup import named
from adhoclab.sim.world.states import State, read_only, writable


class Rules:
    """Holds no secret until `set_parameters` gives it some, real or supposed."""

    allows_arrays: ClassVar[bool] = False

    def __init__(self, world: Game, setup: Setup) -> None:
        self.name = setup.world
        self.ranges = type(world).parameters
        self.world = copy(world) if self.ranges else world
        self.every_action = [tuple(range(setup.action_count(s))) for s in range(len(setup.seats))]
        self.has_views = defines(world, "observe")
        self.has_illegal_actions = defines(world, "legal_actions")
        idle = world.empty_seat_action
        self.idle_action = setup.action_names.index(idle) if idle else NO_ACTION
        middles = self.parameters((low + high) / 2 for low, high in self.ranges.values())
        self.middling = (middles,) * len(setup.seats)
        self.set_parameters(self.middling)

    def __copy__(self) -> Self:
        """One whose parameters are its own."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), world=copy(self.world) if self.ranges else self.world)
        return twin

    def parameters(self, values: Iterable[float]) -> Any:
        return named(tuple(self.ranges), values)

    def set_parameters(self, everyones: Any) -> None:
        """The rules read them as `self.parameters[seat]`."""
        if self.ranges:
            vars(self.world)["parameters"] = everyones

    def start(self, rng: np.random.Generator) -> State:
        return self.world.start(rng)

    def step(
        self, state: State, actions: tuple[int, ...], task: int, rng: np.random.Generator
    ) -> tuple[State, float]:
        return self.world.step(state, actions, task, rng)

    def view(self, state: State, seat: int) -> State:
        return self.world.observe(state, seat)

    def legal(self, state: State, seat: int) -> Sequence[int]:
        every = self.every_action[seat]
        if (answer := self.world.legal_actions(state, seat)) is None:
            return every
        given = list(answer)
        if given and set(map(type, given)) == {int} and set(given).issubset(every):
            return sorted(set(given))
        if any(isinstance(action, bool | np.bool_) for action in given):
            raise BadInputError(f"{self.name}: legal_actions() should list actions, not a mask")
        if wrong := [it for it in given if not (hasattr(it, "__index__") and it in every)]:
            raise BadInputError(
                f"{self.name}: legal_actions() gives {wrong[0]!r} for seat {seat}, whose actions "
                f"are 0 to {len(every) - 1}"
            )
        legal = sorted(set(map(int, given)))
        if not (legal or self.world.is_finished(state)):
            raise BadInputError(f"{self.name}: seat {seat} has no legal action in {state}")
        return legal or every


class ArrayRules(Rules):
    """A compiled world's, in plain Python. Only a step may write to arrays, and it gets copies."""

    allows_arrays = True

    def start(self, rng: np.random.Generator) -> State:
        return read_only(super().start(rng))

    def step(
        self, state: State, actions: tuple[int, ...], task: int, rng: np.random.Generator
    ) -> tuple[State, float]:
        outcome = super().step(writable(state), actions, task, rng)
        return (read_only(outcome[0]), *outcome[1:]) if type(outcome) is tuple else outcome

    def view(self, state: State, seat: int) -> State:
        return read_only(super().view(state, seat)) if self.has_views else state
