"""Scores from 0 to 1 in a grid, each written in its cell."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from adhoclab.sim.arrays import Floats
from adhoclab.viz.report.layout import Layout, wrapped

MAX_ROWS = 100
MAX_COLUMNS = 24
LONGEST_NAME = 24  # letters in a line


@dataclass(frozen=True)
class Block:
    title: str
    rows: Sequence[str]
    scores: Floats  # [row, column]


@dataclass(frozen=True)
class HeatMap:
    title: str
    caption: str
    columns: Sequence[str]
    blocks: Sequence[Block]  # one above another
    layout: Layout = field(default_factory=Layout)

    def obstacle(self) -> str | None:
        if sum(len(it.rows) for it in self.blocks) > MAX_ROWS or len(self.columns) > MAX_COLUMNS:
            return f"It holds up to {MAX_ROWS} teammates and {MAX_COLUMNS} variants. See the table."
        return None

    def lay_out(self) -> Figure:
        layout, counts = self.layout, [len(block.rows) for block in self.blocks]
        width = layout.width or max(2.2 + 0.75 * len(self.columns), 4)
        names = [wrapped(block.rows, LONGEST_NAME) for block in self.blocks]
        lines = [line for block in names for name in block for line in name.splitlines()]
        cell = (layout.letters(width) - max(map(len, lines)) - 5) / len(self.columns)  # in letters
        upright = max(len(word) for name in self.columns for word in [*name.split(), ""]) < cell
        headings = wrapped(self.columns, int(cell) if upright else LONGEST_NAME)
        heading_lines = max(
            len(it.splitlines()) if upright else 0.4 * min(len(it), LONGEST_NAME) for it in headings
        )
        tallest = max(name.count("\n") + 1 for block in names for name in block)
        height = layout.line * (1.1 * tallest * sum(counts) + heading_lines + len(counts))
        figure = layout.figure(self.title, width, height)
        column = figure.subplots(len(counts), squeeze=False, height_ratios=counts)[:, 0]
        for axes, block, rows in zip(column, self.blocks, names, strict=True):
            _paint(axes, block, rows, size=min(cell / 4.6, 1) * layout.look["font.size"])
        column[0].set_xticks(np.arange(len(headings)) + 0.5, headings, rotation=90 * (not upright))
        column[0].xaxis.tick_top()
        figure.align_ylabels()
        return figure


def _paint(axes: Axes, block: Block, rows: list[str], size: float) -> None:
    axes.pcolormesh(block.scores, cmap="Blues", vmin=0, vmax=1, edgecolor="white", linewidth=0.5)
    for (row, column), score in np.ndenumerate(block.scores):
        text, colour = "–" if np.isnan(score) else f"{score:z.2f}", "w" if score > 0.6 else "k"
        axes.text(column + 0.5, row + 0.5, text, color=colour, size=size, ha="center", va="center")
    axes.set(xticks=[], ylabel=block.title, ylim=(len(rows), 0), frame_on=False)
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
    axes.tick_params(length=0)
    axes.grid(False)
