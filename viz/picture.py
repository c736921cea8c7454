"""The whole picture of one episode, or of two side by side, for the window and exports alike."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pygame import FRect

from adhoclab.sim.frame import Role
from adhoclab.viz.artist import Artist
from adhoclab.viz.beliefs import by_suspicion, questions
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.camera import LARGEST_CELL, Lens
from adhoclab.viz.drawing.canvas import Canvas, cut
from adhoclab.viz.drawing.painter import FUTURE, Painter
from adhoclab.viz.instant import Instant
from adhoclab.viz.options import Overlay
from adhoclab.viz.panel import layout, widgets
from adhoclab.viz.panel.cards import cards_of
from adhoclab.viz.panel.widgets import Key

MARGIN = 16
HEADER_HEIGHT = 60
LABEL_HEIGHT = 26
USUAL_LEGEND = 850  # its length in one line
BUSY, QUIET = 0.5, 0.33  # the share of the room that cards get, with beliefs to show and without

_PART_RING = style.ring(0.7, 0.65)


class Caption(NamedTuple):
    title: str
    seed: int
    description: str = ""  # left out while the truth is hidden, which it may give away
    notice: str = ""  # shown in its place


class Side(NamedTuple):
    """One episode of a picture."""

    artist: Artist
    instant: Instant
    label: str = ""


def draw_picture(
    canvas: Canvas, area: FRect, sides: Sequence[Side], caption: Caption
) -> list[Lens]:
    """Returns where each board fell."""
    look, is_alone = sides[0].instant.look, len(sides) == 1
    body, keys = area.inflate(-2 * MARGIN, -2 * MARGIN), _legend(sides)
    if not look.board_only:
        _draw_header(canvas, FRect(MARGIN, 8, body.w, 26), sides, caption)
        body = FRect(MARGIN, HEADER_HEIGHT, body.w, area.h - HEADER_HEIGHT - 10)

    def legend_height(width: float) -> float:
        """Room for the usual keys at least, so that the board holds still as they come and go."""
        if not (placed := widgets.flowed(canvas, width, keys)):
            return 0
        lines = max(placed[-1][1].bottom / widgets.KEY_LINE, math.ceil(USUAL_LEGEND / width))
        return min(lines, 4) * widgets.KEY_LINE + 6

    if not (is_alone or look.board_only):  # one legend serves both
        body.h -= (height := legend_height(body.w))
        widgets.legend(canvas, FRect(body.x, body.bottom + 6, body.w, height - 6), keys)
        keys = []
    lenses = []
    for side, room in zip(sides, cut(body, *[1] * len(sides), gap=2 * MARGIN), strict=True):
        artist, instant, _ = side
        if not is_alone:
            _draw_label(canvas, room.move_to(h=LABEL_HEIGHT - 4), side)
            room = room.move_to(y=room.y + LABEL_HEIGHT, h=room.h - LABEL_HEIGHT)
        if look.board_only:
            lenses.append(draw_board(canvas, room, artist, instant))
            continue
        is_busy = "adversary" in instant.belief or questions(instant.setup, instant.belief)
        share = QUIET if not is_busy else BUSY if room.w > 1000 else (BUSY + QUIET) / 2
        stage, columns = layout.split(room, artist.size_at(instant), legend_height, share)
        lenses.append(draw_board(canvas, stage, artist, instant))
        below = FRect(stage.x, stage.bottom + 6, stage.w, legend_height(stage.w) - 6)
        widgets.legend(canvas, below, keys)
        cards = list(cards_of(canvas, artist, instant, columns[0].w)) if columns else []
        for card, box in layout.arranged(cards, columns):
            card.draw(box)
    return lenses


def draw_board(canvas: Canvas, stage: FRect, artist: Artist, instant: Instant) -> Lens:
    size = artist.size_at(instant)
    lens = instant.look.camera.lens(size, stage, canvas.scale)
    is_open = artist.torus or instant.look.camera.zoom > 1
    overhang = 0 if is_open else min(max(lens.cell / 8, 6), MARGIN - 4)  # for rings on the border
    with canvas.clipped(lens.visible.inflate(2 * overhang, 2 * overhang)):
        artist.draw(painter := Painter(canvas, lens, size, artist.torus), instant)
        painter.notices(instant)
    return lens


def trimmed(canvas: Canvas, sizes: Sequence[tuple[int, int]]) -> tuple[int, int]:
    """The pixels that boards alone would fill on a canvas, with no empty sides."""
    count = len(sizes)
    columns, rows = map(max, zip(*sizes, strict=True))
    margins = 2 * MARGIN * count, 2 * MARGIN + LABEL_HEIGHT * (count > 1)
    width, height = canvas.area.w - margins[0], canvas.area.h - margins[1]
    cell = min(width / count / columns, height / rows, LARGEST_CELL)
    whole = FRect(0, 0, cell * columns * count + margins[0], cell * rows + margins[1])
    return canvas.pixels(whole).size


def _draw_header(canvas: Canvas, line: FRect, sides: Sequence[Side], caption: Caption) -> None:
    latest = max((side.instant for side in sides), key=lambda each: each.frame.step)
    progress = _progress(latest) if len(sides) == 1 else f"step {latest.frame.step}"
    right = canvas.text(f"seed {caption.seed}  ·  {progress}", line, 16, align="midright")
    canvas.text(caption.title, line.move_to(w=line.w - right.w / canvas.scale - 16), 20, bold=True)
    below = FRect(line.bottomleft, (line.w, 18))
    if caption.notice:
        canvas.text(caption.notice, below, 13, style.AMBER)
    elif latest.look.truth:
        canvas.text(caption.description, below, 13, style.MUTED)


def _draw_label(canvas: Canvas, line: FRect, side: Side) -> None:
    artist, instant, label = side
    words = _progress(instant) if instant.is_last else ""
    if not words and artist.most_reward and artist.most_reward > 1:
        words = f"{instant.frame.metrics['reward']:g} of {artist.most_reward:g}"
    right = canvas.text(words, line, 14, align="midright", bold=instant.is_last)
    room = line.move_to(w=line.w - right.w / canvas.scale - 12)
    size = min(max(14 * 0.96 * room.w / max(canvas.width_of(label, 14, True), 1), 10), 14)
    canvas.text(label, room, size, style.BLUE, bold=True)


def _progress(instant: Instant) -> str:
    ending = "finished at " if instant.frame.finished else "ended at " * instant.is_last
    return f"{ending}step {instant.frame.step}"


def _legend(sides: Sequence[Side]) -> list[Key]:
    keys = []
    for artist, instant, _ in sides:
        seats = range(len(instant.setup.seats)) if artist.shows_empty_seats else instant.present
        roles = {instant.role(seat) for seat in seats}
        names = {None: "stranger", Role.ABSENT: "empty seat"}
        names[Role.LEARNER] = "you" if instant.game else "learner"
        for role in dict.fromkeys([*style.TOKENS, *roles]):
            keys += [Key(*style.token(role), names.get(role, str(role)))] * (role in roles)
        if by_suspicion(instant):
            keys.append(Key(_PART_RING, style.AMBER, "suspicion"))
        keys += artist.legend(instant)
        shown = {overlay for overlay in artist.overlays if instant.shows(overlay)}
        if Overlay.SEARCH in shown and instant.planner is not None:
            keys.append(Key(style.ARROW, style.BLUE, "search"))
        if Overlay.FUTURES in shown and "futures" in instant.belief:
            keys.append(Key(style.DASH, FUTURE, "imagined future"))
        if Overlay.TRAILS in shown:
            keys.append(Key(style.DASH, style.GREY, "trail"))
    return list({key.meaning: key for key in keys}.values())
