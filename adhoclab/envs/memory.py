"""The limit on an environment's memory, which is checked before that memory is taken."""

import gc
import tracemalloc
from collections.abc import Callable

from adhoclab.sim.errors import BadInputError

MAX_BYTES = 4 << 30


def check_memory(count: int, bytes_each: int, things: str) -> None:
    if (size := count * bytes_each) > MAX_BYTES:
        raise BadInputError(
            f"{count:,} of these {things} would take {size / 2**30:.1f} GB; "
            f"the limit is {MAX_BYTES >> 30} GB"
        )


def bytes_kept_by(make: Callable[[], object]) -> int:
    """The memory that one more of what `make` returns would take."""
    make()  # imports, compiled code and shared tables are paid for only once
    was_tracing = tracemalloc.is_tracing()  # as the caller may be
    tracemalloc.start()
    try:
        before = tracemalloc.get_traced_memory()[0]
        _kept = make()
        gc.collect(1)
        return tracemalloc.get_traced_memory()[0] - before
    finally:
        if not was_tracing:
            tracemalloc.stop()
