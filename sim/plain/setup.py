"""An episode of a world in plain Python, before its first step."""

from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from adhoclab.sim.frame import Setup

State = Any  # a NamedTuple of numbers and tuples of them, all in plain sight


class Rules(Protocol):
    def start(self, rng: np.random.Generator) -> State: ...

    def step(
        self, state: State, actions: tuple[int, ...], task: int, rng: np.random.Generator
    ) -> tuple[State, float]: ...

    def is_finished(self, state: State) -> bool: ...


@dataclass(frozen=True, kw_only=True)
class PlainSetup(Setup):
    """It names its world, and is all that a picture needs: a recording opens without the code."""

    artist = "adhoclab.viz.worlds.plain:PlainArtist"

    world: str = field()  # type: ignore[misc]  # module:Class
    action_names: tuple[str, ...] = field()  # type: ignore[misc]
    task_names: tuple[str, ...] = field()
    task: int = field()
    size: tuple[int, int] | None  # of its grid, if it has one
