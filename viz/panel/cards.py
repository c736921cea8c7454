"""Which cards an instant has: what the learner believes, why, what it plans, and how it fares."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from pygame import FRect

from adhoclab.sim.frame import Role
from adhoclab.viz import beliefs
from adhoclab.viz.artist import Artist
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas
from adhoclab.viz.instant import Instant
from adhoclab.viz.panel import insides, prose, widgets
from adhoclab.viz.panel.charts import Line, draw_chart
from adhoclab.viz.panel.layout import Card
from adhoclab.viz.panel.tables import FEW, agent_table, task_table

CHART_HEIGHTS = (92, 110, 260)
_ERROR_COLOURS = {
    "adversary_error": style.RED,
    "false_alarm": style.AMBER,
    "type_error": style.TEXT,
    "parameter_error": style.MUTED,
    "task_error": style.GREY,
}


class Track(NamedTuple):
    """One line of the chart of beliefs."""

    column: int  # of `beliefs.followed`
    name: str
    colour: style.Colour
    width: float = 2


def cards_of(canvas: Canvas, artist: Artist, instant: Instant, width: float) -> Iterator[Card]:
    """Only those that have something to show, the most important first."""
    yield prose.headline(canvas, artist, instant, is_narrow=width < 450)
    yield from prose.scores(canvas, instant)
    yield from prose.facts(canvas, artist, instant)
    yield from prose.expectations(canvas, instant)
    yield from insides.cloud(canvas, instant)
    tasks, agents = task_table(canvas, instant), agent_table(canvas, instant)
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
    is_wary = beliefs.is_wary(instant)
    tracks = _suspects(instant) if is_wary else _answers(artist, instant)
    lines = [
        Line(name, colour, [each[column] if column < len(each) else 0 for each in held], width)
        for column, name, colour, width in tracks
    ]
    yield chart("Suspicion over time" if is_wary else "Belief over time", lines, 215)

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


def _suspects(instant: Instant) -> list[Track]:
    """The most important first."""
    tracks: list[Track] = []
    for place, seat in enumerate(beliefs.by_suspicion(instant)):
        name, colour = instant.named(seat), style.token(instant.role(seat))[1]
        if instant.role(seat) == Role.ADVERSARY or seat == instant.selected:
            tracks.insert(0, Track(seat, name, colour))
        elif instant.belief["adversary"][seat] > beliefs.DOUBTED:
            tracks.append(Track(seat, name, style.AMBER))
        elif place < FEW:
            tracks.append(Track(seat, "", style.mix(colour, style.CARD, 0.35), 1))
    return tracks[: 2 * FEW]


def _answers(artist: Artist, instant: Instant) -> list[Track]:
    """Each task, or else each teammate's likeliest type."""
    tracks, start = [], len(artist.setup.seats)
    for question in beliefs.questions(artist.setup, instant.belief):
        if question.seat is None:
            order = (-question.probabilities).argsort().tolist()
            return [Track(start + task, "", question.colour(task)) for task in order]
        answer, name = question.likeliest, instant.named(question.seat)
        if question.seat in instant.present:
            tracks.append(Track(start + answer, name, question.colour(answer)))
        start += len(question.answers)
    return tracks
