"""The timeline, the buttons and the help."""

import math
from collections.abc import Sequence

from pygame import FRect

from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas, cut
from adhoclab.viz.drawing.style import Spot
from adhoclab.viz.window.commands import Command
from adhoclab.viz.window.playback import Playback

CONTROLS_HEIGHT = 66

_KEY_NAMES = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "Esc"}
_MOUSE = (
    ("Click", "Inspect an agent"),
    ("Wheel", "Zoom the board, or scroll the table"),
    ("Drag", "Pan the board, or scrub the timeline"),
)


def draw_timeline(canvas: Canvas, line: FRect, playback: Playback) -> FRect:
    """It spans the steps played so far. Returns the box in which a click seeks."""
    buffer = playback.buffer
    status = f"{buffer.last} steps{' so far' if buffer.ending is None else ''}"
    if buffer.is_thinking and playback.position == buffer.last:
        status = "thinking…"
    if not playback.piloted:
        status += f"  ·  {playback.speed} a second"
    canvas.text(status, line, 12, style.MUTED, "midright")
    track = FRect(line.x + 6, line.centery - 2, line.w - 250, 4)
    per_step = track.w / max(buffer.last, 1)
    canvas.box(track, style.LINE, 2)
    canvas.box(FRect(track.topleft, (playback.position * per_step, track.h)), style.BLUE, 2)
    for x in {round(event.step * per_step) for event in buffer.history.events_in(-1, buffer.last)}:
        canvas.stamp(style.DIAMOND, (track.x + x, track.centery), 5, style.YELLOW)
    knob = track.x + playback.position * per_step, track.centery
    canvas.stamp(style.CIRCLE, knob, 8, style.TEXT)
    return track.inflate(0, line.h - track.h)


def draw_buttons(
    canvas: Canvas, line: FRect, groups: Sequence[Sequence[Command]], mouse: Spot
) -> list[tuple[FRect, Command]]:
    """Groups spread along a line. Returns where each button fell."""

    def width(command: Command) -> float:
        return max(canvas.width_of(command.label, 12) + 22, 60 if len(command.label) > 1 else 0)

    rows = [row for group in groups if (row := [each for each in group if each.label])]
    spare = line.w + 4 - sum(width(command) + 4 for row in rows for command in row)
    buttons, x = [], line.x
    for row in rows:
        for command in row:
            box = FRect(x, line.y, width(command), line.h)
            fill = style.mix(style.GRID, style.BLUE, 0.4 * command.lit)
            canvas.box(box, style.mix(fill, style.TEXT, 0.12 * box.collidepoint(mouse)), 6)
            canvas.text(command.label, box, 12, style.TEXT, "center")
            buttons.append((box, command))
            x = box.right + 4
        x += spare / (len(rows) - 1)
    return buttons


def draw_help(canvas: Canvas, groups: Sequence[Sequence[Command]]) -> None:
    entries = [
        ("  ".join(_KEY_NAMES.get(key, key.title()) for key in command.keys), command.meaning)
        for group in groups
        for command in group
    ] + list(_MOUSE)
    rows = math.ceil(len(entries) / 2)
    area = canvas.area
    canvas.wash([area.topleft, area.topright, area.bottomright, area.bottomleft], style.PAGE, 0.8)
    sheet = FRect(0, 0, 880, 84 + 26 * rows).move_to(center=area.center)
    canvas.box(sheet.inflate(2, 2), style.LINE, 13)
    canvas.box(sheet, style.CARD, 12)
    canvas.text("Keys and mouse", FRect(sheet.x + 32, sheet.y + 18, 400, 30), 20, bold=True)
    columns = cut(FRect(sheet.x + 32, sheet.y + 60, sheet.w - 64, 26), 1, 1, gap=24)
    for number, (keys, meaning) in enumerate(entries):
        left, right = cut(columns[number // rows].move(0, 26 * (number % rows)), 1, 4)
        canvas.text(keys, left, 13, style.BLUE, bold=True)
        canvas.text(meaning, right, 13)
