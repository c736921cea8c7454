"""The two ways to play many boards: in compiled code, or each by a Mesa model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from itertools import pairwise
from typing import Any

import numpy as np

from adhoclab.agents import arenas
from adhoclab.agents.arenas import Actions, Boards
from adhoclab.envs.driver import Driver
from adhoclab.envs.recipes import recipe_for
from adhoclab.sim.arrays import Bools, Floats, Observations
from adhoclab.sim.compiled import bound
from adhoclab.sim.errors import BadInputError
from adhoclab.sim.rng import stream_from
from adhoclab.sim.stacks import bytes_each, copy_record, nth, stacked

MAX_BYTES = 4 << 30
MAX_MODELS = 4096
_LEAST_SHARE = 32  # of boards, that is worth handing to a thread


class Engine(ABC):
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

    @abstractmethod
    def close(self) -> None: ...


class CompiledEngine(Engine):
    _pool: ThreadPoolExecutor | None = None

    def __init__(self, driver: Driver, count: int, threads: int) -> None:
        self.recipe, self.count, self.threads = recipe_for(driver), count, threads
        game = self.recipe.game(0, np.zeros(1, np.uint64))
        observing = 4 * len(driver.seats) * driver.layout.space().low.nbytes  # with its bounds
        if (size := count * (bytes_each(game) + observing)) > MAX_BYTES:
            raise BadInputError(
                f"{count:,} of these boards would take {size / 2**30:.1f} GB; "
                f"the limit is {MAX_BYTES >> 30} GB"
            )
        self.games = stacked(game, count)
        self._bind()

    def seed(self, first: int, rng: np.random.Generator) -> None:
        for board in range(self.count):
            copy_record(nth(self.games, board), self.recipe.game(first + board, stream_from(rng)))
        self._start(True, np.arange(self.count))

    def restart(self, boards: Boards) -> None:
        self._share(lambda part: self._start(False, boards[part]), len(boards))

    def play(self, boards: Boards, actions: Actions, rewards: Floats, finished: Bools) -> None:
        self._share(lambda part: self._play(actions, rewards, finished, boards[part]), len(boards))

    def observe(self, boards: Boards, out: Observations) -> None:
        self._share(lambda part: self._observe(out[part], boards[part]), len(boards))

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
        self._pool = None

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # Shared arrays come back writable, and then everything would be compiled again.
        self.games = stacked(self.recipe.game(0, np.zeros(1, np.uint64)), self.count)
        copy_record(self.games, state["games"])
        self._bind()

    def _bind(self) -> None:
        games, recipe, cast = self.games, self.recipe, self.recipe.cast()
        self._start = bound(arenas.start_all, games, cast)
        self._play = bound(recipe.models.specialised(arenas.play_all), games, cast, recipe.types)
        self._observe = bound(arenas.observe_all, games)

    def _share(self, job: Callable[[slice], None], size: int) -> None:
        """Split a range among the threads. Boards share nothing, so the split changes no result."""
        if self.threads == 1 or (parts := min(self.threads, size // _LEAST_SHARE)) < 2:
            return job(slice(size))
        self._pool = self._pool or ThreadPoolExecutor(self.threads - 1)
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
        self.drivers = [copy(driver) for _ in range(count)]

    def seed(self, first: int, rng: np.random.Generator) -> None:
        self.rngs = rng.spawn(len(self.drivers))
        self.seen = [it.begin(first + n, self.rngs[n]) for n, it in enumerate(self.drivers)]

    def restart(self, boards: Boards) -> None:
        for board in boards:
            self.seen[board] = self.drivers[board].begin(None, self.rngs[board])

    def play(self, boards: Boards, actions: Actions, rewards: Floats, finished: Bools) -> None:
        for board in boards:
            step = self.drivers[board].advance(actions[board].tolist())
            self.seen[board], rewards[board], finished[board], _ = step

    def observe(self, boards: Boards, out: Observations) -> None:
        for row, board in enumerate(boards):
            out[row] = self.seen[board]

    def close(self) -> None:
        for driver in self.drivers:
            driver.close()
