"""Running batches from Python. The command line calls the same functions."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from importlib import invalidate_caches
from pathlib import Path
from typing import TYPE_CHECKING

import cloudpickle
from loky import cpu_count

from adhoclab.experiments.inline import Definition
from adhoclab.experiments.jobs import Job
from adhoclab.experiments.loading import Source
from adhoclab.experiments.sources import RESULTS, references
from adhoclab.experiments.store import (
    BATCH_LOCK,
    EPISODES,
    REPORT,
    REPRODUCTION_LOCK,
    Store,
    connect,
    locked,
    refuse_to_overwrite,
)
from adhoclab.experiments.sweep import Sweep, load_sweep
from adhoclab.experiments.workers.cluster import Cluster
from adhoclab.experiments.workers.processes import LocalPool
from adhoclab.experiments.workers.progress import Progress
from adhoclab.experiments.workers.rehearsal import rehearse
from adhoclab.experiments.workers.runner import Runner
from adhoclab.scenarios.files import EXPERIMENTS, bundled
from adhoclab.sim.errors import BadInputError

if TYPE_CHECKING:
    from adhoclab.experiments.results import Results
    from adhoclab.viz.report.page import Section

MAX_WORKERS = 1024
PAPERS = EXPERIMENTS / "papers"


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
    _check_workers(workers, scheduler)
    return _run(sweep, Path(out), workers, scheduler, quiet)[0]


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
    _check_workers(workers, scheduler)
    if not (folder / REPRODUCTION_LOCK).exists():
        refuse_to_overwrite(folder, [RESULTS, REPORT])
    from adhoclab.experiments.reports.outputs import REPRODUCED, write_page

    with locked(folder, REPRODUCTION_LOCK):
        done = {
            name: _run(sweep, folder / name, workers, scheduler, quiet)
            for name, sweep in sweeps.items()
        }
        write_page(folder, REPRODUCED, [section for _, section in done.values()], {})
    return {name: results for name, (results, _) in done.items()}


def _check_workers(workers: int | None, scheduler: str | None) -> None:
    if workers is not None and scheduler is not None:
        raise BadInputError("a scheduler has workers of its own; give one or the other")
    if workers is not None and workers not in range(1, MAX_WORKERS + 1):
        raise BadInputError(f"workers should be 1 to {MAX_WORKERS}, not {workers!r}")


def _usable_cores() -> int:
    """A Slurm job may see every core of its node, though it was given only some."""
    cores: int = cpu_count()
    given = os.environ.get("SLURM_CPUS_PER_TASK", "")
    return min(cores, int(given) or cores) if given.isdecimal() else cores


def _run(
    sweep: Sweep, folder: Path, workers: int | None, scheduler: str | None, quiet: bool
) -> tuple["Results", "Section"]:
    if not (folder / RESULTS).exists():
        refuse_to_overwrite(folder, [EPISODES, REPORT, REPRODUCTION_LOCK])
    templates = _templates(sweep)
    size = min(int(workers or _usable_cores()), len(templates) * len(sweep.seeds))
    with ExitStack() as stack:
        local = stack.enter_context(closing(LocalPool(1 if scheduler is not None else size)))
        pool = local if scheduler is None else stack.enter_context(closing(Cluster(scheduler)))
        local.supervisor.start(local.size)
        # pandas and matplotlib load while the workers do, and after bad input has been refused.
        from adhoclab.experiments.reports.outputs import write_episodes, write_section
        from adhoclab.experiments.reports.report import section_of
        from adhoclab.experiments.results import Results

        rehearse(sweep, templates, local.supervisor)
        if pool is not local:
            local.close()
        with locked(folder, BATCH_LOCK), connect(folder, create=True) as database:
            store = Store(database, sweep, templates, folder)
            with Progress(sweep, store.count(), quiet) as progress:
                Runner(store, templates, pool, progress).run()
            stack.close()
            results = Results(folder)
            write_episodes(results)
            write_section(folder, section := section_of(results))
            return results, section


def _templates(sweep: Sweep) -> list[Job]:
    """A job of the first seed, for each combination."""
    invalidate_caches()  # a user's module may be newer than this process
    known: dict[str, Definition] = {}
    return [
        Job(
            number,
            cloudpickle.dumps(each.scenario),
            references(each.scenario.settings(), known),
            (sweep.seeds.start,),
            sweep.experiment.timeout,
        )
        for number, each in enumerate(sweep.combinations)
    ]
