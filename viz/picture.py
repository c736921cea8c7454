"""The whole picture of a instant, the same in the window and in an export."""

from typing import NamedTuple

from pygame import FRect

from adhoclab.viz.artist import Artist
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.camera import Lens
from adhoclab.viz.drawing.canvas import Canvas
from adhoclab.viz.drawing.painter import Painter
from adhoclab.viz.instant import Instant
from adhoclab.viz.options import Overlay
from adhoclab.viz.panel import widgets
from adhoclab.viz.panel.cards import draw_panel
from adhoclab.viz.panel.widgets import Key

MARGIN = 16
HEADER_HEIGHT = 60
LEGEND_LINE = 18
PANEL_WIDTH = 624


class Caption(NamedTuple):
    title: str
    seed: int
    description: str = ""  # left out while the truth is hidden, which it may give away
    notice: str = ""  # shown in its place


def draw_picture(
    canvas: Canvas, area: FRect, artist: Artist, instant: Instant, caption: Caption
) -> Lens:
    """Returns where the board fell."""
    _draw_header(canvas, FRect(MARGIN, 8, area.w - 2 * MARGIN, 26), instant, caption)
    height = area.h - HEADER_HEIGHT - 10
    panel = FRect(area.w - MARGIN - PANEL_WIDTH, HEADER_HEIGHT, PANEL_WIDTH, height)
    stage = FRect(MARGIN, HEADER_HEIGHT, panel.x - 2 * MARGIN, height - 2 * LEGEND_LINE - 4)
    lens = instant.look.camera.lens(artist.size, stage, canvas.scale)
    with canvas.clipped(lens.visible):
        artist.draw(Painter(canvas, lens, artist.size, artist.torus), instant)
    indent = min(lens.visible.x - stage.x, (stage.w - 520) / 2)
    below = FRect(stage.x + indent, lens.visible.bottom + 6, stage.w - indent, LEGEND_LINE)
    widgets.legend(canvas, below, _legend(artist, instant))
    draw_panel(canvas, panel, artist, instant)
    return lens


def _draw_header(canvas: Canvas, line: FRect, instant: Instant, caption: Caption) -> None:
    frame = instant.frame
    progress = f"step {frame.step}"
    if frame.finished or frame.step == instant.setup.max_steps:
        progress = f"{'finished' if frame.finished else 'cut short'} at {progress}"
    canvas.text(caption.title, FRect(line.topleft, (line.w / 2, line.h)), 20, bold=True)
    right = FRect(line.midtop, (line.w / 2, line.h))
    canvas.text(f"seed {caption.seed}  ·  {progress}", right, 16, align="midright")
    below = FRect(line.bottomleft, (line.w, 18))
    if caption.notice:
        canvas.text(caption.notice, below, 13, style.AMBER)
    elif instant.look.truth:
        canvas.text(caption.description, below, 13, style.MUTED)


def _legend(artist: Artist, instant: Instant) -> list[Key]:
    roles = {instant.role(seat) for seat in range(len(instant.setup.seats))}
    keys = [Key(*look, role or "stranger") for role, look in style.TOKENS.items() if role in roles]
    keys += artist.legend(instant)
    if instant.shows(Overlay.SEARCH) and instant.planner is not None:
        keys.append(Key(style.ARROW, style.BLUE, "search"))
    return keys
