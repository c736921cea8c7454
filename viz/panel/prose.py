"""The cards that speak in sentences: the verdict, its reasons, expectations and a game's score."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pygame import FRect

from adhoclab.sim.debrief import brief
from adhoclab.sim.frame import Role
from adhoclab.viz import verdicts
from adhoclab.viz.artist import Artist
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas
from adhoclab.viz.history import SUSPICION, Reason
from adhoclab.viz.instant import STRANGERS, Game, Instant
from adhoclab.viz.panel import widgets
from adhoclab.viz.panel.layout import Card
from adhoclab.viz.source import Score

LINE = 16
HEADLINE_HEIGHT = 84
MOST_LISTED = 5


class Entry(NamedTuple):
    """A line of a list."""

    mark: str
    colour: style.Colour  # of the mark
    words: str
    step: int | None = None  # where a click on it goes
    ink: style.Colour = style.TEXT


def headline(canvas: Canvas, artist: Artist, instant: Instant, is_narrow: bool) -> Card:
    """The learner's verdict and its best reason, or all about the inspected agent."""
    game, why = instant.game, ""
    if (seat := instant.selected) is not None:
        title, lines = _introduction(instant, seat), artist.inspect(instant, seat)
        if game and game.may_accuse and instant.is_stranger(seat) and not game.is_over:
            lines.append("X takes it back." if seat in game.accused else "X accuses it.")
    elif game and not instant.look.beliefs:
        title, lines = f"You are {instant.named(game.seat)}", [artist.riddle]
        if game.may_accuse:
            lines[0] += " Is anyone working against you? Click an agent, then Accuse."
    elif instant.learner is None:
        title, lines = "This team has no learner", []
    else:
        title, *lines = verdicts.verdict(instant)
        if reason := verdicts.why(instant):
            why = f"Why: at step {reason.step}, {sentence(instant, reason)}."

    def draw(box: FRect) -> None:
        canvas.box(box, style.CARD, 8)
        canvas.hint(box, "verdict")
        width = box.w - 28
        rest = [(words, style.TEXT) for words in canvas.wrapped(why, width, 12)]
        rest += [(words, style.MUTED) for it in lines for words in canvas.wrapped(it, width, 12)]
        rest = rest[: int((box.h - 34) / LINE)]
        line = FRect(box.x + 14, box.centery - 13 - LINE * len(rest) / 2, width, 25)
        size = min(max(19 * 0.96 * width / canvas.width_of(title, 19, True), 10), 19)
        canvas.text(title, line, size, bold=True)
        for number, (words, colour) in enumerate(rest):
            canvas.text(words, FRect(line.x, line.bottom + LINE * number, width, LINE), 12, colour)

    height = HEADLINE_HEIGHT + LINE * (is_narrow - (instant.learner is None))
    return Card(draw, height, height, height)


def _introduction(instant: Instant, seat: int) -> str:
    role, who = instant.role(seat), f"Agent {instant.label(seat)}"
    if instant.game and seat == instant.game.seat:
        return f"{who}: you"
    if role not in (None, Role.LEARNER, *STRANGERS):
        return f"The {role}"
    return f"{who}: {role}, {brief(instant.setup.seats[seat].policy)}" if role else who


def sentence(instant: Instant, reason: Reason) -> str:
    who = instant.named(*reason.seats) if reason.seats else "the team"
    if not reason.answer:
        return f"{who} {reason.words}"
    figures = f"{reason.before:.0%} → {reason.after:.0%}".replace(" ", "\N{NO-BREAK SPACE}")
    return f"{who} {reason.words} ({brief(reason.answer)} {figures})"


def log(canvas: Canvas, instant: Instant) -> Card:
    """What moved the belief, the latest first: about the inspected agent alone, if there is one."""
    seat = None if instant.selected == instant.learner else instant.selected
    reasons = [each for each in instant.reasons if seat is None or seat in each.seats]
    entries = [
        Entry(
            str(each.step),
            style.AMBER if each.answer == SUSPICION and each.change > 0 else style.MUTED,
            sentence(instant, each),
            each.step,
            style.TEXT if each.step == reasons[-1].step else style.MUTED,
        )
        for each in reasons[:-30:-1]
    ] or [Entry("", style.MUTED, "Nothing has moved it yet.", ink=style.MUTED)]
    return _listing(canvas, "What moved the belief", entries)._replace(
        least=70, wanted=86, most=330, width=385
    )


def facts(canvas: Canvas, artist: Artist, instant: Instant) -> Iterator[Card]:
    if entries := [Entry(name, style.MUTED, it) for name, it in artist.facts(instant).items()]:
        yield _listing(canvas, "State" if instant.look.truth else "View", entries)


def expectations(canvas: Canvas, instant: Instant) -> Iterator[Card]:
    """They tell what will happen, so they hide with the truth."""
    entries = []
    for number, (words, _) in enumerate(instant.script.expectations if instant.look.truth else ()):
        outcome = instant.history.outcomes.get(number)
        if not outcome or outcome.step > instant.frame.step:
            entries.append(Entry("○", style.MUTED, words, ink=style.MUTED))
        elif outcome.miss:
            entries.append(Entry("✗", style.RED, f"{words}. Missed: {outcome.miss}", outcome.step))
        else:
            entries.append(Entry("✓", style.GREEN, words, outcome.step))
    if entries:
        met = f"{sum(entry.mark == '✓' for entry in entries)} of {len(entries)} met"
        if len(entries) > MOST_LISTED:
            entries.sort(key=lambda entry: "✗○✓".index(entry.mark))
        yield _listing(canvas, "Expectations", entries, met)


def scores(canvas: Canvas, instant: Instant) -> Iterator[Card]:
    """At the end of a game: the person's accusation and steps, beside our learners'."""
    if not ((game := instant.game) and game.is_over and instant.is_last):
        return
    frame = instant.frame
    own = Score("You", frame.step, frame.finished, frame.metrics["reward"])
    entries = [Entry("●", style.BLUE, _result(own)), *_accusation(instant, game)]
    entries += [Entry("●", style.MUTED, _result(rival)) for rival in game.rivals]
    if game.is_scoring:
        entries.append(Entry("…", style.MUTED, "Our learners are playing", ink=style.MUTED))
    yield _listing(canvas, "Your game, and ours on this seed", entries)


def _result(score: Score) -> str:
    steps = f"{score.steps} step{'s' * (score.steps != 1)}"
    outcome = "finished" if score.finished else f"earned {score.reward:.4g}"
    return f"{score.name} {outcome} in {steps}"


def _accusation(instant: Instant, game: Game) -> list[Entry]:
    guilty, accused = instant.setup.seats_of(Role.ADVERSARY), sorted(game.accused)
    if not (guilty or accused):
        return []
    words = f"You accused {instant.named(*accused) if accused else 'nobody'}"
    if accused == guilty:
        return [Entry("✓", style.GREEN, f"{words}, and you were right")]
    truth = f"it was {instant.named(*guilty)}" if guilty else "there was no adversary"
    return [Entry("✗", style.RED, f"{words}, but {truth}")]


def _listing(canvas: Canvas, title: str, entries: Sequence[Entry], figure: str = "") -> Card:
    """As many whole entries as fit."""

    def draw(box: FRect) -> None:
        room = widgets.card(canvas, box, title, figure)
        indent = max(canvas.width_of(entry.mark, 12, True) for entry in entries) + 8
        line = FRect(room.x + indent, room.y - 2, room.w - indent, LINE)
        for number, entry in enumerate(entries):
            lines = canvas.wrapped(entry.words, line.w, 12)
            if (fitting := int((box.bottom - 3 - line.y) / LINE)) < len(lines):
                if number or fitting < 1:
                    return
                lines = (*lines[: fitting - 1], " ".join(lines[fitting - 1 :]))
            canvas.text(entry.mark, line.move_to(x=room.x), 12, entry.colour, bold=True)
            if entry.step is not None:
                canvas.steps.append((FRect(room.x, line.y, room.w, LINE * len(lines)), entry.step))
            for words in lines:
                canvas.text(words, line, 12, entry.ink)
                line = line.move(0, LINE)

    wanted = 34 + LINE * (min(len(entries), MOST_LISTED) + 1)  # with room for one to wrap
    return Card(draw, 34 + LINE, wanted, wanted + LINE * (len(entries) // 2))
