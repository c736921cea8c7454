"""Settings that agents of several worlds share."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from adhoclab.sim.settings import AnyCase, Fraction, Section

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
    rollout: Annotated[Literal["guided", "random"], AnyCase] = "guided"
    """How it plays beyond the tree: by the world's rule of thumb, or at random."""

    @model_validator(mode="after")
    def _within_budget(self) -> Self:
        if (steps := self.iterations * self.depth) > MAX_SEARCH_STEPS:
            raise ValueError(f"iterations × depth is {steps:,}; the limit is {MAX_SEARCH_STEPS:,}")
        return self


class QOptions(Section):
    exploration: Fraction = 0.6
    """ε: the chance of a uniform action. After any training, it plays greedily."""
    rate: float = Field(default=0.2, gt=0, le=1)
    """α: how far a value moves towards each new estimate."""
    discount: Fraction = 0.9
    """γ: what a reward one step later is worth."""


class LearnerOptions(SearchOptions):
    eta: float = Field(default=0.5, gt=0, le=1)
    """η: how much of a model's weight `plastic` takes away for a miss. At 1 it is Bayes' rule."""
    training_episodes: int = Field(default=1000, ge=0, le=1_000_000)
    """How many episodes `q-learning` plays with its team before the one that counts."""
    q_learning: QOptions = QOptions()
    """How `q-learning` learns."""

    @property
    def particles_each(self) -> int:
        """How many particles `pomcp` keeps for each agent and type."""
        return 100
