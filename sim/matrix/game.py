"""What everyone knows of a matrix game, and the best responses that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from adhoclab.sim.arrays import Bools, Floats, frozen
from adhoclab.sim.matrix.setup import MatrixSetup, PayoffTable
from adhoclab.sim.world import game as world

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
        """The probability of each reply on the last axis, given what the teammate intends."""
        probabilities: Floats = (1 - self.noise) * replies + self.noise / replies.shape[-1]
        return probabilities


class MatrixView(NamedTuple):
    """What both seats see. Neither the task nor any payoff received is here."""

    game: Game
    steps_left: int
    actions: Window  # the learner's last `game.memory`, or as many as there are
    replies: Window  # the teammate's


@dataclass(frozen=True)
class MatrixRules(world.Game):
    """The Mesa model plays by these, and the planners that know no world imagine by them."""

    game: Game
    max_steps: int
    sees_reward = False

    @property
    def reward_scale(self) -> float:  # type: ignore[override]
        return float(np.abs(self.game.payoffs).max()) or 1.0

    def start(self, rng: Any = None) -> MatrixView:
        return MatrixView(self.game, self.max_steps, (), ())

    def step(
        self, view: MatrixView, actions: Sequence[int], task: int, rng: Any = None
    ) -> tuple[MatrixView, float]:
        (action, reply), game = actions, self.game
        recent = (*view.actions, action)[-game.memory :], (*view.replies, reply)[-game.memory :]
        return MatrixView(game, view.steps_left - 1, *recent), game.payoffs.item(
            task, action, reply
        )

    def is_finished(self, view: MatrixView) -> bool:
        return view.steps_left <= 0

    def guided_action(self, view: MatrixView, seat: int, task: int) -> int:
        """The best answer to the reply that fictitious play would give."""
        return int(
            self.game.payoffs[task].dot(best_replies(self.game, view.actions)[task]).argmax()
        )

    def features(self, view: MatrixView) -> Window:
        return view.actions  # all that the teammate answers


def rules_of(setup: MatrixSetup) -> MatrixRules:
    return MatrixRules(game_of(setup.payoffs, setup.memory, setup.noise), setup.max_steps)


@lru_cache(maxsize=8)
def game_of(payoffs: tuple[PayoffTable, ...], memory: int, noise: float) -> Game:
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
    """Even probabilities for the highest values along the last axis."""
    best = is_best(values)
    probabilities: Floats = best / best.sum(axis=-1, keepdims=True)
    return frozen(probabilities)


@lru_cache(maxsize=256)
def best_replies(game: Game, actions: Window) -> Floats:
    """[task, reply]: what a teammate intends after these actions. After none, all replies tie."""
    return best_response(game.payoffs[:, list(actions)].sum(axis=1))


@lru_cache(maxsize=256)
def best_actions(game: Game, replies: Window) -> Floats:
    """[task, action]: the same rule, from the learner's side."""
    return best_response(game.payoffs[:, :, list(replies)].sum(axis=2))
