"""Running batches from Python. The command line calls the same functions."""

import os
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from adhoclab.experiments.cluster import Cluster
from adhoclab.experiments.jobs import Crew
from adhoclab.experiments.processes import Processes
from adhoclab.experiments.progress import progress
from adhoclab.experiments.rehearsal import rehearse
from adhoclab.experiments.runner import Runner
from adhoclab.experiments.store import (
    EPISODES,
    REPORT,
    RESULTS,
    Store,
    connect,
    locked,
    refuse_to_overwrite,
)
from adhoclab.experiments.sweep import Source, Sweep, load_sweep
from adhoclab.scenarios.files import EXPERIMENTS, bundled
from adhoclab.sim.errors import BadInputError

if TYPE_CHECKING:
    from adhoclab.experiments.results import Results
    from adhoclab.viz.report.page import Section

MAX_WORKERS = 1024
PAPERS = EXPERIMENTS / "papers"
BATCH_LOCK, REPRODUCTION_LOCK = ".batch.lock", ".reproduction.lock"


def batch(
    experiment: Source,
    out: str | os.PathLike[str],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    episodes: int | None = None,
    quiet: bool = False,
) -> "Results":
    """Run or resume an experiment in the folder `out`, and leave its table and report there.

    `experiment` is a bundled name, a path or a dict. It plays on every core, on `workers` of them,
    or on the Dask cluster at `scheduler`. Episodes that fail are in the results' `failures`.
    """
    sweep = load_sweep(experiment, episodes)
    with closing(_crew(workers, scheduler)) as crew:
        return _run(sweep, Path(out), crew, quiet)[0]


def reproduce(
    out: str | os.PathLike[str],
    names: Sequence[str] = (),
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    episodes: int | None = None,
    quiet: bool = False,
) -> dict[str, "Results"]:
    """Run the named experiments, or all of the papers', each in a folder of its own in `out`."""
    folder = Path(out)
    loaded = [load_sweep(name, episodes) for name in names or sorted(bundled(PAPERS))]
    sweeps = {sweep.name: sweep for sweep in loaded}
    if not (folder / REPRODUCTION_LOCK).exists():
        refuse_to_overwrite(folder, [RESULTS, REPORT])
    from adhoclab.experiments.outputs import write_report

    with closing(_crew(workers, scheduler)) as crew, locked(folder, REPRODUCTION_LOCK):
        done = {name: _run(sweep, folder / name, crew, quiet) for name, sweep in sweeps.items()}
        write_report(folder, "The papers, reproduced", [section for _, section in done.values()])
    return {name: results for name, (results, _) in done.items()}


def _crew(workers: int | None, scheduler: str | None) -> Crew:
    if scheduler is not None:
        if workers is not None:
            raise BadInputError("a scheduler has workers of its own; give one or the other")
        return Cluster(scheduler)
    if workers is None:
        # A job scheduler or a container may allow fewer cores than the machine has.
        allowed = hasattr(os, "sched_getaffinity")
        return Processes(len(os.sched_getaffinity(0)) if allowed else os.cpu_count() or 1)
    if workers not in range(1, MAX_WORKERS + 1):
        raise BadInputError(f"workers should be 1 to {MAX_WORKERS}, not {workers!r}")
    return Processes(workers)


def _run(sweep: Sweep, folder: Path, crew: Crew, quiet: bool) -> tuple["Results", "Section"]:
    if not (folder / RESULTS).exists():
        refuse_to_overwrite(folder, [EPISODES, REPORT, REPRODUCTION_LOCK])
    # pandas and matplotlib load only now, so that bad input is refused at once.
    from adhoclab.experiments import outputs
    from adhoclab.experiments.report import section_of
    from adhoclab.experiments.results import Results

    rehearse(sweep)
    with locked(folder, BATCH_LOCK):
        with connect(folder, create=True) as database:
            store = Store(database, sweep, folder)
            with progress(sweep, store.count(), quiet) as advance:
                Runner(store, crew, advance).run()
        results = Results(folder)
        outputs.write_episodes(results)
        section = section_of(sweep, results)
        outputs.write_figures(folder, section)
        outputs.write_report(folder, sweep.name, [section])
    return results, section
