"""What every figure has in common: its size, its type, and its files."""

import io
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from matplotlib import rc_context
from matplotlib.figure import Figure

from adhoclab.viz.printing import save

_LOOK = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "errorbar.capsize": 2,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.1,
    "figure.dpi": 160,
    "figure.titlesize": 12,
    "font.size": 9.5,
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
    "lines.markersize": 4.5,
    "text.parse_math": False,  # a label is text, whatever dollar signs it has
    "text.usetex": False,
}
_IN_PRINT = {
    "axes.titlesize": 7.5,
    "errorbar.capsize": 1.5,
    "figure.constrained_layout.h_pad": 0.03,
    "figure.constrained_layout.w_pad": 0.03,
    "figure.dpi": 300,
    "figure.titlesize": 9,
    "font.size": 7.5,
    "legend.columnspacing": 1,
    "lines.linewidth": 1.1,
    "lines.markersize": 3,
}
_LETTER = 0.6 / 72  # inches of a letter's width, for each point of its size


@dataclass(frozen=True)
class Layout:
    width: float | None = None  # inches on paper, where it is not scaled. By default, for a screen
    titled: bool = True

    @property
    def look(self) -> Any:
        return _LOOK | _IN_PRINT if self.width else _LOOK

    @property
    def line(self) -> float:
        """The inches that a line of text takes."""
        return float(self.look["font.size"]) * 1.5 / 72

    def letters(self, inches: float, font: str = "font.size") -> int:
        """About how many fit in this width."""
        return max(int(inches / (_LETTER * self.look[font])), 1)

    def figure(self, title: str, width: float, height: float) -> Figure:
        """With room added for any title."""
        lines = textwrap.wrap(title, self.letters(width, "figure.titlesize")) if self.titled else []
        figure = Figure((width, height + 1.3 * self.line * len(lines)), layout="constrained")
        if lines:
            figure.suptitle("\n".join(lines))
        return figure


class Drawable(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def caption(self) -> str: ...

    @property
    def layout(self) -> Layout: ...

    def obstacle(self) -> str | None:
        """Why it cannot be drawn, if so."""

    def lay_out(self) -> Figure: ...


def draw(chart: Drawable) -> dict[str, bytes]:
    """The chart as a file of each kind, by suffix."""
    with rc_context(chart.layout.look):
        figure, files = chart.lay_out(), {}
        for suffix in ("png", "pdf"):
            save(figure, file := io.BytesIO(), suffix)
            figure.set_layout_engine("none")  # once is enough
            files[suffix] = file.getvalue()
    return files


def wrapped(names: Sequence[Any], letters: int) -> list[str]:
    return [textwrap.fill(str(name), letters) for name in names]
