"""A batch's results, as pandas tables."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from adhoclab.experiments.crossplay import CrossPlay
from adhoclab.experiments.jobs import unpack
from adhoclab.experiments.labels import Labels, Spellings, find_baseline
from adhoclab.experiments.schema import Presentation
from adhoclab.experiments.statistics import MeanCurve, PairedTest, holm, margin, paired_test
from adhoclab.experiments.store import connect
from adhoclab.scenarios.loading import validate
from adhoclab.sim.arrays import Floats
from adhoclab.sim.errors import BadInputError

PAGE = 1000  # episodes read at a time, which keeps memory flat and a running batch unblocked


class Results:
    """What a folder holds, read when it is asked for.

    Every table starts with a column for each varied key, then `variant`. It ends with
    `combination`, which is the place of the row's entry in `labels` and `settings`.
    Keywords replace the experiment's own keys for its report, such as `confidence`.
    """

    def __init__(self, folder: str | os.PathLike[str], **changes: Any) -> None:
        self.folder = Path(folder).absolute()
        with connect(self.folder) as database:
            row = database.execute("SELECT * FROM experiment").fetchone()
            rows = database.execute("SELECT * FROM combinations ORDER BY 1").fetchall()
        # Formats 1 and 2 lack the last two columns, and format 3 the last.
        name, version, seed, count, baseline, *further = row
        stored, spellings = [*further, "{}", "{}"][:2]
        presentation = json.loads(stored) | changes
        self.presentation = validate(Presentation, presentation, str(folder), self.folder)
        self.confidence = self.presentation.confidence
        self.name: str = name
        self.version: str = version
        self.seeds = range(seed, seed + count)
        self.labels: list[Labels] = [json.loads(labels) for _, labels, _ in rows]
        self.settings: list[dict[str, Any]] = [json.loads(settings) for *_, settings in rows]
        self.spellings: Spellings = json.loads(spellings)
        self.baseline = find_baseline(self.labels, json.loads(baseline), self.spellings)

    def __repr__(self) -> str:
        return f"Results({str(self.folder)!r})"

    @cached_property
    def episodes(self) -> pd.DataFrame:
        """A row for each episode, with the fields of `adhoclab run --json`."""
        return self._labelled(self._measured(None))

    def at_step(self, step: int) -> pd.DataFrame:
        """A row for each episode, with its metrics at a step. One that has ended keeps its last."""
        return self._labelled(self._measured(step))

    @cached_property
    def steps(self) -> pd.DataFrame:
        """A row for each step of each episode, from step 0. This can be large."""
        tables = (
            pd.DataFrame({"seed": seed, "step": np.arange(len(curves["reward"])), **curves})
            .assign(combination=number)
            .set_index("combination")
            for number in range(len(self.labels))
            for seed, curves in self._curves(number)
        )
        return self._labelled(_stacked(tables))

    @cached_property
    def failures(self) -> pd.DataFrame:
        """A row for each episode that failed, with its error and the command that repeats it."""
        query = "SELECT * FROM failures WHERE seed < ? ORDER BY combination, seed"
        with connect(self.folder) as database:
            rows = database.execute(query, (self.seeds.stop,)).fetchall()
        return self._table(rows, ["seed", "error", "command"])

    @cached_property
    def cpu_seconds(self) -> float:
        """The CPU time spent inside the episodes."""
        query = "SELECT total(seconds) FROM episodes WHERE seed < ?"
        with connect(self.folder) as database:
            return float(database.execute(query, (self.seeds.stop,)).fetchone()[0])

    def summary(self, step: int | None = None) -> pd.DataFrame:
        """A row for each combination and metric: the mean and its interval."""
        rows = []
        for number in range(len(self.labels)):
            for metric, values in self._metrics(number, step).items():
                count, mean, deviation = values.count(), values.mean(), values.std()
                half = margin(deviation, count, self.confidence)
                rows.append((number, metric, count, mean, mean - half, mean + half, deviation))
        return self._table(rows, ["metric", "episodes", "mean", "low", "high", "sd"])

    def compare(self, baseline: Any = None, step: int | None = None) -> pd.DataFrame:
        """Each variant less the baseline, seed by seed, with all else equal.

        With no variants, the last varied key stands in for them. `p_holm` allows for all the
        tests of one metric.
        """
        base = self.baseline
        if baseline is not None:
            base = find_baseline(self.labels, baseline, self.spellings)
        groups: defaultdict[tuple[Any, ...], dict[Any, int]] = defaultdict(dict)
        for number, labels in enumerate(self.labels if base is not None else []):
            *others, last = labels.values()
            groups[tuple(others)][last] = number
        rows = []
        for group in groups.values():
            theirs = self._metrics(group.pop(base), step) if len(group) > 1 else None
            for number in group.values() if theirs is not None else ():
                ours = self._metrics(number, step)
                differences = (ours - theirs).reindex(columns=ours.columns)
                for metric, values in differences.items():
                    if values.count():
                        test = paired_test(values.dropna().to_numpy(), self.confidence)
                        rows.append((number, base, metric, *test))
        table = self._table(rows, ["baseline", "metric", *PairedTest._fields])
        corrected = table.groupby("metric")["p"].transform(lambda p: holm(p.to_numpy()))
        return table.assign(p_holm=corrected.to_numpy())

    def cross_play(self) -> pd.DataFrame:
        """A row for each learner and teammate: its mean, the best known, and their ratio."""
        return self._table(self._cross_play.cells(), ["episodes", "mean", "best", "score"])

    def scores(self) -> pd.DataFrame:
        """A row for each split, learner and statistic of its scores, with a bootstrap interval."""
        return pd.DataFrame(self._cross_play.overall(str(self.baseline), self.confidence))

    def curves(self) -> pd.DataFrame:
        """A row for each combination, metric and step: the mean and its interval."""
        every = [self.mean_curves(number) for number in range(len(self.labels))]
        length = max((len(mean) for curves in every for mean, _ in curves.values()), default=0)
        steps, tables = np.arange(length), []
        for number, curves in enumerate(every):
            for metric, estimate in curves.items():
                mean, half = (values.take(steps, mode="clip") for values in estimate)
                columns = {"step": steps, "mean": mean, "low": mean - half, "high": mean + half}
                tables.append(pd.DataFrame({"metric": metric, **columns}, index=[number] * length))
        return self._labelled(_stacked(tables))

    def mean_curves(self, combination: int) -> dict[str, tuple[Floats, Floats]]:
        """Each metric's mean and margin, up to the end of the combination's longest episode."""
        means: defaultdict[str, MeanCurve] = defaultdict(MeanCurve)
        for _, curves in self._curves(combination):
            for metric, curve in curves.items():
                means[metric].add(curve)
        return {metric: mean.estimate(self.confidence) for metric, mean in means.items()}

    def records(self, combination: int, step: int | None = None) -> Iterator[dict[str, Any]]:
        """A combination's episodes in the order of their seeds, at their end or at a step."""
        if step is None:
            return (json.loads(result) for _, result in self._rows(combination, "result"))
        if step < 0:
            raise BadInputError(f"steps count from 0, so there is no step {step}")
        return (
            {
                "seed": seed,
                **{name: each[min(step, len(each) - 1)] for name, each in curves.items()},
            }
            for seed, curves in self._curves(combination)
        )

    @cached_property
    def _cross_play(self) -> CrossPlay:
        if (population := self.presentation.population) is None:
            raise BadInputError(f"{self.folder}: its experiment has no [population]")
        metrics = (self._metrics(number, None) for number in range(len(self.labels)))
        return CrossPlay(population, self.labels, metrics)

    def _rows(self, combination: int, columns: str) -> Iterator[Any]:
        query = (
            f"SELECT seed, {columns} FROM episodes "
            "WHERE combination = ? AND seed >= ? AND seed < ? ORDER BY seed"
        )
        for start in self.seeds[::PAGE]:
            with connect(self.folder) as database:
                bounds = (combination, start, min(start + PAGE, self.seeds.stop))
                rows = database.execute(query, bounds).fetchall()
            yield from rows

    def _curves(self, combination: int) -> Iterator[tuple[int, dict[str, Floats]]]:
        for seed, metrics, curves in self._rows(combination, "metrics, curves"):
            yield seed, unpack(metrics, curves)

    def _pages(self, combination: int, step: int | None) -> Iterator[pd.DataFrame]:
        records = self.records(combination, step)
        while page := list(islice(records, PAGE)):
            yield pd.DataFrame(page, index=[combination] * len(page))

    def _measured(self, step: int | None) -> pd.DataFrame:
        numbers = range(len(self.labels))
        return _stacked(page for number in numbers for page in self._pages(number, step))

    def _metrics(self, combination: int, step: int | None) -> pd.DataFrame:
        """[seed, metric]. A field that is ever anything but a number or missing is no metric."""
        table = _stacked(self._pages(combination, step)).set_index("seed")
        numeric = [
            name
            for name, values in table.items()
            if is_numeric_dtype(values) or all(isinstance(each, Real) for each in values.dropna())
        ]
        return table[numeric].astype(float).dropna(axis="columns", how="all")

    def _table(self, rows: list[Any], columns: list[str]) -> pd.DataFrame:
        table = pd.DataFrame(rows, columns=["combination", *columns])
        return self._labelled(table.set_index("combination"))

    def _labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        numbers = table.index.to_numpy(int)
        for place, (key, values) in enumerate(pd.DataFrame(self.labels).items()):
            table.insert(place, key, values.to_numpy()[numbers], allow_duplicates=True)
        table.insert(len(table.columns), "combination", numbers, allow_duplicates=True)
        return table.reset_index(drop=True)


def _stacked(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(list(tables) or [pd.DataFrame(columns=["seed"])])
