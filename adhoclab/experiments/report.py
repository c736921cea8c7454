"""What a report says of one experiment."""

import json
import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from adhoclab.experiments.figures import Plotter, is_effort
from adhoclab.experiments.results import Results
from adhoclab.experiments.statistics import CONFIDENCE
from adhoclab.experiments.sweep import Sweep, describe
from adhoclab.scenarios.files import SCENARIOS, bundled
from adhoclab.scenarios.loading import flattened
from adhoclab.sim.errors import fold
from adhoclab.viz.report.page import Section, Table, pictures_of

MAX_FAILURES_LISTED = 100


def section_of(sweep: Sweep, results: Results) -> Section:
    plotter = Plotter(results)
    summary = plotter.summary(None)
    figures = sweep.experiment.figures or plotter.default_figures()
    counts = _counts(summary)
    played, cut_short = (sum(column) for column in zip(*counts.values(), (0, 0), strict=True))
    seeds = results.seeds
    endings = {0: "None was cut short.", played: "All ran to max_steps."}.get(
        cut_short,
        f"{cut_short:,} were cut short by max_steps, and count with the values they had then.",
    )
    facts = (
        f"{played:,} episodes of {sweep.scenario}, on seeds {seeds[0]} to {seeds[-1]} for each of "
        f"{len(results.labels):,} combinations. {endings} "
        f"Played by adhoclab {results.version} in {results.cpu_seconds:,.1f} CPU seconds."
    )
    return Section(
        sweep.name,
        sweep.experiment.description,
        facts,
        _failures(results),
        pictures_of([plotter.chart(figure) for figure in figures]),
        [
            _means(results, summary, counts),
            *_tests(results),
            _worst(sweep, results),
            _settings(results),
        ],
    )


def _counts(summary: pd.DataFrame) -> dict[int, tuple[int, int]]:
    """[combination]: episodes played, and those cut short."""
    rows = summary[summary["metric"] == "finished"].set_index("combination")
    return {
        number: (count, round(count * (1 - share)))
        for number, count, share in zip(rows.index, rows["episodes"], rows["mean"], strict=True)
    }


def _means(results: Results, summary: pd.DataFrame, counts: dict[int, tuple[int, int]]) -> Table:
    metrics = [
        str(metric)
        for metric, means in summary.groupby("metric", sort=False)["mean"]
        if metric != "finished" and (means.any() or not is_effort(str(metric)))
    ]
    cells = {
        (number, row["metric"]): _estimate(row["mean"], row["high"] - row["mean"])
        for number, row in summary.set_index("combination").iterrows()
    }
    rows = [
        [
            *map(str, labels.values()),
            *(f"{count:,}" for count in counts.get(number, (0, 0))),
            *(cells.get((number, metric), "") for metric in metrics),
        ]
        for number, labels in enumerate(results.labels)
    ]
    keys = list(results.labels[0])
    note = f"At the last step, ± half of the {CONFIDENCE:.0%} interval (Student's t)."
    titles = [*keys, "episodes", "cut short", *(metric.replace("_", " ") for metric in metrics)]
    return Table("Means", note, titles, rows, len(keys), unfolded=True)


def _tests(results: Results) -> Iterator[Table]:
    keys = list(results.labels[0])
    note = (
        f"Each row less {results.baseline}, seed by seed, ± half of the {CONFIDENCE:.0%} interval. "
        "The effect size is Cohen's d of those differences, and p is a two-sided paired t-test's. "
        f"Holm's p allows for all the tests in this table; * marks it below {1 - CONFIDENCE:.2f}."
    )
    for metric, tests in results.compare().groupby("metric", sort=False):
        if is_effort(str(metric)) or not tests["difference"].any():
            continue
        rows = [
            [
                *map(str, results.labels[number].values()),
                f"{test['pairs']:,}",
                _estimate(test["difference"], test["high"] - test["difference"]),
                _figure(test["effect"], "+.2f"),
                _p(test["p"]),
                _p(test["p_holm"]) + (" *" if test["p_holm"] < 1 - CONFIDENCE else ""),
            ]
            for number, test in zip(tests["combination"], tests.to_dict("records"), strict=True)
        ]
        titles = [*keys, "pairs", "difference", "effect size", "p", "Holm's p"]
        title = f"Paired tests against {results.baseline}: {str(metric).replace('_', ' ')}"
        yield Table(title, note, titles, rows, len(keys))


def _worst(sweep: Sweep, results: Results) -> Table:
    def badness(record: dict[str, Any]) -> tuple[bool, float, int]:
        return not record["finished"], -record["reward"], record["steps"]

    here, folder, rows = Path.cwd(), results.folder, []
    name = str(folder.relative_to(here) if folder.is_relative_to(here) else folder)
    name = (
        os.path.join(".", name)
        if name.startswith("-") or fold(name) in bundled(SCENARIOS)
        else name
    )
    for number, labels in enumerate(results.labels):
        if worst := max(results.records(number), key=badness, default=None):
            command = sweep.watch_command(name, number, worst["seed"])
            rows.append([describe(labels), command, f"{worst['steps']:,}", f"{worst['reward']:g}"])
    note = "Cut short before finished, then the least reward, then the most steps."
    return Table(
        "The worst episodes", note, ["combination", "to watch it", "steps", "reward"], rows, 2
    )


def _failures(results: Results) -> Table | None:
    failures = results.failures
    if failures.empty:
        return None
    listed = failures.head(MAX_FAILURES_LISTED)
    rows = [
        [error.splitlines()[-1], command]
        for error, command in zip(listed["error"], listed["command"], strict=True)
    ]
    note = f"They are left out of every figure and table. The first {len(rows)} are listed."
    title = f"Failed episodes: {len(failures):,}"
    return Table(title, note, ["error", "to repeat it"], rows, 2, unfolded=True)


def _settings(results: Results) -> Table:
    first = flattened(results.settings[0])
    rows = [[describe(results.labels[0]), _assignments(first)]]
    for labels, settings in zip(results.labels[1:], results.settings[1:], strict=True):
        changes = {
            key: value for key, value in flattened(settings).items() if first.get(key) != value
        }
        rows.append([describe(labels), _assignments(changes)])
    note = "The first combination in full, and how each of the others differs from it."
    return Table("Settings", note, ["combination", "settings"], rows, 2)


def _assignments(settings: dict[str, Any]) -> str:
    return "; ".join(f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in settings.items())


def _estimate(mean: float, half: float) -> str:
    """Rounded to the second digit of the margin."""
    if not 1e-9 < half < math.inf:
        return f"{round(mean, 9) + 0:,.6g}"
    places = max(1 - math.floor(math.log10(half)), 0)
    return f"{mean:z,.{places}f} ± {half:,.{places}f}"


def _figure(value: float, form: str) -> str:
    return format(value, form) if math.isfinite(value) else "–"


def _p(p: float) -> str:
    return "< 0.0001" if p < 0.0001 else _figure(p, ".2g")
