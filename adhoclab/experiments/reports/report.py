"""What a report says of one experiment."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from adhoclab import __version__
from adhoclab.experiments.commands import watch_command
from adhoclab.experiments.labels import describe
from adhoclab.experiments.reports.figures import Plotter, is_effort
from adhoclab.experiments.reports.population_report import PopulationReport
from adhoclab.experiments.reports.wording import estimate, finite, p_value, percent, words
from adhoclab.experiments.results import Results
from adhoclab.scenarios.files import SCENARIOS, bundled
from adhoclab.scenarios.loading import flattened
from adhoclab.sim.errors import fold
from adhoclab.viz.report.layout import Drawable
from adhoclab.viz.report.page import Section, file_name, pictures_of
from adhoclab.viz.report.tables import Table

MAX_FAILURES_LISTED = 100


def section_of(results: Results) -> Section:
    shown, plotter = results.presentation, Plotter(results)
    summary = plotter.summary(None)
    counts = _counts(summary)
    charts: list[Drawable] = []
    tables: list[Table] = []
    if shown.population:
        population = PopulationReport(results, shown.population)
        charts += population.charts()
        tables += population.tables()
    charts += map(plotter.chart, shown.figures or (() if charts else plotter.default_figures()))
    tables += [_means(results, summary, counts), *_tests(results)]
    tables += [_worst(results), _settings(results)]
    facts = list(_facts(results, counts))
    return Section(
        results.name, shown.description, facts, _failures(results), pictures_of(charts), tables
    )


def _facts(results: Results, counts: dict[int, tuple[int, int]]) -> Iterator[str]:
    played, cut_short = (sum(column) for column in zip(*counts.values(), (0, 0), strict=True))
    seeds = results.seeds
    endings = {0: "None was cut short.", played: "All ran to max_steps."}.get(
        cut_short,
        f"{cut_short:,} were cut short by max_steps, and count with the values they had then.",
    )
    scenario = results.presentation.scenario or f"the world {results.settings[0]['world']}"
    yield (
        f"{played:,} episodes of {scenario}, on seeds {seeds[0]} to {seeds[-1]} for each of "
        f"{len(results.labels):,} combinations. {endings} "
        f"Played by adhoclab {results.version} in {results.cpu_seconds:,.1f} CPU seconds."
    )
    yield (
        f"Figures show means. Bars and bands are {percent(results.confidence)} intervals. "
        "In a curve, an episode that has ended keeps its last value."
    )


def _counts(summary: pd.DataFrame) -> dict[int, tuple[int, int]]:
    """[combination]: episodes played, and those cut short."""
    rows = summary[summary["metric"] == "finished"].set_index("combination")
    return {
        number: (count, round(count * (1 - share)))
        for number, count, share in zip(rows.index, rows["episodes"], rows["mean"], strict=True)
    }


def _means(results: Results, summary: pd.DataFrame, counts: dict[int, tuple[int, int]]) -> Table:
    metrics = results.presentation.table_metrics or [
        str(metric)
        for metric, means in summary.groupby("metric", sort=False)["mean"]
        if metric != "finished" and (means.any() or not is_effort(str(metric)))
    ]
    cells = {
        (number, row["metric"]): estimate(row["mean"], row["high"] - row["mean"])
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
    note = f"At the last step, ± half of the {percent(results.confidence)} interval (Student's t)."
    titles = [*keys, "episodes", "cut short", *map(words, metrics)]
    unfolded = not results.presentation.population
    return Table("Means", note, titles, rows, len(keys), unfolded, name="means")


def _tests(results: Results) -> Iterator[Table]:
    keys, level = list(results.labels[0]), 1 - results.confidence
    wanted, names = results.presentation.table_metrics, list[str]()
    note = (
        f"Each row less {results.baseline}, seed by seed, ± half of the "
        f"{percent(results.confidence)} interval. "
        "The effect size is Cohen's d of those differences, and p is a two-sided paired t-test's. "
        f"Holm's p allows for all the tests in this table; * marks it below {level:.3g}."
    )
    for metric, tests in results.compare().groupby("metric", sort=False):
        is_telling = tests["difference"].any() and not is_effort(str(metric))
        if not (metric in wanted if wanted else is_telling):
            continue
        rows = [
            [
                *map(str, results.labels[number].values()),
                f"{test['pairs']:,}",
                estimate(test["difference"], test["high"] - test["difference"]),
                finite(test["effect"], "+.2f"),
                p_value(test["p"]),
                p_value(test["p_holm"]) + (" *" if test["p_holm"] < level else ""),
            ]
            for number, test in zip(tests["combination"], tests.to_dict("records"), strict=True)
        ]
        titles = [*keys, "pairs", "difference", "effect size", "p", "Holm's p"]
        title = f"Paired tests against {results.baseline}: {words(str(metric))}"
        names.append(file_name(f"tests {metric}", names))
        yield Table(title, note, titles, rows, len(keys), name=names[-1])


def _worst(results: Results) -> Table:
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
            seed, can_replay = worst["seed"], results.version == __version__
            command = watch_command(name, labels, seed) if can_replay else f"seed {seed}"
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
