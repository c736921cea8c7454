"""The settings that predators read."""

from typing import Annotated, Literal

from pydantic import Field

from adhoclab.agents.options import SearchOptions
from adhoclab.agents.q_learning import QOptions
from adhoclab.sim.settings import AnyCase, Fraction

CLASSIC_TYPES = ("greedy", "teammate-aware", "greedy-probabilistic", "probabilistic-destinations")


class Practice(QOptions):
    exploration: Fraction = 0.6
    """ε: the chance of a uniform action in training. The episode that counts is played greedily."""
    rate: float = Field(default=0.2, gt=0, le=1)
    """α: how far a value moves towards each new estimate."""


class PursuerOptions(SearchOptions):
    iterations: int = Field(default=1000, ge=1, le=1_000_000)
    """Simulations for each decision."""
    types: tuple[str, ...] = CLASSIC_TYPES
    """The types that it has models of."""
    rollout: Annotated[Literal["guided", "random"], AnyCase] = "guided"
    """How it plays beyond the tree: making for the vacant post, or at random as in the paper."""
    eta: float = Field(default=0.5, gt=0, le=1)
    """η: how much of a model's weight `plastic` takes away for a miss. At 1 it is Bayes' rule."""
    training_episodes: int = Field(default=1000, ge=0, le=1_000_000)
    """How many episodes `q-learning` plays with its team before the one that counts."""
    q_learning: Practice = Practice()
    """How `q-learning` learns."""
