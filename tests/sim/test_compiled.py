import gc
import time

from numba.core.compiler_lock import global_compiler_lock

from adhoclab.sim.compiled import cpu_seconds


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
            with global_compiler_lock:
                _kept = [[] for _ in range(50_000)]
            _more = [[] for _ in range(200)]
        finally:
            gc.callbacks.remove(tick)
        assert (now[0], cpu_seconds()) == (1, 0)
