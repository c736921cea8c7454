"""What lies over the picture: the help, the settings, a mistake, and the explanation on hover."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

from pygame import FRect

from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas, cut
from adhoclab.viz.drawing.style import Spot
from adhoclab.viz.window.commands import Command
from adhoclab.viz.window.controls import Button, draw_button
from adhoclab.viz.window.keys import key_name
from adhoclab.viz.window.playback import Playback

LINE = 17

_MOUSE = (
    ("Hover", "Explain a term, a type or a mark"),
    ("Click", "Inspect an agent, or go to a line's step"),
    ("Wheel", "Zoom the board, or scroll the table"),
    ("Drag", "Pan the board, or scrub the timeline"),
)


def draw_help(canvas: Canvas, groups: Sequence[Sequence[Command]]) -> None:
    entries = [
        ("  ".join(map(key_name, command.keys)), command.meaning)
        for group in groups
        for command in group
    ] + list(_MOUSE)
    rows = math.ceil(len(entries) / 2)
    height = min(26, (canvas.area.h - 100) / rows)
    room = _sheet(canvas, "Keys and mouse", (min(880, canvas.area.w - 16), 76 + height * rows))
    columns = cut(room.move_to(h=height), 1, 1, gap=16)
    for number, (keys, meaning) in enumerate(entries):
        left, right = cut(columns[number // rows].move(0, height * (number % rows)), 1, 4)
        canvas.text(keys, left, 12, style.BLUE, bold=True)
        canvas.text(meaning, right, 12)


def draw_settings(
    canvas: Canvas, playback: Playback, terms: Mapping[str, str], mouse: Spot
) -> list[Button]:
    """Each setting between two arrows, and the command that gives the same episode."""
    assert playback.dealer
    offers, buttons = playback.offers, []
    command = canvas.wrapped(playback.dealer.origin.command(), 690, 13)
    room = _sheet(canvas, "Settings", (760, 122 + 34 * len(offers) + LINE * len(command)))
    for number, (key, value, choices) in enumerate(offers):
        line = FRect(room.x, room.y + 34 * number, room.w, 28)
        name, back, shown, forth, meaning = cut(line, 140, 30, 150, 30, 330, gap=6)
        canvas.text(key, name, 13, style.MUTED)
        canvas.text(value, shown, 13, style.TEXT, "center", bold=True)
        canvas.text(terms.get(f"{key}={value}", ""), meaning, 11, style.MUTED)
        place = choices.index(value) if value in choices else None
        for box, label, by in ((back, "◀", -1), (forth, "▶", 1)):
            choice = choices[0 if place is None else (place + by) % len(choices)]
            change = Command((), f"{key} = {choice}", partial(playback.change, key, choice), label)
            buttons.append(draw_button(canvas, box, change, mouse))
    line = FRect(room.x, room.y + 34 * len(offers) + 6, room.w, LINE)
    is_dealing = playback.dealer.is_dealing
    canvas.text("Setting up…" if is_dealing else "From a terminal:", line, 12, style.MUTED)
    for number, words in enumerate(command, 1):
        canvas.text(words, line.move(0, LINE * number + 4), 13, style.BLUE)
    return buttons


def draw_mistake(canvas: Canvas, words: str) -> None:
    width = canvas.area.w - 64
    lines = [line for part in words.splitlines() for line in canvas.wrapped(part, width)][:5]
    banner = FRect(16, 6, width + 32, 20 + LINE * len(lines))
    canvas.box(banner.inflate(4, 4), style.RED, 9)
    canvas.box(banner, style.CARD, 8)
    for number, line in enumerate(lines):
        canvas.text(line, FRect(32, banner.y + 10 + LINE * number, width, LINE))


def draw_tip(canvas: Canvas, words: str, mouse: Spot) -> None:
    if not (lines := canvas.wrapped(words, 300, 12)[:12]):
        return
    width = min(max(canvas.width_of(line, 12) for line in lines), 600) + 22
    tip = FRect(mouse[0] + 12, mouse[1] + 18, width, 12 + LINE * len(lines))
    if tip.bottom > canvas.area.h:
        tip.bottom = mouse[1] - 18
    tip.clamp_ip(canvas.area)
    canvas.box(tip, style.TEXT, 6)
    for number, line in enumerate(lines):
        place = FRect(tip.x + 10, tip.y + 6 + LINE * number, width - 20, LINE)
        canvas.text(line, place, 12, style.PAGE)


def _sheet(canvas: Canvas, title: str, size: Spot) -> FRect:
    """It covers all that the mouse could point at. Returns the room under its title."""
    area = canvas.area
    canvas.wash([area.topleft, area.topright, area.bottomright, area.bottomleft], style.PAGE, 0.7)
    canvas.hints.clear()
    canvas.agents.clear()
    sheet = FRect((0, 0), size).move_to(center=area.center)
    canvas.box(sheet.inflate(2, 2), style.LINE, 13)
    canvas.box(sheet, style.CARD, 12)
    canvas.text(title, FRect(sheet.x + 24, sheet.y + 16, 400, 30), 20, bold=True)
    return FRect(sheet.x + 24, sheet.y + 56, sheet.w - 48, sheet.h - 76)
