"""What runs inside a worker process, which is the only kind that plays users' code."""

import atexit
import gc
import json
import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from importlib.machinery import SourceFileLoader
from multiprocessing.connection import Connection
from numbers import Real
from threading import Thread
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from adhoclab.experiments import inline
from adhoclab.experiments.jobs import Failed, Job, Outcome, Played, Reply, pack
from adhoclab.experiments.workers.file_log import FileLog
from adhoclab.experiments.workers.module_log import ModuleLog
from adhoclab.experiments.workers.stopwatch import Stopwatch
from adhoclab.sim.errors import BadInputError

if TYPE_CHECKING:
    from adhoclab.scenarios.schema import Scenario
    from adhoclab.sim.episode import Episode

# What every episode needs. It loads once Ctrl-C is ignored, and before any of a user's code.
PRELOADED = ("adhoclab.sim.episode", "adhoclab.sim.compiled", "adhoclab.scenarios.loading")

_watch: Stopwatch
_modules: ModuleLog
_files: FileLog
_installed: set[str] = set()


class Rehearsed(NamedTuple):
    final: list[str]  # the names of the numbers in a result
    stepwise: list[str]
    defaults: dict[str, Any]  # of the world's settings, as this process has loaded it


def initialize(lifeline: Connection, stopwatch: str) -> None:
    global _watch, _modules, _files
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the batch to handle
    _exit_with_parent(lifeline)
    os.environ.pop("PYTHONSAFEPATH", None)
    for name in PRELOADED:
        import_module(name)
    _watch, _modules = Stopwatch(stopwatch), ModuleLog()
    _files = FileLog(_modules, _watch)
    atexit.register(_watch.close)
    _modules.install()
    _pause_for_imports_and_compiling()
    if os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    gc.freeze()  # so that the collector does not walk the libraries again and again
    _watch.stop()


def play(job: Job) -> Reply:
    _modules.begin(job)
    _files.begin(job)
    outcomes, seconds = [], 0.0
    for place, seed in enumerate(job.seeds):
        _watch.start(place)
        outcomes.append(_play(job, seed))
        seconds += _watch.stop()
    sources = []
    if any(isinstance(outcome, Played) for outcome in outcomes):
        modules = _modules.played(job)
        sources = [*modules, *_files.played(job, modules)]
    with suppress(OSError):
        sys.stdout.flush()  # what an agent printed, since a worker ends by being killed
    return Reply(outcomes, frozenset([*sources, *_files.outputs()]), seconds)


def rehearse(job: Job) -> Rehearsed | None:
    """Build the first episode. Only bad input is raised: the batch reports any other error."""
    _modules.begin(job)
    _files.begin(job)
    _watch.start(0)
    try:
        episode = _build(job, job.seeds[0])
        fields = episode.result()
    except BadInputError:
        raise
    except BaseException:
        return None
    finally:
        _watch.stop()
    numbers = [name for name, value in fields.items() if isinstance(value, Real | None)]
    final = [name for name in numbers if name != "seed"]
    return Rehearsed(final, list(episode.metrics), defaults_of(_unpickled(job.scenario)))


def believed_twin(job: Job) -> str | None:
    """A type that the learner believes possible, and that its teammates' type is the same as."""
    from adhoclab.experiments.twins import same_as

    scenario = _unpickled(job.scenario)
    try:
        (drawn,) = scenario.teammates.types
        return same_as(scenario, drawn, scenario.learner.types, may_import=True)
    except Exception:  # a class that cannot be loaded fails the episodes that need it
        return None


def defaults_of(scenario: "Scenario") -> dict[str, Any]:
    return type(scenario).model_construct().model_dump(warnings=False)


def _play(job: Job, seed: int) -> Outcome:
    from adhoclab.sim.compiled import cpu_seconds

    try:
        started = cpu_seconds()
        episode = _build(job, seed)
        episode.run_model()
        seconds = cpu_seconds() - started
        result = json.dumps(episode.result())
        metrics, curves = pack(episode.datacollector.model_vars)
    except BaseException:  # a user's agent may raise anything
        return Failed(job.combination, seed, traceback.format_exc().rstrip())
    return Played(job.combination, seed, result, metrics, curves, seconds)


def _build(job: Job, seed: int) -> "Episode[Any]":
    for name in job.references.inline.keys() - _installed:
        inline.install(name, job.references.inline[name])
        _installed.add(name)
    return _unpickled(job.scenario).build(seed)


@lru_cache(maxsize=1)
def _unpickled(pickled: bytes) -> "Scenario":
    scenario: Scenario = pickle.loads(pickled)
    return scenario


def _pause_for_imports_and_compiling() -> None:
    """These happen once in a worker, so they are no part of any episode's time."""
    from numba.core import event

    class Compiling(event.Listener):  # type: ignore[misc]
        def on_start(self, _: Any) -> None:
            _watch.pause()

        def on_end(self, _: Any) -> None:
            _watch.resume()

    def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
        with _watch.paused():
            usual(loader, module)

    event.register("numba:compiler_lock", Compiling())
    usual = SourceFileLoader.exec_module
    SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign,assignment]


def _exit_with_parent(lifeline: Connection) -> None:
    def wait() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    Thread(target=wait, daemon=True).start()
    if sys.platform == "linux":  # the pipe's SIGIO also ends compiled code that holds the GIL
        import fcntl

        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
