"""Means with their intervals, drawn for print."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from adhoclab.sim.arrays import Floats
from adhoclab.viz.report.layout import Layout, wrapped

MAX_SERIES = 24
MAX_PANELS = 12
MAX_CATEGORIES = 60
MAX_TICKS = 10
NARROWEST_PANEL = 2.1  # inches
REFERENCE = -1  # the style of a line that is there for scale

Handles = dict[int, Any]  # what the legend shows, by style

# Mostly Okabe and Ito's colours, which colour-blind readers can tell apart. Dashes and markers do
# the same in grey, and show a line that lies on top of another.
_COLOURS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"),
    *("#222222", "#6A3D9A", "#999933", "#882255", "#8C8C8C"),
)
_DASHES = ("-", "--", "-.", ":", (0, (6, 2, 1, 2, 1, 2)))
_MARKERS = "osD^vPX"


@dataclass(frozen=True)
class Series:
    label: str
    x: Sequence[Any]  # numbers, or the names of categories
    mean: Floats
    margin: Floats  # half the interval's width
    style: int
    floor: float = -np.inf  # an interval stops here, as a count's does at 0
    below: Floats | None = None  # the margin below the mean, where it differs

    @property
    def low(self) -> Floats:
        return np.maximum(
            self.mean - (self.margin if self.below is None else self.below), self.floor
        )

    @property
    def bars(self) -> list[Floats]:
        return [(self.mean - self.low).clip(min=0), self.margin.clip(min=0)]


@dataclass(frozen=True)
class Panel:
    title: str
    y_label: str
    series: Sequence[Series]


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    x_label: str
    panels: Sequence[Panel]
    curves: bool = False  # lines in bands, in place of points with bars
    log: bool = False
    layout: Layout = field(default_factory=Layout)

    @property
    def scale(self) -> str:
        return "log" if self.log else "linear"

    def places(self) -> list[Any]:
        return list(dict.fromkeys(x for p in self.panels for each in p.series for x in each.x))

    def is_numeric(self) -> bool:
        return not any(isinstance(x, str | bool) for x in self.places())

    def obstacle(self) -> str | None:
        most = max(len(panel.series) for panel in self.panels)
        if not most:
            return "No episode has this metric."
        categories = 0 if self.is_numeric() else len(self.places())
        if most > MAX_SERIES or len(self.panels) > MAX_PANELS or categories > MAX_CATEGORIES:
            return (
                f"A figure holds up to {MAX_SERIES} series, {MAX_PANELS} panels and "
                f"{MAX_CATEGORIES} categories. Narrow this one with `only` under [[figures]]."
            )
        return None

    def lay_out(self) -> Figure:
        count, layout, numeric = len(self.panels), self.layout, self.is_numeric()
        columns = 2 if count == 4 else min(count, 3)
        width = layout.width or (6.0, 8.6, 10.5)[columns - 1]
        columns = max(min(columns, int(width / NARROWEST_PANEL)), 1)
        rows = -(-count // columns)
        letters = layout.letters(width)
        labels = {each.style: each.label for panel in self.panels for each in panel.series}
        labels = dict(zip(labels, wrapped([*labels.values()], letters - 9), strict=True))
        across = max(letters // (max(map(len, labels.values())) + 9), 1)
        legend_rows = -(-len(labels) // across)
        names = wrapped(self.places(), min(letters // (2 * columns), 32)) if not numeric else []
        name_lines = max((name.count("\n") + 1 for name in names), default=0)
        each_name = max(0.9 * name_lines, 1 + 0.4 * len(labels))
        height = layout.line * (5 + len(names) * each_name)
        if numeric:
            height = min(max(0.62 * width / columns, 1.7), 3.0) if layout.width else 3.0
        legend = layout.line * (legend_rows + 1) if any(labels.values()) else 0
        figure = layout.figure(self.title, width, rows * height + legend)
        plot = _as_curves if self.curves else _along_numbers if numeric else _along_names
        handles: Handles = {}
        alike: dict[str, Axes] = {}  # panels of one metric share its scale
        for number, panel in enumerate(self.panels, 1):
            shared = {"sharey" if numeric else "sharex": alike.get(panel.y_label)}
            axes = alike[panel.y_label] = figure.add_subplot(rows, columns, number, **shared)
            axes.set_title(textwrap.fill(panel.title, letters // columns))
            handles |= plot(axes, self, panel)
            if names:
                axes.set_yticks(range(len(names)), names)
            if self.log:
                _number_plainly(axes.yaxis if numeric else axes.xaxis)
        if legend:
            styles = sorted(labels)
            entries = [handles[style] for style in styles], [labels[style] for style in styles]
            ncols = -(-len(styles) // legend_rows)
            figure.legend(*entries, loc="outside lower center", ncols=ncols, handlelength=2.8)
        return figure


def _as_curves(axes: Axes, chart: Chart, panel: Panel) -> Handles:
    handles: Handles = {}
    for each in panel.series:
        look = _look(each.style, marker="")
        (handles[each.style],) = axes.plot(each.x, each.mean, **look)
        low, high = each.low, each.mean + each.margin
        axes.fill_between(each.x, low, high, color=look["color"], alpha=0.16, linewidth=0)
    axes.margins(x=0)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.set(xlabel=chart.x_label, ylabel=panel.y_label, yscale=chart.scale)
    return handles


def _along_numbers(axes: Axes, chart: Chart, panel: Panel) -> Handles:
    """Series stand a little apart, so that one's bars do not hide another's."""
    handles: Handles = {}
    places = chart.places()
    first, last = min(places), max(places)
    wide = 0 < 20 * first <= last
    for number, each in enumerate(panel.series):
        order, shift = np.argsort(each.x), _aside(number, panel) / 20
        x = np.array(each.x)[order]
        x = x * (last / first) ** shift if wide else x + (last - first or 1) * shift
        handles[each.style] = axes.errorbar(
            x, each.mean[order], np.array(each.bars)[:, order], **_look(each.style)
        )
    axes.set_xscale("log" if wide else "linear")
    if len(places) <= MAX_TICKS:
        axes.set_xticks(places, [f"{place:g}" for place in places])
        axes.set_xticks([], minor=True)
    axes.set(xlabel=chart.x_label, ylabel=panel.y_label, yscale=chart.scale)
    return handles


def _along_names(axes: Axes, chart: Chart, panel: Panel) -> Handles:
    """Names read down the side, where there is room for them."""
    handles: Handles = {}
    places = chart.places()
    for number, each in enumerate(panel.series):
        rows = [places.index(x) + 0.7 * _aside(number, panel) for x in each.x]
        handles[each.style] = axes.errorbar(
            each.mean, rows, xerr=each.bars, **_look(each.style, linestyle="")
        )
    axes.set(xlabel=panel.y_label, ylabel=chart.x_label, xscale=chart.scale)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))  # the scale resets it
    axes.set_ylim(len(places) - 0.5, -0.5)
    return handles


def _number_plainly(axis: Axis) -> None:
    """A logarithmic axis would write its powers as mathematics, which is switched off."""
    low, high = sorted(axis.get_view_interval())
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 1000 * low else (1,)))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter("")


def _aside(number: int, panel: Panel) -> float:
    """A series' place among those of its panel, from -0.5 to 0.5."""
    return (number + 0.5) / len(panel.series) - 0.5


def _look(style: int, **changes: str) -> dict[str, Any]:
    choices: dict[str, Sequence[Any]] = {
        "color": _COLOURS,
        "linestyle": _DASHES,
        "marker": _MARKERS,
    }
    return {key: values[style % len(values)] for key, values in choices.items()} | changes
