"""The two ways to play many boards: in compiled code, or each by a Mesa model."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from adhoclab.agents.boards import Actions, Boards, observe_all, play_all, start_all
from adhoclab.envs.driver import Driver, Masks
from adhoclab.envs.memory import bytes_kept_by, check_memory
from adhoclab.envs.recipes import Recipe
from adhoclab.sim.arrays import NOTHING, Bools, Floats, Observations
from adhoclab.sim.compiled import bound
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.rng import stream_from
from adhoclab.sim.stacks import bytes_each, copy_record, nth, stacked

MAX_MODELS = 4096
_LEAST_SHARE = 32  # of boards, that is worth handing to a thread
# Gymnasium's bounds take the room of three observations, and a step has the last, final and next.
_OBSERVATIONS_KEPT = 6


class Engine(ABC):
    signs: Floats  # [board, agent]: what the team's reward in the last step was worth to it

    @abstractmethod
    def seed(self, first: int, rng: np.random.Generator) -> None:
        """Start the episodes of the seeds from `first`. All later ones follow from `rng`."""

    @abstractmethod
    def restart(self, boards: Boards) -> None:
        """Start a new episode on each of these."""

    @abstractmethod
    def play(self, boards: Boards, actions: Actions, rewards: Floats, finished: Bools) -> None:
        """Take a step on each of these. The arrays have a row for every board."""

    @abstractmethod
    def observe(self, boards: Boards, out: Observations) -> None:
        """Fill a row of `out` for each of these."""

    def mark_legal(self, out: Masks) -> None:
        """Set [board, agent, action] to 1 where it is legal, in a world where not all are."""
        raise NotImplementedError

    def close(self) -> None:  # noqa: B027  (only threads need closing)
        """Let go of what it holds."""


class CompiledEngine(Engine):
    _pool: ThreadPoolExecutor | None = None
    _pool_process = 0  # the id of the one that has its threads

    def __init__(self, driver: Driver, count: int, threads: int) -> None:
        self.recipe, self.count, self.threads = Recipe(driver), count, threads
        board = self.recipe.board(0, np.zeros(1, np.uint64))
        check_memory(count, bytes_each(board) + _observing_bytes(driver), "boards")
        self.signs = np.full((count, len(driver.signs)), driver.signs, float)
        self.stack = stacked(board, count)
        self._bind()

    def seed(self, first: int, rng: np.random.Generator) -> None:
        for board in range(self.count):
            copy_record(nth(self.stack, board), self.recipe.board(first + board, stream_from(rng)))
        self._start(True, np.arange(self.count))

    def restart(self, boards: Boards) -> None:
        self._share(lambda part: self._start(False, boards[part]), len(boards))

    def play(self, boards: Boards, actions: Actions, rewards: Floats, finished: Bools) -> None:
        self._share(lambda part: self._play(actions, rewards, finished, boards[part]), len(boards))

    def observe(self, boards: Boards, out: Observations) -> None:
        self._share(lambda part: self._observe(out[part], boards[part]), len(boards))

    def mark_legal(self, out: Masks) -> None:
        stack: Any = self.stack
        seats = stack.seats.rows[:, : out.shape[1], None]
        out[:] = np.take_along_axis(stack.scene.legal.rows, seats, 1)[..., : out.shape[2]]

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
        self._pool = None

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # Shared arrays come back writable, and then everything would be compiled again.
        self.stack = stacked(self.recipe.board(0, np.zeros(1, np.uint64)), self.count)
        copy_record(self.stack, state["stack"])
        self._bind()

    def _bind(self) -> None:
        stack, recipe, lineup = self.stack, self.recipe, self.recipe.lineup()
        self._start = bound(start_all, stack, lineup)
        self._play = bound(play_all, stack, lineup, recipe.types)
        self._observe = bound(observe_all, stack)

    def _share(self, job: Callable[[slice], None], size: int) -> None:
        """Split a range among the threads. Boards share nothing, so the split changes no result."""
        if self.threads == 1 or (parts := min(self.threads, size // _LEAST_SHARE)) < 2:
            return job(slice(size))
        if not self._pool or self._pool_process != os.getpid():  # a fork copies no threads
            self._pool = ThreadPoolExecutor(self.threads - 1)
            self._pool_process = os.getpid()
        first, *others = (
            slice(*it) for it in pairwise(size * n // parts for n in range(parts + 1))
        )
        futures = [self._pool.submit(job, part) for part in others]
        try:
            return job(first)
        finally:
            for future in futures:
                future.result()


class MesaEngine(Engine):
    def __init__(self, driver: Driver, count: int) -> None:
        if count > MAX_MODELS:
            raise BadInputError(f"count is {count:,}; the limit is {MAX_MODELS:,} Mesa models")
        # Planners fill their tables in the first two steps, which are tried if the opening fits.
        for steps in (0, 2):
            size = bytes_kept_by(partial(_sample_board, driver, steps))
            check_memory(count, size + _observing_bytes(driver), "boards")
        self.signs = np.zeros((count, len(driver.signs)))
        self.drivers = [copy(driver) for _ in range(count)]

    def seed(self, first: int, rng: np.random.Generator) -> None:
        self.rngs = rng.spawn(len(self.drivers))
        self.seen = [it.begin(first + n, self.rngs[n]) for n, it in enumerate(self.drivers)]

    def restart(self, boards: Boards) -> None:
        for board in boards:
            self.seen[board] = self.drivers[board].begin(None, self.rngs[board])

    def play(self, boards: Boards, actions: Actions, rewards: Floats, finished: Bools) -> None:
        for board in boards:
            self.signs[board] = self.drivers[board].signs
            step = self.drivers[board].advance(actions[board].tolist())
            self.seen[board], rewards[board], finished[board], _ = step

    def observe(self, boards: Boards, out: Observations) -> None:
        out[:] = NOTHING  # which pads the shorter views
        for row, board in enumerate(boards):
            for slot, seen in enumerate(self.seen[board]):
                out[row, slot, : len(seen)] = seen

    def mark_legal(self, out: Masks) -> None:
        for board, driver in enumerate(self.drivers):
            for slot, seat in enumerate(driver.seats):
                out[board, slot, list(driver.model.legal_actions(seat))] = 1


def _observing_bytes(driver: Driver) -> int:
    return int(_OBSERVATIONS_KEPT * len(driver.seats) * driver.layout.space().low.nbytes)


def _sample_board(driver: Driver, steps: int) -> Driver:
    sample = copy(driver)
    sample.begin(0, np.random.default_rng(0))
    while sample.model.running and sample.model.elapsed < steps:
        sample.advance([0] * len(sample.seats))
    return sample
