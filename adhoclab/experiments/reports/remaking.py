"""A report made again from a stored folder. Nothing is played, and no user's code is loaded."""

import os
from pathlib import Path
from typing import Any

from adhoclab.experiments.loading import Source, blaming, load_experiment
from adhoclab.experiments.reports.outputs import (
    REPRODUCED,
    write_episodes,
    write_page,
    write_section,
)
from adhoclab.experiments.reports.report import section_of
from adhoclab.experiments.results import Results
from adhoclab.experiments.schema import TEAMMATE, Presentation
from adhoclab.experiments.sources import RESULTS
from adhoclab.experiments.store import BATCH_LOCK, EPISODES, REPRODUCTION_LOCK, locked
from adhoclab.experiments.sweep import check_figures, check_metrics
from adhoclab.sim.errors import BadInputError
from adhoclab.viz.report.page import Section


def report(
    folder: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    experiment: Source | None = None,
    **changes: Any,
) -> Path:
    """Make the page, figures and tables of a batch or a reproduction, and give the page's path.

    They go into `out`, or else the folder itself. The report's keys, such as `figures` and
    `confidence`, are the stored ones, or those of `experiment`. Keywords replace either.
    """
    folder, out = Path(folder), Path(folder if out is None else out)
    if experiment is not None:
        given = load_experiment(experiment).experiment
        changes = (
            given.model_dump(include=Presentation.model_fields.keys() - {"scenario"}) | changes
        )
    parts = sorted(folder.glob(f"*/{RESULTS}")) if (folder / REPRODUCTION_LOCK).exists() else []
    if not parts:
        return _write(_opened(folder, changes), out)[0]
    every = [_opened(path.parent, changes) for path in parts]
    with locked(out, REPRODUCTION_LOCK):
        sections = [_write(results, out / results.folder.name)[1] for results in every]
        return write_page(out, REPRODUCED, sections, {}, owns_page=False)


def _opened(folder: Path, changes: dict[str, Any]) -> Results:
    results = Results(folder, **changes)
    shown, numbers = results.presentation, range(len(results.labels))
    with blaming(str(folder)):
        if shown.population and TEAMMATE not in results.labels[0]:
            raise BadInputError("it was not played with a [population]")
        check_figures(shown.figures, results.labels, results.spellings)
        if changes.keys() & {"figures", "table_metrics", "population"}:
            final, stepwise = (
                {name: None for n in numbers for name in next(results.records(n, step), ())}
                for step in (None, 0)
            )
            check_metrics(shown, final, stepwise)
    return results


def _write(results: Results, out: Path) -> tuple[Path, Section]:
    if (out / RESULTS).exists() and not out.samefile(results.folder):
        raise BadInputError(f"{out}: it holds another batch; choose a new folder")
    with locked(out, BATCH_LOCK):
        section = section_of(results)
        if out.samefile(results.folder) and not os.path.lexists(out / EPISODES):
            write_episodes(results)
        return write_section(out, section, owns_page=False), section
