"""The running score of many boards."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adhoclab.sim.arrays import Bools, Floats, Ints
from adhoclab.sim.compiled import compiled, natural


class Tally(NamedTuple):
    rewards: Floats  # [board]: the team's, in the last step
    steps: Ints  # [board]: so far in its episode
    earned: Floats  # [board]: likewise
    ended: NDArray[np.intp]  # the boards that the last step ended, at the front
    final_steps: Ints  # for each of those
    final_earned: Floats
    signs: Floats  # [board, agent]: what the team's reward is worth to it
    step_cost: float
    max_steps: int


def make_tally(count: int, signs: Floats, step_cost: float, max_steps: int) -> Tally:
    kinds = float, np.int32, float, np.intp, np.int32, float
    return Tally._make([*(np.zeros(count, kind) for kind in kinds), signs, step_cost, max_steps])


@compiled
def settle(
    tally: Tally, boards: NDArray[np.intp], finished: Bools, truncated: Bools, rewards: Floats
) -> int:
    """Count a step of these boards, and say how many ended. The last two arrays start at zero."""
    count = 0
    for number in boards:
        board = natural(number)
        reward, is_finished = tally.rewards[board], finished[board]
        steps, earned = tally.steps[board] + 1, tally.earned[board] + reward
        if is_finished or steps >= tally.max_steps:
            truncated[board], tally.ended[count] = not is_finished, board
            tally.final_steps[count], tally.final_earned[count] = steps, earned
            count, steps, earned = count + 1, 0, 0.0
        tally.steps[board], tally.earned[board] = steps, earned
    for agent in range(tally.signs.shape[1]):
        for number in boards:
            board = natural(number)
            sign = tally.signs[board, agent]
            rewards[board, agent] = sign * (tally.rewards[board] - tally.step_cost)
    return count
