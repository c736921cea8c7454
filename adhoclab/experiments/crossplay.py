"""Learners' scores beside a population, as shares of the best known for each teammate."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from adhoclab.experiments.labels import Label, Labels, grouped
from adhoclab.experiments.schema import TEAMMATE, VARIANT, Population
from adhoclab.experiments.statistics import bootstrap, interquartile_mean, overall_mean
from adhoclab.sim.errors import fold

MEAN, IQM, LEAD = "mean", "interquartile mean", "mean less the baseline's"


class CrossPlay:
    """`metrics` has a table [seed, metric] for each combination."""

    def __init__(
        self, population: Population, labels: Sequence[Labels], metrics: Iterator[pd.DataFrame]
    ) -> None:
        self.labels = labels
        self.values = [_values(population, table) for table in metrics]  # [combination][seed]
        known = {fold(name): best for name, best in population.best.items()}
        self.best = [float("nan")] * len(labels)
        for shared, numbers in self._differing_in(VARIANT):
            means = [self.values[number].mean() for number in numbers]
            best = pd.Series([*means, known.get(fold(str(shared[TEAMMATE])))], dtype=float).max()
            for number in numbers:
                self.best[number] = best

    def scores(self, number: int) -> "pd.Series[float]":
        """By seed. A share of nothing, or of a loss, would mean nothing."""
        return self.values[number] / (self.best[number] if self.best[number] > 0 else float("nan"))

    def cells(self) -> list[tuple[int, int, float, float, float]]:
        """Combination, episodes, mean, best and score."""
        return [
            (number, len(values), values.mean(), self.best[number], self.scores(number).mean())
            for number, values in enumerate(self.values)
        ]

    def overall(self, baseline: Label, confidence: float) -> Iterator[dict[str, Any]]:
        """Over a split's teammates, on the seeds that a learner has played beside them all."""
        learners = [
            (shared, pd.concat(map(self.scores, numbers), axis=1, ignore_index=True).dropna())
            for shared, numbers in self._differing_in(TEAMMATE)
        ]
        tables = {tuple(shared.values()): scores for shared, scores in learners}
        for shared, scores in learners:
            samples = [(MEAN, overall_mean, scores), (IQM, interquartile_mean, scores)]
            if shared[VARIANT] != baseline:
                theirs = tables[tuple((shared | {VARIANT: baseline}).values())]
                samples.append((LEAD, overall_mean, (scores - theirs).dropna()))
            for name, statistic, table in samples:
                estimate = bootstrap(statistic, table.to_numpy(float), confidence)
                yield {**shared, "statistic": name, "seeds": len(table), **estimate._asdict()}

    def _differing_in(self, key: str) -> list[tuple[Labels, list[int]]]:
        return grouped(self.labels, [other for other in self.labels[0] if other != key])


def _values(population: Population, table: pd.DataFrame) -> "pd.Series[float]":
    table = table.reindex(columns=[*{population.metric, "steps"}])
    steps = table["steps"].clip(lower=1) if population.per_step else 1
    return (table[population.metric] / steps).dropna()
