"""What everyone knows of a matrix game, and the best responses that follow from it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from adhoclab.sim.arrays import Bools, Floats, frozen
from adhoclab.sim.matrix.setup import Table

Window = tuple[int, ...]  # one seat's last few choices, oldest first

_TIE = 1e-12  # a gap under this share of the values' size is rounding


@dataclass(frozen=True, eq=False)
class Game:
    """Every task's payoffs, but not which task is being played."""

    payoffs: Floats  # [task, action, reply]
    memory: int  # H: how many of the learner's actions the teammate answers
    noise: float  # the chance that the teammate replies uniformly instead

    def __post_init__(self) -> None:
        object.__setattr__(self, "payoffs", frozen(self.payoffs))  # episodes share one game

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self.payoffs, self.memory, self.noise)

    def with_noise(self, replies: Floats) -> Floats:
        """The chances of the replies on the last axis, given those that the teammate intends."""
        chances: Floats = (1 - self.noise) * replies + self.noise / replies.shape[-1]
        return chances


class MatrixView(NamedTuple):
    """What both seats see. Neither the task nor any payoff received is here."""

    game: Game
    steps_left: int
    actions: Window  # the learner's last `game.memory`, or as many as there are
    replies: Window  # the teammate's


@lru_cache(maxsize=8)
def game_of(payoffs: tuple[Table, ...], memory: int, noise: float) -> Game:
    """Episodes of one game share one object, and so share all that is worked out from it."""
    return Game(np.array(payoffs, float), memory, noise)


@lru_cache(maxsize=8)
def only_task(game: Game, task: int) -> Game:
    return Game(game.payoffs[task : task + 1], game.memory, game.noise)


def is_best(values: Floats) -> Bools:
    """Which values along the last axis tie for the highest."""
    highest = values.max(axis=-1, keepdims=True)
    best: Bools = values >= highest - _TIE * np.abs(values).max(axis=-1, keepdims=True)
    return best


def best_response(values: Floats) -> Floats:
    """Even chances for the highest values along the last axis."""
    best = is_best(values)
    chances: Floats = best / best.sum(axis=-1, keepdims=True)
    return frozen(chances)


@lru_cache(maxsize=256)
def best_replies(game: Game, actions: Window) -> Floats:
    """[task, reply]: what a teammate intends after these actions. After none, all replies tie."""
    return best_response(game.payoffs[:, list(actions)].sum(axis=1))


@lru_cache(maxsize=256)
def best_actions(game: Game, replies: Window) -> Floats:
    """[task, action]: the same rule, from the learner's side."""
    return best_response(game.payoffs[:, :, list(replies)].sum(axis=2))
