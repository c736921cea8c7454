"""What a report says of a population: who does how well beside whom, and over all."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from adhoclab.experiments.crossplay import IQM, LEAD, MEAN
from adhoclab.experiments.labels import Labels, describe, grouped
from adhoclab.experiments.reports.figures import layout_of
from adhoclab.experiments.reports.wording import finite, percent, words
from adhoclab.experiments.results import Results
from adhoclab.experiments.schema import SPLIT, TEAMMATE, VARIANT, Population
from adhoclab.viz.report.charts import Chart, Panel, Series
from adhoclab.viz.report.heatmap import Block, HeatMap
from adhoclab.viz.report.tables import Table

MAX_DRAWN = 12  # combinations of the varied keys


class PopulationReport:
    def __init__(self, results: Results, population: Population) -> None:
        self.results, self.labels = results, results.labels
        self.cells, self.scores = results.cross_play(), results.scores().to_dict("records")
        self.varied = [key for key in self.labels[0] if key not in (SPLIT, TEAMMATE, VARIANT)]
        self.learners = list(dict.fromkeys(str(labels[VARIANT]) for labels in self.labels))
        measure = words(population.metric) + (" per step" if population.per_step else "")
        source = "here or in population.best" if population.best else "here"
        self.meaning = (
            f"A score is {measure} divided by the best mean beside that teammate, of any variant "
            f"{source}."
        )
        if not (self.cells["best"] > 0).all():
            self.meaning += " Where no mean is above 0 there is no score, nor any for that split."
        self.method = (
            f"Over all the episodes of a split, with {percent(results.confidence)} bootstrap "
            "intervals. They resample seeds, and take each best mean as exact."
        )

    def charts(self) -> Iterator[Chart | HeatMap]:
        layout = layout_of(self.results.presentation)
        for shared, numbers in grouped(self.labels, self.varied)[:MAX_DRAWN]:
            where = f", {describe(shared)}" if shared else ""
            splits = grouped(self.labels, [SPLIT], numbers)
            blocks = [self._block(str(split[SPLIT]), members) for split, members in splits]
            yield HeatMap(f"Cross-play{where}", self.meaning, self.learners, blocks, layout)
            panels = [
                Panel(
                    "",
                    f"{statistic} score",
                    [self._series(shared | it, statistic, n) for n, (it, _) in enumerate(splits)],
                )
                for statistic in (MEAN, IQM)
            ]
            yield Chart(f"Scores{where}", self.method, "", panels, layout=layout)

    def tables(self) -> Iterator[Table]:
        keys, rows = [*self.varied, SPLIT, VARIANT], []
        for shared, _ in grouped(self.labels, keys):
            found = {row["statistic"]: row for row in self._matching(shared)}
            cells = [_interval(found[it]) if it in found else "" for it in (MEAN, IQM, LEAD)]
            rows.append([*map(str, shared.values()), f"{found[MEAN]['seeds']:,}", *cells])
        titles = [*keys, "seeds", MEAN, IQM, f"mean less {self.results.baseline}"]
        yield Table("Scores", self.method, titles, rows, len(keys), unfolded=True, name="scores")
        keys = [*self.varied, SPLIT, TEAMMATE]
        rows = [
            [
                *map(str, shared.values()),
                finite(self.cells["best"][numbers[0]], "z,.3f"),
                *(finite(score, "z.2f") for score in self.cells["score"][numbers]),
            ]
            for shared, numbers in grouped(self.labels, keys)
        ]
        titles = [*keys, "best mean", *self.learners]
        yield Table("Cross-play", self.meaning, titles, rows, len(keys), name="cross-play")

    def _block(self, split: str, numbers: list[int]) -> Block:
        teammates = dict.fromkeys(str(self.labels[each][TEAMMATE]) for each in numbers)
        scores = self.cells["score"].to_numpy(float)[numbers]
        return Block(split, list(teammates), scores.reshape(len(teammates), -1))

    def _series(self, shared: Labels, statistic: str, style: int) -> Series:
        rows = self._matching(shared | {"statistic": statistic})
        score, low, high = (np.array([row[it] for row in rows]) for it in ("score", "low", "high"))
        label = f"{shared[SPLIT]} teammates"
        return Series(label, self.learners, score, high - score, style, below=score - low)

    def _matching(self, wanted: Labels) -> list[dict[Any, Any]]:
        return [row for row in self.scores if wanted.items() <= row.items()]


def _interval(row: dict[Any, Any]) -> str:
    score, low, high = (finite(row[key], "z.3f") for key in ("score", "low", "high"))
    return f"{score} ({low} to {high})" if np.isfinite(row["low"]) else score
