"""Dynamic programming over (belief about the task, window of the learner's own actions).

The teammate answers the learner's window and nothing else, so that is all the state there is.
Windows are numbered shortest first: window w followed by action a is w × actions + a + 1.
"""

from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np
from scipy.sparse import csr_array

from adhoclab.agents.matrix.beliefs import Indices, explore
from adhoclab.agents.matrix.limits import MAX_PLAN_WORK, Reward, steps_that_matter
from adhoclab.sim.arrays import Bools, Floats
from adhoclab.sim.compiled import cpu_seconds
from adhoclab.sim.matrix.game import Game, Window, best_response

_MAX_BELIEFS = 1000
_MAX_OUTCOMES = 10_000_000  # beliefs × windows × replies × the larger of tasks and actions


@dataclass(frozen=True)
class Plan:
    beliefs: Floats  # [belief, task]
    best: Bools  # [steps left - 1, belief, window, action]; a discounted plan has one layer
    value: float  # the reward that it expects from the prior
    exact: bool  # whether `beliefs` has all that play can lead to
    seconds: float

    def best_actions(self, belief: Floats, window: Window, steps_left: int) -> Bools:
        number, actions = 0, self.best.shape[-1]
        for action in window:
            number = number * actions + action + 1
        gaps = self.beliefs - belief
        nearest = np.vecdot(gaps, gaps).argmin()
        best: Bools = self.best[min(steps_left, len(self.best)) - 1, nearest, number]
        return best


@lru_cache(maxsize=4)
def make_plan(
    game: Game, prior: tuple[float, ...], reward: Reward, discount: float, steps: int | None
) -> Plan:
    """The plan for an episode of `steps`, or for an endless one. Episodes of a game share it."""
    started = cpu_seconds()
    tasks, actions, replies = game.payoffs.shape
    counts, stems = _windows(actions, game.memory)
    probabilities = game.with_noise(best_response(counts @ game.payoffs))  # [task, window, reply]
    sweeps, windows = steps or steps_that_matter(discount), len(counts)
    limit = min(
        _MAX_BELIEFS,
        MAX_PLAN_WORK // (sweeps * windows * actions),
        _MAX_OUTCOMES // (windows * replies * max(tasks, actions)),
    )
    graph = explore(np.ascontiguousarray(np.moveaxis(probabilities, 0, -1)), np.array(prior), limit)
    rewards = _rewards(game, probabilities, graph.beliefs, reward)
    beliefs, stem_count = len(graph.beliefs), windows // actions
    moves = csr_array(
        (
            discount * graph.probability,
            (
                graph.source * windows + graph.window,
                graph.target * stem_count + stems[graph.window],
            ),
        ),
        shape=(beliefs * windows, beliefs * stem_count),
    )
    best = np.empty((steps or 1, *rewards.shape), bool)
    values = np.zeros((beliefs, windows))
    tie = 1e-9 * np.abs(rewards).max()
    for sweep in range(sweeps):
        worth = rewards + (moves @ values[:, 1:].reshape(-1, actions)).reshape(rewards.shape)
        values = reduce(np.maximum, np.moveaxis(worth, -1, 0))  # max() is slow on a short axis
        if steps or sweep == sweeps - 1:
            best[sweep if steps else 0] = worth >= values[..., None] - tie
    return Plan(graph.beliefs, best, float(values[0, 0]), graph.exact, cpu_seconds() - started)


def stakes(game: Game, probabilities: Floats) -> Floats:
    """[task, ..., action]: what a right prediction gains over a wrong one in the paper's reward.

    A right one earns the expected payoff, and a wrong one costs the task's largest |payoff|.
    """
    gains: Floats = probabilities @ game.payoffs.swapaxes(1, 2) + _penalties(game)[:, None, None]
    return gains


def _penalties(game: Game) -> Floats:
    penalties: Floats = np.abs(game.payoffs).max(axis=(1, 2))
    return penalties


def _rewards(game: Game, probabilities: Floats, beliefs: Floats, reward: Reward) -> Floats:
    """[belief, window, action]. A prediction changes no state, so each gets its best one."""
    if reward == "payoff":
        return np.tensordot(beliefs, probabilities @ game.payoffs.swapaxes(1, 2), 1)
    if reward == "loss":
        misses = 1 - np.tensordot(beliefs, probabilities, 1).max(axis=-1, keepdims=True)
        return np.repeat(-misses, game.payoffs.shape[1], axis=-1)
    gains, by_window = np.moveaxis(stakes(game, probabilities), 0, -1), probabilities.swapaxes(0, 1)
    hits = np.array([((gains * belief) @ by_window).max(axis=-1) for belief in beliefs])
    rewards: Floats = hits - (beliefs @ _penalties(game))[:, None, None]
    return rewards


def _windows(actions: int, memory: int) -> tuple[Floats, Indices]:
    """How often each window holds each action, and its stem: what the next window keeps of it."""
    layers = [np.zeros((1, actions))]
    for _ in range(memory):
        layers.append((layers[-1][:, None] + np.eye(actions)).reshape(-1, actions))
    short = np.arange(sum(map(len, layers[:-1])))
    return np.vstack(layers), np.concatenate([short, np.tile(short[-len(layers[-2]) :], actions)])
