"""A canvas of shapes and real text, which matplotlib writes as PDF or SVG."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import BoxStyle, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import NDArray
from pygame import FRect, Rect

from adhoclab.viz.drawing.canvas import Align, Canvas, Palette, Size, font_of
from adhoclab.viz.drawing.style import PAGE, Colour, Shape, Spot
from adhoclab.viz.options import Theme

_DPI = 72  # that of both formats, so that a pixel is a printer's point


class VectorCanvas(Canvas):
    def __init__(self, size: Size, theme: Theme, page: Size | None = None) -> None:
        super().__init__(size, theme, page)
        self.figure = Figure((size[0] / _DPI, size[1] / _DPI), _DPI, facecolor=self._hex(PAGE))
        self.transform = Affine2D().scale(self.scale, -self.scale).translate(0, size[1])

    def box(self, box: FRect, colour: Colour, rounding: float = 0) -> None:
        if min(box.size) > 0:
            rounding = min(rounding, min(box.size) / 2)
            outline = BoxStyle.Round(0, rounding) if rounding else BoxStyle.Square(0)
            self._fill(outline(box.x, box.y, box.w, box.h, 1), colour)

    def stamp(
        self, shape: Shape, centre: Spot, radius: float, colour: Colour, opacity: float = 1
    ) -> None:
        self.wash((np.array(shape) * radius + centre).tolist(), colour, opacity)

    def path(self, spots: Sequence[Spot], colour: Colour, width: float = 1) -> None:
        if len(spots) > 1:
            line = PathPatch(Path(spots), fill=False, ec=self._hex(colour), lw=width * self.scale)
            line.set(joinstyle="round", capstyle="round")
            self._add(line)

    def wash(self, spots: Sequence[Spot], colour: Colour, opacity: float) -> None:
        self._fill(Path([*spots, spots[0]], closed=True), colour, opacity)

    def cells(self, box: FRect, entries: NDArray[Any], palette: Palette) -> None:
        """One shape for each colour, made of the runs in each row."""
        cell = box.w / entries.shape[1], box.h / entries.shape[0]
        for entry, (colour, opacity) in enumerate(palette):
            ys, xs = np.diff(entries == entry, prepend=False, append=False).nonzero()
            if len(xs) and opacity:
                left, right, top = xs[::2], xs[1::2], ys[::2]
                corners = [(left, top), (right, top), (right, top + 1), (left, top + 1)]
                runs = np.transpose(corners, (2, 0, 1)) * cell + box.topleft
                self._fill(Path.make_compound_path_from_polys(runs), colour, opacity)

    def _write(
        self, words: str, place: Rect, height: int, bold: bool, colour: Colour, align: Align
    ) -> None:
        x, baseline = getattr(place, align)[0], place.y + font_of(height, bold).get_ascent()
        text = Text(x / self.scale, baseline / self.scale, words, parse_math=False, usetex=False)
        text.set(family=["DejaVu Sans", "sans-serif"], size=height, color=self._hex(colour))
        text.set(weight="bold" if bold else "normal", ha=align.removeprefix("mid"))
        self._add(text)

    def _fill(self, outline: Path, colour: Colour, opacity: float = 1) -> None:
        self._add(PathPatch(outline, fc=self._hex(colour), lw=0, alpha=min(opacity, 1)))

    def _add(self, part: PathPatch | Text) -> None:
        part.set(transform=self.transform, zorder=0)  # all alike, so that later ones lie on top
        if self.clip != self.area:
            part.set_clip_box(
                Bbox(self.transform.transform([self.clip.bottomleft, self.clip.topright]))
            )
        self.figure.add_artist(part)

    def _hex(self, colour: Colour) -> str:
        return "#" + bytes(self.rgb(colour)).hex()
