"""How large a game the exact planners take."""

from math import ceil, log
from typing import Literal

Reward = Literal["both", "payoff", "loss"]

MAX_PLAN_SIZE = 2_500_000  # tasks × windows × actions × replies
MAX_PLAN_WORK = 100_000_000  # beliefs × windows × actions × steps ahead
MAX_PLAN_STEPS = 20_000


def count_windows(actions: int, memory: int) -> int:
    """How many sequences there are of up to `memory` actions."""
    return sum(actions**length for length in range(memory + 1))


def steps_that_matter(discount: float) -> int:
    """How far ahead a discounted plan looks: until a reward is worth a ten-thousandth."""
    return ceil(log(1e-4) / log(discount))
