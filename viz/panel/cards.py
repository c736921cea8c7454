"""The side panel: what the learner believes, how it came to, and what it plans."""

from pygame import FRect

from adhoclab.sim.frame import Role
from adhoclab.viz.artist import Artist
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas, cut
from adhoclab.viz.drawing.painter import ranks
from adhoclab.viz.instant import Instant
from adhoclab.viz.panel import widgets
from adhoclab.viz.panel.charts import Line, draw_chart
from adhoclab.viz.panel.tables import task_table

GAP = 8
HEADLINE_HEIGHT = 74
LEAST_CHART_HEIGHT = 100


def draw_panel(canvas: Canvas, box: FRect, artist: Artist, instant: Instant) -> None:
    table = artist.table(canvas, instant)
    if (tasks := task_table(canvas, instant)).rows:
        height = widgets.TABLE_MARGINS - 20 + min(len(tasks.rows), 4) * widgets.ROW
        widgets.draw_table(canvas, box.move_to(y=box.bottom - height, h=height), instant, tasks)
        box = box.move_to(h=box.h - height - GAP)
    spare = box.h - HEADLINE_HEIGHT - 3 * GAP
    rows = min(
        len(table.rows), (spare - 2 * LEAST_CHART_HEIGHT - widgets.TABLE_MARGINS) // widgets.ROW
    )
    table_height = widgets.TABLE_MARGINS + rows * widgets.ROW if rows else -GAP
    charts = (spare - table_height) / 2
    headline, beliefs, upper, lower = cut(
        box, HEADLINE_HEIGHT, table_height, charts, charts, gap=GAP, down=True
    )
    _draw_headline(canvas, headline, artist, instant)
    if rows:
        widgets.draw_table(canvas, beliefs, instant, table)

    samples = [*instant.history.before(instant.frame.step), artist.sample(instant.frame)]
    steps = [sample.step for sample in samples]
    belief, search = cut(upper, 3, 2, gap=GAP)
    error, reward = cut(lower, 3, 2, gap=GAP)

    def chart(room: FRect, lines: list[Line], otherwise: str, top: float = 1) -> None:
        if lines:
            draw_chart(canvas, room, steps, lines, top)
        else:
            canvas.text(otherwise, room, 12, style.MUTED, "center")

    def measure(name: str) -> list[float]:
        return [sample.metrics[name] for sample in samples]

    held = [sample.beliefs[instant.learner] for sample in samples if instant.learner is not None]
    lines = [
        Line(name, colour, [beliefs[column] for beliefs in held], width)
        for column, name, colour, width in artist.tracks(instant)
    ]
    chart(widgets.card(canvas, belief, artist.belief_title), lines, "No beliefs")

    _draw_search(canvas, search, instant)

    errors = [name for name in instant.frame.metrics if name.endswith(("_error", "_alarm"))]
    lines = [
        Line(name.removesuffix("_error").replace("_", " "), style.series(i), measure(name))
        for i, name in enumerate(errors if instant.look.truth else [])
    ]
    reason = "Nothing to score" if instant.look.truth else "Hidden with the truth"
    chart(widgets.card(canvas, error, "Error of the beliefs"), lines, reason)

    most = artist.most_reward
    figure = f"{instant.frame.metrics['reward']:g}" + (f" of {most:g}" if most else "")
    room = widgets.card(canvas, reward, artist.reward_title, figure)
    chart(room, [Line("", style.YELLOW, measure("reward"))], "", most or max(1, *measure("reward")))


def _draw_headline(canvas: Canvas, box: FRect, artist: Artist, instant: Instant) -> None:
    """The learner's verdict, or all about the selected agent."""
    if (seat := instant.look.selected) is not None:
        role, policy = instant.role(seat), instant.setup.seats[seat].policy
        who = "The prey" if role == Role.PREY else f"Agent {seat}"
        title = f"{who}: {role}, {policy}" if role and role != Role.PREY else who
        lines = artist.inspect(instant, seat)
    elif instant.learner is None:
        title, lines = "This team has no learner", []
    else:
        title, *lines = artist.verdict(instant)
    canvas.box(box, style.CARD, 8)
    line = FRect(box.x + 14, box.centery - 13 - 9 * len(lines), box.w - 28, 26)
    canvas.text(title, line, 17 if len(lines) > 1 else 20, bold=True)
    for number, words in enumerate(lines):
        below = FRect(line.x, line.bottom + 18 * number, line.w, 18)
        canvas.text(words, below, 12 if len(lines) > 1 else 13, style.MUTED)


def _draw_search(canvas: Canvas, box: FRect, instant: Instant) -> None:
    if (seat := instant.planner) is None:
        room = widgets.card(canvas, box, "Search")
        canvas.text("No search at this step", room, 12, style.MUTED, "center")
        return
    room = widgets.card(canvas, box, f"Search by {seat}")
    visits, values = instant.search(seat)
    widths = 42, 126, 48
    titles = cut(FRect(room.x, box.y + 7, room.w, 18), *widths, gap=6)[1:]
    for title, cell in zip(("visits", "value"), titles, strict=True):
        canvas.text(title, cell, 11, style.MUTED, "midright")
    worths = ranks(visits, values)
    for action, row in enumerate(cut(room, *[1] * len(visits), down=True)):
        name, count, value = cut(row, *widths, gap=6)
        ink = style.TEXT if action == instant.following.actions[seat] else style.MUTED
        colour = style.mix(style.LINE, style.BLUE, 0.3 + 0.7 * worths[action])
        canvas.text(instant.setup.action_names[action], name, 12, ink, bold=ink == style.TEXT)
        widgets.bar(
            canvas, count, visits[action] / max(visits.max(), 1), colour, f"{visits[action]:.0f}"
        )
        canvas.text(_figure(values[action]) if visits[action] else "–", value, 12, ink, "midright")


def _figure(value: float) -> str:
    return f"{value:.{3 if abs(value) < 10 else 1 if abs(value) < 1000 else 0}f}"
