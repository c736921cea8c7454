"""The whole picture of a scene, the same in the window and in an export."""

from typing import NamedTuple

from pygame import FRect

from adhoclab.viz import style, widgets
from adhoclab.viz.artist import Artist
from adhoclab.viz.board import Board
from adhoclab.viz.camera import Lens
from adhoclab.viz.canvas import Canvas
from adhoclab.viz.options import Overlay
from adhoclab.viz.panel import draw_panel
from adhoclab.viz.scene import Scene
from adhoclab.viz.widgets import Key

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
    canvas: Canvas, area: FRect, artist: Artist, scene: Scene, caption: Caption
) -> Lens:
    """Returns where the board fell."""
    _draw_header(canvas, FRect(MARGIN, 8, area.w - 2 * MARGIN, 26), scene, caption)
    height = area.h - HEADER_HEIGHT - 10
    panel = FRect(area.w - MARGIN - PANEL_WIDTH, HEADER_HEIGHT, PANEL_WIDTH, height)
    stage = FRect(MARGIN, HEADER_HEIGHT, panel.x - 2 * MARGIN, height - 2 * LEGEND_LINE - 4)
    lens = scene.look.camera.lens(artist.size, stage, canvas.scale)
    with canvas.clipped(lens.visible):
        artist.draw(Board(canvas, lens, artist.size, artist.torus), scene)
    indent = min(lens.visible.x - stage.x, (stage.w - 520) / 2)
    below = FRect(stage.x + indent, lens.visible.bottom + 6, stage.w - indent, LEGEND_LINE)
    widgets.legend(canvas, below, _legend(artist, scene))
    draw_panel(canvas, panel, artist, scene)
    return lens


def _draw_header(canvas: Canvas, line: FRect, scene: Scene, caption: Caption) -> None:
    frame = scene.frame
    progress = f"step {frame.step}"
    if frame.finished or frame.step == scene.setup.max_steps:
        progress = f"{'finished' if frame.finished else 'cut short'} at {progress}"
    canvas.text(caption.title, FRect(line.topleft, (line.w / 2, line.h)), 20, bold=True)
    right = FRect(line.midtop, (line.w / 2, line.h))
    canvas.text(f"seed {caption.seed}  ·  {progress}", right, 16, align="midright")
    below = FRect(line.bottomleft, (line.w, 18))
    if caption.notice:
        canvas.text(caption.notice, below, 13, style.AMBER)
    elif scene.look.truth:
        canvas.text(caption.description, below, 13, style.MUTED)


def _legend(artist: Artist, scene: Scene) -> list[Key]:
    roles = {scene.role(seat) for seat in range(len(scene.setup.seats))}
    keys = [Key(*look, role or "stranger") for role, look in style.TOKENS.items() if role in roles]
    keys += artist.legend(scene)
    if scene.shows(Overlay.SEARCH) and scene.planner is not None:
        keys.append(Key(style.ARROW, style.BLUE, "search"))
    return keys
