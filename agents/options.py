"""Settings that agents of several worlds share."""

from typing import Any, Self

from pydantic import Field, model_validator

from adhoclab.sim.settings import Section

MAX_SEARCH_STEPS = 100_000_000


class AgentOptions(Section):
    options: dict[str, Any] = Field(default_factory=dict)
    """Free settings for a class of your own."""


class SearchOptions(AgentOptions):
    iterations: int = Field(default=100, ge=1, le=1_000_000)
    """Simulations for each decision."""
    depth: int = Field(default=100, ge=1, le=100_000)
    """Steps in a simulation, at most."""
    discount: float = Field(default=0.95, gt=0, le=1)
    """What a reward one step later is worth."""
    exploration: float = Field(default=0.5, ge=0)
    """The constant c of the search's upper confidence bound."""

    @model_validator(mode="after")
    def _within_budget(self) -> Self:
        if (steps := self.iterations * self.depth) > MAX_SEARCH_STEPS:
            raise ValueError(f"iterations × depth is {steps:,}; the limit is {MAX_SEARCH_STEPS:,}")
        return self
