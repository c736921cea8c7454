"""A type for a compiled world. See docs/compiled-worlds.md."""

from functools import cached_property
from typing import Any

import numpy as np

from adhoclab.agents.types.guesses import MEMORY
from adhoclab.sim.arrays import Fields, Ints
from adhoclab.sim.policy import Briefing, Policy, Truth


class CompiledPolicy(Policy[Any]):
    """Defines `act` or `probabilities`, in Numba's subset of Python. It is told the task.

    Its class attributes are its options, and `memory[0]` is a whole number for it to keep.
    """

    informed = True

    def __init__(self, briefing: Briefing[Any], truth: Truth) -> None:
        super().__init__(briefing)
        self.task = truth.setup.task
        vars(self).update(options_of(type(self), briefing.options))

    @cached_property
    def memory(self) -> Ints:
        return np.zeros(1, np.int32)

    def mind(self) -> Fields:
        return {MEMORY: self.memory.item()} if "memory" in vars(self) else {}


def options_of(kind: type, table: Any) -> dict[str, Any]:
    """Those of a scenario's free options that the class has attributes for."""
    given = table.options.items()
    return {name: value for name, value in given if hasattr(kind, name) and name not in _TOLD}


_TOLD = {*dir(CompiledPolicy), "seat", "task", "rng"}
