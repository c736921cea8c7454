"""The small parts of the side panel: cards, bars, keys and tables."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from pygame import FRect

from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas, cut
from adhoclab.viz.drawing.style import Colour, Shape
from adhoclab.viz.instant import Instant

ROW = 22
KEY_LINE = 17
GUTTER = 10  # between columns


class Key(NamedTuple):
    """One entry of a legend."""

    shape: Shape
    colour: Colour
    meaning: str


class Column(NamedTuple):
    title: str
    width: float  # the least that it needs
    draw: Callable[[FRect, int], object]  # given a box, and the row's number
    rank: int = 0  # in a narrow table, the columns of the highest rank are left out first
    keys: Sequence[Key] = ()


class BeliefTable(NamedTuple):
    rows: Sequence[int]
    columns: Sequence[Column]
    of_agents: bool = False  # whether the rows are seats, which a click selects

    def height(self, rows: int) -> float:
        """With the titles above, and a line of keys below."""
        has_keys = len(self.rows) > rows or any(column.keys for column in self.columns)
        return 8 + ROW * (1 + min(rows, len(self.rows))) + KEY_LINE * has_keys


def card(canvas: Canvas, box: FRect, title: str, figure: str = "", term: str = "") -> FRect:
    """A titled card. Returns the room that is left in it."""
    canvas.box(box, style.CARD, 8)
    heading = FRect(box.x + 12, box.y + 7, box.w - 24, 18)
    canvas.hint(box, term or title)
    taken = canvas.width_of(figure, 12, True)
    canvas.text(title, heading.move_to(w=heading.w - taken), 12, style.MUTED, bold=True)
    if figure:
        canvas.text(figure, heading, 12, style.TEXT, "midright", bold=True)
    return FRect(heading.x, heading.bottom + 4, heading.w, box.h - 37)


def bar(canvas: Canvas, box: FRect, share: float, colour: Colour, figure: str) -> None:
    """A bar with its figure beside it."""
    track = FRect(box.x, box.centery - 4, box.w - 40, 8)
    canvas.box(track, style.LINE, 4)
    canvas.box(FRect(track.topleft, (track.w * share, track.h)), colour, 4)
    canvas.text(figure, box, 12, style.TEXT, "midright")


def gauge(
    canvas: Canvas, box: FRect, estimate: float, truth: float | None, low: float, high: float
) -> None:
    """An estimate on a scale, with a tick at the truth."""
    track = FRect(box.x + 4, box.centery - 1, box.w - 8, 2)

    def place(value: float) -> float:
        return track.x + track.w * (value - low) / (high - low or 1)

    canvas.box(track, style.LINE)
    if truth is not None:
        canvas.box(FRect(place(truth) - 1, box.centery - 7, 2, 14), style.GREEN)
    canvas.stamp(style.CIRCLE, (place(estimate), box.centery), 4.5, style.TEXT)


def token(canvas: Canvas, box: FRect, instant: Instant, seat: int) -> None:
    shape, colour = style.token(instant.role(seat))
    canvas.stamp(shape, box.center, 11, colour)
    name = instant.label(seat)
    canvas.text(name, box, 10 if len(name) < 3 else 8, style.PAGE, "center", bold=True)


def flowed(canvas: Canvas, width: float, keys: Iterable[Key]) -> list[tuple[Key, FRect]]:
    """Keys from left to right, in as many lines as they need."""
    placed: list[tuple[Key, FRect]] = []
    x = y = 0.0
    for key in keys:
        length = min(canvas.width_of(key.meaning, 11) + 18, width)
        if x + length > width:
            x, y = 0, y + KEY_LINE
        placed.append((key, FRect(x, y, length, KEY_LINE)))
        x += length + 12
    return placed


def legend(canvas: Canvas, box: FRect, keys: Iterable[Key]) -> None:
    """As many lines as the box holds."""
    for (shape, colour, meaning), place in flowed(canvas, box.w, keys):
        if place.bottom <= box.h + 1:
            place.move_ip(box.topleft)
            canvas.hint(place, meaning)
            canvas.stamp(shape, (place.x + 6, place.centery), 6, colour)
            canvas.text(meaning, place.move_to(x=place.x + 16, w=place.w - 16), 11, style.MUTED)


def draw_table(canvas: Canvas, box: FRect, instant: Instant, table: BeliefTable) -> None:
    """As many columns as fit, and as many rows, from where the person has scrolled to."""
    canvas.box(box, style.CARD, 8)
    line, columns = FRect(box.x + 12, box.y + 4, box.w - 24, ROW), list(table.columns)
    while sum(each.width + GUTTER for each in columns) > line.w + GUTTER and (
        rank := max(each.rank for each in columns)
    ):
        columns = [each for each in columns if each.rank < rank]
    cells = cut(line, *(column.width for column in columns), gap=GUTTER)
    for column, cell in zip(columns, cells, strict=True):
        canvas.hint(cell.move_to(h=box.h - 8), column.title)
        canvas.text(column.title, cell.move_to(w=cell.w + 8), 12, style.MUTED, bold=True)
    room, first = len(table.rows), 0
    if table.height(room) > box.h + 1:
        room = max(int((box.h + 1 - table.height(0)) / ROW), 1)
    if table.of_agents:
        first = instant.look.scroll = max(0, min(instant.look.scroll, len(table.rows) - room))
    for place, row in enumerate(table.rows[first : first + room], 1):
        if table.of_agents:
            stripe = line.move(0, place * ROW).inflate(12, 0)
            canvas.agents.append((stripe, row))
            if row == instant.selected:
                canvas.box(stripe, style.GRID, 5)
        for column, cell in zip(columns, cells, strict=True):
            column.draw(cell.move(0, place * ROW), row)
    note = FRect(line.x, box.bottom - KEY_LINE - 3, line.w, KEY_LINE)
    if room < len(table.rows):
        extent = f"{first + 1}–{first + room} of {len(table.rows)}"
        note.w -= canvas.text(extent, note, 11, style.MUTED, "midright").w / canvas.scale + 8
    legend(canvas, note, dict.fromkeys(key for column in columns for key in column.keys))
