"""A guess: all that is hidden about one agent, as a record that compiled code can read."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from adhoclab.sim.arrays import Floats
from adhoclab.sim.compiled import compiled
from adhoclab.sim.frame import Role, Setup

Guesses = NDArray[Any]

NO_TARGET = -1
MEMORY = "compiled_memory"  # the key under which a live compiled type's mind shows `memory`


class Guess(Protocol):
    """One record. Compiled code reads its fields as attributes, and Python by their names."""

    kind: int  # the number of its type
    task: int  # the task that it takes for the true one
    target: int  # what it is heading for, in a world that has such things
    memory: int  # a compiled type's own to keep; 0 at first
    honest: bool  # false for an adversary

    def __getattr__(self, parameter: str) -> float: ...

    def __getitem__(self, field: str) -> Any: ...

    def __setitem__(self, field: str, value: Any) -> None: ...


class GuessFormat:
    """The record of a world whose agents have these parameters hidden, besides their type."""

    def __init__(self, *parameters: str, **derived: Callable[[Guesses], Any]) -> None:
        self.parameters, self.derived = parameters, derived  # what is worked out once from them
        fields: list[tuple[str, Any]] = [
            ("kind", np.int32),
            ("task", np.int32),
            ("target", np.int32),
            ("memory", np.int32),
            *((name, np.float64) for name in (*parameters, *derived)),
            ("honest", np.bool_),
        ]
        self.dtype = np.dtype(fields, align=True)

    def make(
        self, kinds: ArrayLike, parameters: Floats, targets: ArrayLike = NO_TARGET, **more: Any
    ) -> Guesses:
        """A guess for each row of parameters, along the last axis. `more` sets other fields."""
        if parameters.shape[-1] != len(self.parameters):
            raise ValueError(
                f"a guess has {len(self.parameters)} parameters, not {parameters.shape[-1]}; "
                "an estimator's self.make_guesses makes those of its own world"
            )
        guesses = np.zeros(parameters.shape[:-1], self.dtype)
        named = {name: parameters[..., column] for column, name in enumerate(self.parameters)}
        for name, value in {"kind": kinds, "target": targets, "honest": 1, **named, **more}.items():
            guesses[name] = value
        for name, derive in self.derived.items():
            guesses[name] = derive(guesses)
        return guesses

    def fits(self, guesses: Any) -> bool:
        dtype = getattr(guesses, "dtype", None)
        return dtype is self.dtype or bool(dtype == self.dtype)

    def parameters_of(self, guesses: Any) -> Floats:
        parameters = np.empty((*guesses.shape, len(self.parameters)))
        for column, name in enumerate(self.parameters):
            parameters[..., column] = guesses[name]
        return parameters

    def stand_in(self, kind: int, *, honest: bool = True) -> Guesses:
        """A row of one guess, at an agent that is no teammate and has every parameter at 1."""
        return self.make(kind, np.ones((1, len(self.parameters))), honest=honest)

    def true(self, setup: Setup, seat: int, kind: int = 0) -> Guesses:
        """A row of one guess, which is right."""
        truth = setup.seats[seat]
        parameters = np.array([truth.parameters], float)
        return self.make(kind, parameters, honest=truth.role != Role.ADVERSARY, task=setup.task)

    def overwrite(self, samples: Guesses, seat: int, guess: Guesses) -> None:
        """Replace one seat's guesses, and keep what they say of the whole sample."""
        write_in(samples, seat, guess)


@compiled
def within_limits(guesses: Guesses, kinds: int, tasks: int, targets: int) -> bool:
    holds = True
    for guess in guesses:
        holds &= (0 <= guess.kind < kinds) & (0 <= guess.task < tasks)
        holds &= NO_TARGET <= guess.target < targets
    return holds


@compiled
def write_in(samples: Guesses, seat: int, guess: Guesses) -> None:
    """Put one guess in a seat of every sample. The task is the team's, so it stays."""
    for draw in range(len(samples)):
        task = samples[draw, seat].task
        samples[draw, seat] = guess[0]
        samples[draw, seat].task = task
