"""Which cards an instant has: what the learner believes, why, what it plans, and how it fares."""

from collections.abc import Iterator
from functools import partial

from pygame import FRect

from adhoclab.viz.artist import Artist
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas
from adhoclab.viz.instant import Instant
from adhoclab.viz.panel import insides, prose, widgets
from adhoclab.viz.panel.charts import Line, draw_chart
from adhoclab.viz.panel.layout import Card
from adhoclab.viz.panel.tables import FEW, task_table

CHART_HEIGHTS = (92, 110, 260)
_ERROR_COLOURS = {
    "adversary_error": style.RED,
    "false_alarm": style.AMBER,
    "type_error": style.TEXT,
    "parameter_error": style.MUTED,
    "task_error": style.GREY,
}


def cards_of(canvas: Canvas, artist: Artist, instant: Instant, width: float) -> Iterator[Card]:
    """Only those that have something to show, the most important first."""
    yield prose.headline(canvas, artist, instant, is_narrow=width < 450)
    yield from prose.scores(canvas, instant)
    yield from prose.expectations(canvas, instant)
    yield from insides.cloud(canvas, instant)
    tasks, agents = task_table(canvas, instant), artist.table(canvas, instant)
    tables = [
        Card(
            partial(widgets.draw_table, canvas, instant=instant, table=table),
            *map(table.height, (min(3, len(table.rows)), FEW, len(table.rows))),
        )
        for table in (tasks, agents)
        if table.rows
    ]
    belief, error, reward = _charts(canvas, artist, instant)
    yield from tables[:1]
    if instant.look.beliefs and instant.history.reasons.get(instant.learner or 0):
        yield prose.log(canvas, instant)
    yield from [*belief, *tables[1:], *insides.search(canvas, instant), *reward, *error]


def _charts(canvas: Canvas, artist: Artist, instant: Instant) -> Iterator[list[Card]]:
    """Of belief, error and reward, each of which may be missing."""
    frame, look = instant.frame, instant.look
    samples = [*instant.history.before(frame.step), artist.sample(frame)]
    steps = [sample.step for sample in samples]

    def chart(
        title: str, lines: list[Line], width: float, top: float = 1, figure: str = ""
    ) -> list[Card]:
        def draw(box: FRect) -> None:
            draw_chart(canvas, widgets.card(canvas, box, title, figure), steps, lines, top)

        return [Card(draw, *CHART_HEIGHTS, width)] if lines else []

    def measure(name: str) -> list[float]:
        return [sample.metrics.get(name, 0) for sample in samples]

    held = [sample.beliefs[instant.learner] for sample in samples if instant.learner is not None]
    lines = [
        Line(name, colour, [each[column] if column < len(each) else 0 for each in held], width)
        for column, name, colour, width in artist.tracks(instant)
    ]
    yield chart(artist.belief_title, lines, 215)

    lines = [
        Line(name.removesuffix("_error").replace("_", " "), colour, measure(name), 2, name)
        for name, colour in _ERROR_COLOURS.items()
        if name in frame.metrics and look.truth and look.beliefs
    ]
    yield chart("Error of the beliefs", lines, 195)

    rewards, most = measure("reward"), artist.most_reward
    lines = [Line("", style.YELLOW, rewards)] * (look.truth or not artist.reward_is_secret)
    figure = f"{rewards[-1]:.4g}" + (f" of {most:g}" if most else "")
    yield chart(artist.reward_title, lines, 195, most or max(1, *rewards), figure)
