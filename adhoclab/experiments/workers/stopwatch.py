"""How long a worker's episode has run, in memory that the worker shares with its supervisor."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.shared_memory import SharedMemory

MAX_PAUSE_SECONDS = 600  # after which the watch runs again, since an import can hang too


class Stopwatch:
    """The worker writes, and the supervisor reads. `name` attaches to a watch that exists."""

    def __init__(self, name: str | None = None) -> None:
        self.memory = SharedMemory(name, create=name is None, size=16)
        assert self.memory.buf is not None
        self.cells = self.memory.buf.cast("d")  # the episode's place in its job, and its start
        self.pauses = 0
        self.paused_at = 0.0

    @property
    def is_set(self) -> bool:
        """Whether a worker has ever written to it."""
        return self.cells[1] != 0

    def read(self) -> tuple[int, float]:
        """The place of the episode in its job, and its seconds so far."""
        place, start = self.cells[0], self.cells[1] or math.inf
        return int(place), max(time.monotonic() - start, 0)

    def start(self, place: int) -> None:
        self.cells[0] = place
        self.cells[1] = time.monotonic()

    def stop(self) -> float:
        _, seconds = self.read()
        self.cells[1] = math.inf
        return seconds

    def pause(self) -> None:
        """Pauses may nest."""
        self.pauses += 1
        if self.pauses == 1:
            self.paused_at = time.monotonic()
            self.cells[1] += MAX_PAUSE_SECONDS

    def resume(self) -> None:
        self.pauses -= 1
        if self.pauses == 0:
            self.cells[1] += time.monotonic() - self.paused_at - MAX_PAUSE_SECONDS

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.pause()
        try:
            yield
        finally:
            self.resume()

    def close(self) -> None:
        self.cells.release()
        self.memory.close()
