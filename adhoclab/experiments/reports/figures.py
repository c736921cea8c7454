"""From a figure's description and the results to the numbers that are drawn."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from adhoclab.experiments.labels import Label, Labels, describe, grouped, select
from adhoclab.experiments.reports.wording import words
from adhoclab.experiments.results import Results
from adhoclab.experiments.schema import SPLIT, STEP, VARIANT, Figure, Presentation
from adhoclab.scenarios.registry import WORLDS
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.metrics import ERRORS
from adhoclab.viz.report.charts import REFERENCE, Chart, Panel, Series
from adhoclab.viz.report.layout import Layout

MAX_POINTS = 1000  # along a curve
MAX_DEFAULT_PANELS = 6

_NEVER_NEGATIVE = {*ERRORS, "finished", "loss", "steps", "task_belief"}


def is_effort(metric: str) -> bool:
    """Whether a field says how the computer did, and not how the team did."""
    return metric.endswith("_seconds") or metric == "simulated_steps"


def layout_of(presentation: Presentation, width: float | None = None) -> Layout:
    return Layout(width or presentation.figure_width, presentation.figure_titles)


class Plotter:
    def __init__(self, results: Results) -> None:
        self.labels = results.labels
        self.spellings = results.spellings
        self.presentation = results.presentation
        # A user's world is not imported for a report, so its reward has the defaults.
        names = {settings["world"] for settings in results.settings}
        self.worlds = [WORLDS.load(it) if it in WORLDS.entries else Scenario for it in names]
        self.summary = cache(results.summary)
        self.mean_curves = cache(results.mean_curves)

    def default_figures(self) -> list[Figure]:
        """Each metric that is not the same throughout: at the end, and over the steps."""
        summary, keys = self.summary(None), list(self.labels[0])
        finals = [
            str(metric)
            for metric, rows in summary.groupby("metric", sort=False)
            if (rows["sd"].max() > 0 or rows["mean"].nunique() > 1)
            and not is_effort(str(metric))
            and metric != "finished"
        ]
        few = len(keys) > 1 and len(self._values(keys[0])) <= MAX_DEFAULT_PANELS
        panels = keys[0] if few else None
        curves = dict.fromkeys(
            name for n in range(len(self.labels)) for name in self.mean_curves(n)
        )
        return [Figure(metric=(name,)) for name in finals] + [
            Figure(metric=(name,), x=STEP, panels=panels) for name in curves
        ]

    def chart(self, figure: Figure) -> Chart:
        numbers = select(self.labels, figure.only, self.spellings)
        implied = SPLIT if self.presentation.population else None  # by the teammate
        keys = [key for key in self.labels[0] if key not in (figure.panels, implied)]
        varying = [key for key in keys if len(self._values(key, numbers)) > 1]
        x = figure.x or next(iter(varying + keys), None)
        apart = [key for key in varying if key != x]
        panels = [
            Panel(
                describe(shared),
                self._name(figure, metric)
                + ("" if figure.at_step is None else f" at step {figure.at_step}"),
                [
                    replace(series, floor=self._floor(metric))
                    for series in self._series(
                        figure, metric, x, grouped(self.labels, apart, members)
                    )
                ],
            )
            for metric in figure.metric
            for shared, members in _in_order(
                grouped(self.labels, [figure.panels] if figure.panels else [], numbers)
            )
        ]
        subject = " and ".join(map(words, figure.metric)).capitalize()
        title = figure.title or (f"{subject} by {x}" if x else subject)
        x_label = "" if x in (None, VARIANT) else str(x)
        layout = layout_of(self.presentation, figure.width)
        return Chart(title, figure.caption, x_label, panels, x == STEP, figure.log, layout)

    def _name(self, figure: Figure, metric: str) -> str:
        """The axis follows a title that calls the reward by the world's own word."""
        name, *others = {world.reward_name for world in self.worlds}
        is_titled = not others and name in figure.title.lower()
        return words(name if metric == "reward" and is_titled else metric)

    def _floor(self, metric: str) -> float:
        """Counts and probabilities cannot be negative, and so neither can their intervals."""
        if metric == "reward":
            return float(min(world.least_reward for world in self.worlds))
        return 0 if metric in _NEVER_NEGATIVE or is_effort(metric) else -np.inf

    def _values(self, key: str, numbers: Iterable[int] | None = None) -> list[Label]:
        chosen = self.labels if numbers is None else [self.labels[n] for n in numbers]
        return list(dict.fromkeys(labels[key] for labels in chosen))

    def _series(
        self, figure: Figure, metric: str, x: str | None, groups: list[tuple[Labels, list[int]]]
    ) -> list[Series]:
        if x == STEP:
            references = self._curves(figure.reference or "", figure.until, groups)[:1]
            return self._curves(metric, figure.until, groups) + [
                replace(each, label=words(str(figure.reference)), style=REFERENCE)
                for each in references
            ]
        summary = self.summary(figure.at_step)
        rows = summary[summary["metric"] == metric].set_index("combination")
        return [
            self._points(shared, x, rows.loc[present])
            for shared, numbers in groups
            if (present := [number for number in numbers if number in rows.index])
        ]

    def _points(self, shared: Labels, x: str | None, rows: pd.DataFrame) -> Series:
        places = [self.labels[number][x] if x else "all episodes" for number in rows.index]
        mean, high = rows["mean"].to_numpy(float), rows["high"].to_numpy(float)
        return Series(_legend(shared), places, mean, high - mean, self._style(shared))

    def _curves(
        self, metric: str, until: int | None, groups: list[tuple[Labels, list[int]]]
    ) -> list[Series]:
        estimates = [
            (shared, curves[metric])
            for shared, (number,) in groups
            if metric in (curves := self.mean_curves(number))
        ]
        last = max((len(mean) - 1 for _, (mean, _) in estimates), default=0)
        last = min(last, until or last)
        steps = np.unique(np.linspace(0, last, MAX_POINTS).round().astype(int))
        return [
            Series(
                _legend(shared),
                steps.tolist(),
                mean.take(steps, mode="clip"),  # an episode that has ended keeps its last value
                half.take(steps, mode="clip"),
                self._style(shared),
            )
            for shared, (mean, half) in estimates
        ]

    def _style(self, shared: Labels) -> int:
        """A series' place in the whole sweep, so that it looks the same in every figure."""
        groups = grouped(self.labels, list(shared))
        return [labels for labels, _ in groups].index(shared)


def _in_order(groups: list[tuple[Labels, list[int]]]) -> list[tuple[Labels, list[int]]]:
    """Panels of numbers rise from left to right. Those of names stay as they were written."""
    if any(isinstance(value, str) for shared, _ in groups for value in shared.values()):
        return groups
    return sorted(groups, key=lambda group: [*group[0].values()])


def _legend(shared: Labels) -> str:
    """A name speaks for itself, and a number needs its key."""
    return ", ".join(v if isinstance(v, str) else f"{k} = {v}" for k, v in shared.items())
