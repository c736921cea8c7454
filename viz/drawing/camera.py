"""Which part of a board is in view, and where its cells fall on the canvas."""

from dataclasses import dataclass

from pygame import FRect

from adhoclab.viz.drawing.style import Spot

LARGEST_CELL = 120  # points
SNAP_ABOVE = 12  # cells of more pixels than this take a whole number of them, to stay crisp


@dataclass(frozen=True)
class Lens:
    """A camera's view of one board in one box."""

    box: FRect
    board: FRect  # the whole board, which may reach beyond the box
    cell: float

    def spot(self, x: float, y: float) -> Spot:
        """The centre of a cell."""
        return self.board.x + (x + 0.5) * self.cell, self.board.y + (y + 0.5) * self.cell

    @property
    def visible(self) -> FRect:
        return self.board.clip(self.box)


@dataclass
class Camera:
    zoom: float = 1  # at 1 the whole board is in view
    centre: Spot = (0.5, 0.5)  # as shares of the board's sides

    def lens(self, size: tuple[int, int], box: FRect, scale: float) -> Lens:
        """Also pulls the camera back, if it has left the board or come too close."""
        fit = min(box.w / size[0], box.h / size[1], LARGEST_CELL)
        self.zoom = min(max(self.zoom, 1), LARGEST_CELL / fit)
        pixels = fit * self.zoom * scale
        cell = (int(pixels) if pixels > SNAP_ABOVE else pixels) / scale
        width, height = size[0] * cell, size[1] * cell
        x, y = self.centre = (
            _within(self.centre[0], box.w / width),
            _within(self.centre[1], box.h / height),
        )
        corner = box.centerx - x * width, box.centery - y * height
        left, top = (round(value * scale) / scale for value in corner)
        return Lens(box, FRect(left, top, width, height), cell)

    def pan(self, lens: Lens, dx: float, dy: float) -> None:
        self.centre = self.centre[0] - dx / lens.board.w, self.centre[1] - dy / lens.board.h

    def zoom_at(self, lens: Lens, spot: Spot, factor: float) -> None:
        """Zoom so that what is under a spot stays there."""
        factor = min(max(factor, 1 / self.zoom), max(LARGEST_CELL / lens.cell, 1))
        drift = 1 / factor - 1
        self.pan(lens, (spot[0] - lens.box.centerx) * drift, (spot[1] - lens.box.centery) * drift)
        self.zoom *= factor


def _within(centre: float, share_in_view: float) -> float:
    margin = min(share_in_view, 1) / 2
    return min(max(centre, margin), 1 - margin)
