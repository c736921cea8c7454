"""The settings that matrix learners read, and how large a game their planners take."""

from math import ceil, log
from typing import Annotated, Literal

from pydantic import Field

from adhoclab.agents.options import AgentOptions
from adhoclab.agents.q_learning import QOptions
from adhoclab.sim.settings import AnyCase, Fraction

Reward = Literal["both", "payoff", "loss"]

MAX_PLAN_SIZE = 2_500_000  # tasks × windows × actions × replies
MAX_PLAN_WORK = 100_000_000  # beliefs × windows × actions × steps ahead
MAX_PLAN_STEPS = 20_000


class LearnerOptions(AgentOptions):
    prior: tuple[Fraction, ...] | None = None
    """The chance that `pomdp` and `bayes-optimal` give each task at first. By default, even."""
    reward: Annotated[Reward, AnyCase] = "both"
    """What `pomdp` plans for: `payoff`, a low prediction `loss`, or `both` as in the paper."""
    discount: float = Field(default=0.95, gt=0, le=0.999)
    """What a reward one step later is worth to `pomdp`."""
    q_learning: QOptions = QOptions()
    """How `q-learning` learns."""


def count_windows(actions: int, memory: int) -> int:
    """How many sequences there are of up to `memory` actions."""
    return sum(actions**length for length in range(memory + 1))


def steps_that_matter(discount: float) -> int:
    """How far ahead a discounted plan looks: until a reward is worth a ten-thousandth."""
    return ceil(log(1e-4) / log(discount))
