"""The timeline and the buttons."""

from collections.abc import Sequence

from pygame import FRect

from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas
from adhoclab.viz.drawing.style import Spot
from adhoclab.viz.window.commands import Command
from adhoclab.viz.window.keys import key_name
from adhoclab.viz.window.playback import Playback

CONTROLS_HEIGHT = 62
TELLING = 0.2  # the least change in a belief that is marked on the timeline

Button = tuple[FRect, Command]


def draw_timeline(canvas: Canvas, line: FRect, playback: Playback) -> FRect:
    """It spans the steps played so far. Returns the box in which a click seeks."""
    last, buffers = playback.last, playback.buffers
    status = f"{last} step{'s' * (last != 1)}{'' if playback.has_ended else ' so far'}"
    if playback.position == last and any(buffer.is_thinking for buffer in buffers):
        status = "thinking…"
    if not playback.game:
        status += f"  ·  {playback.speed} a second"
    canvas.text(status, line, 12, style.MUTED, "midright")
    track = FRect(line.x + 6, line.centery - 2, line.w - 216, 4)
    per_step = track.w / max(last, 1)
    canvas.box(track, style.LINE, 2)
    canvas.box(FRect(track.topleft, (playback.position * per_step, track.h)), style.MUTED, 2)
    for number, (_, instant, _) in enumerate(playback.sides()):
        y = track.centery + 12 * (number - (len(buffers) - 1) / 2)  # the first episode's above
        for x in {round(it.step * per_step) for it in instant.history.events_in(-1, last)}:
            canvas.stamp(style.DIAMOND, (track.x + x, y), 4.5, style.YELLOW)
        telling = (it for it in instant.reasons if abs(it.change) >= TELLING)
        for x in {round(it.step * per_step) for it in telling}:
            canvas.box(FRect(track.x + x - 1, y - 12 + 18 * number, 2, 6), style.AMBER)
    knob = track.x + playback.position * per_step, track.centery
    canvas.stamp(style.CIRCLE, knob, 8, style.TEXT)
    canvas.hint(room := track.inflate(0, line.h - track.h), "timeline")
    return room


def draw_buttons(
    canvas: Canvas, line: FRect, groups: Sequence[Sequence[Command]], mouse: Spot
) -> list[Button]:
    """Groups spread along a line. Where it is short, the less needed keep only their keys."""

    def width(command: Command) -> float:
        label = "Pause" if command.label == "Play" else command.label  # so that nothing jumps
        return canvas.width_of(label, 12) + 16

    for rank in (2, 1, 0):
        shown = ([each for each in group if each.label and each.rank <= rank] for group in groups)
        rows = [row for row in shown if row]
        if (spare := line.w + 3 - sum(width(each) + 3 for row in rows for each in row)) >= 0:
            break
    buttons, x = [], line.x
    for row in rows:
        for command in row:
            box = FRect(x, line.y, width(command), line.h)
            buttons.append(draw_button(canvas, box, command, mouse))
            x = box.right + 3
        x += spare / (len(rows) - 1)
    return buttons


def draw_button(canvas: Canvas, box: FRect, command: Command, mouse: Spot) -> Button:
    fill = style.mix(style.GRID, style.BLUE, 0.4 * command.lit)
    canvas.box(box, style.mix(fill, style.TEXT, 0.12 * box.collidepoint(mouse)), 6)
    canvas.text(command.label, box, 12, style.TEXT, "center")
    canvas.hint(box, command.meaning + "".join(f" ({key_name(key)})" for key in command.keys[:1]))
    return box, command
