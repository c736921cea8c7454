"""The small parts of the side panel: cards, bars, keys and tables."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from pygame import FRect

from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas, cut
from adhoclab.viz.drawing.style import Colour, Shape
from adhoclab.viz.instant import Instant

ROW = 26
TABLE_MARGINS = 54  # the titles above a table's rows, and the note below


class Key(NamedTuple):
    """One entry of a legend."""

    shape: Shape
    colour: Colour
    meaning: str


class Column(NamedTuple):
    title: str
    width: float  # relative to the others
    draw: Callable[[FRect, int], object]  # given a box, and the row's number


class BeliefTable(NamedTuple):
    rows: Sequence[int]
    columns: Sequence[Column]
    keys: Sequence[Key] = ()
    of_agents: bool = False  # whether the rows are seats, which a click selects


def card(canvas: Canvas, box: FRect, title: str, figure: str = "") -> FRect:
    """A titled card. Returns the room that is left in it."""
    canvas.box(box, style.CARD, 8)
    heading = FRect(box.x + 12, box.y + 7, box.w - 24, 18)
    canvas.text(title, heading, 12, style.MUTED, bold=True)
    if figure:
        canvas.text(figure, heading, 13, style.TEXT, "midright", bold=True)
    return FRect(heading.x, heading.bottom + 4, heading.w, box.h - 37)


def bar(canvas: Canvas, box: FRect, share: float, colour: Colour, figure: str) -> None:
    """A bar with its figure beside it."""
    track = FRect(box.x, box.centery - 4, box.w - 44, 8)
    canvas.box(track, style.LINE, 4)
    canvas.box(FRect(track.topleft, (track.w * share, track.h)), colour, 4)
    canvas.text(figure, box, 12, style.TEXT, "midright")


def gauge(canvas: Canvas, box: FRect, estimate: float, truth: float | None) -> None:
    """An estimate on a scale from 0 to 1, with a tick at the truth."""
    track = FRect(box.x + 4, box.centery - 1, box.w - 8, 2)
    canvas.box(track, style.LINE)
    if truth is not None:
        canvas.box(FRect(track.x + truth * track.w - 1, box.centery - 7, 2, 14), style.GREEN)
    canvas.stamp(style.CIRCLE, (track.x + estimate * track.w, box.centery), 4.5, style.TEXT)


def token(canvas: Canvas, box: FRect, instant: Instant, seat: int) -> None:
    shape, colour = style.TOKENS[instant.role(seat)]
    canvas.stamp(shape, box.center, 12, colour)
    canvas.text(str(seat), box, 11 if seat < 100 else 8, style.PAGE, "center", bold=True)


def legend(canvas: Canvas, line: FRect, keys: Iterable[Key]) -> None:
    """Keys from left to right, going on below the line when it is full."""
    x, y = line.topleft
    for shape, colour, meaning in keys:
        width = canvas.width_of(meaning, 11)
        if x + 17 + width > line.right:
            x, y = line.x, y + line.h
        canvas.stamp(shape, (x + 6, y + line.h / 2), 6, colour)
        canvas.text(meaning, FRect(x + 17, y, width + 1, line.h), 11, style.MUTED)
        x += width + 31


def draw_table(canvas: Canvas, box: FRect, instant: Instant, table: BeliefTable) -> None:
    """As many rows as fit, from where the person has scrolled to."""
    canvas.box(box, style.CARD, 8)
    line = FRect(box.x + 12, box.y + 4, box.w - 24, ROW)
    cells = cut(line, *(column.width for column in table.columns), gap=12)
    for column, cell in zip(table.columns, cells, strict=True):
        canvas.text(column.title, cell.inflate(10, 0).move(5, 0), 12, style.MUTED, bold=True)
    room = round((box.h - TABLE_MARGINS + 20 * (not table.keys)) / ROW)
    first = instant.look.scroll = max(0, min(instant.look.scroll, len(table.rows) - room))
    for place, row in enumerate(table.rows[first : first + room], 1):
        if table.of_agents:
            stripe = line.move(0, place * ROW).inflate(12, 0)
            canvas.agents.append((stripe, row))
            if row == instant.look.selected:
                canvas.box(stripe, style.FLOOR, 5)
        for column, cell in zip(table.columns, cells, strict=True):
            column.draw(cell.move(0, place * ROW), row)
    note = FRect(line.x, box.bottom - 23, line.w, 18)
    legend(canvas, note, table.keys)
    if room < len(table.rows):
        extent = f"{first + 1}–{first + room} of {len(table.rows)}"
        canvas.text(extent, note, 11, style.MUTED, "midright")
