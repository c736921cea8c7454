import gc
import time

import numba
from numba.extending import overload

from adhoclab.sim.compiled import compiled, compiling, cpu_seconds


def test_the_clock_stands_still_while_the_compilers_garbage_is_collected(monkeypatch):
    now = [0]

    def tick(phase, _):
        now[0] += phase == "start"

    with monkeypatch.context() as patch:
        patch.setattr(time, "thread_time", lambda: now[0])
        patch.setattr("adhoclab.sim.compiled._compiler.seconds", 0)
        gc.collect()
        gc.callbacks.append(tick)
        try:
            with compiling():
                _kept = [[] for _ in range(50_000)]
            _more = [[] for _ in range(200)]
        finally:
            gc.callbacks.remove(tick)
        assert (now[0], cpu_seconds()) == (1, 0)


def test_garbage_collection_is_held_off_only_for_our_own_compiling():
    def collects():
        def probe():
            pass

        @overload(probe)
        def _():
            is_enabled = gc.isenabled()
            return lambda: is_enabled

        return lambda: probe()

    assert (numba.njit(collects())(), compiled(collects())()) == (True, False)
    assert gc.isenabled()
