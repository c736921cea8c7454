"""What a world supplies in order to be drawn. Layout, charts, playback and export are shared."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np

from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.debrief import brief
from adhoclab.sim.frame import Frame, Role, Setup
from adhoclab.viz.beliefs import questions
from adhoclab.viz.drawing.canvas import Canvas
from adhoclab.viz.drawing.painter import Painter
from adhoclab.viz.drawing.style import Colour, Spot
from adhoclab.viz.history import History, Outcome, Reason, Sample
from adhoclab.viz.instant import Instant
from adhoclab.viz.options import Overlay
from adhoclab.viz.panel.tables import type_table
from adhoclab.viz.panel.widgets import BeliefTable, Key
from adhoclab.viz.reasons import notices, of_types_and_tasks, strongest
from adhoclab.viz.source import Script


class Track(NamedTuple):
    """One line of the chart of beliefs."""

    column: int  # of `Artist.followed`
    name: str
    colour: Colour
    width: float = 2


class Artist(ABC):
    """Draws one episode. With the truth hidden, it may show only what `Instant.knows` allows."""

    moves: Sequence[tuple[int, int]]  # [action]: its offset
    torus: ClassVar[bool] = False
    has_adversaries: ClassVar[bool] = False  # whether its world ever has
    size: tuple[int, int]
    overlays: Sequence[Overlay] = (Overlay.SEARCH, Overlay.FUTURES, Overlay.TRAILS)  # it can draw
    reward_title = "Reward"
    most_reward: float | None = None
    reward_is_secret = False  # whether it would give the truth away
    belief_title = "Belief over time"
    riddle = "What are the others up to?"  # for a person who plays

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.learners = setup.seats_of(Role.LEARNER)

    @abstractmethod
    def draw(self, painter: Painter, instant: Instant) -> None: ...

    @abstractmethod
    def legend(self, instant: Instant) -> list[Key]: ...

    def events(self, before: Frame, frame: Frame) -> list[Spot]:
        """The cells where a step earned its reward."""
        return []

    def verdict(self, instant: Instant) -> list[str]:
        """A headline of what the learner believes, and a line on the truth."""
        asked, who = questions(instant.setup, instant.belief), instant.learner_name
        if not asked:
            return [f"{who} holds no belief"]
        subject = "task" if asked[0].seat is None else "type"
        asked = asked[: 1 if subject == "task" else None]
        bets = [question for question in asked if question.bet]
        if not bets:
            headline = f"{who} is unsure of the {subject}"
        elif len(asked) == 1:
            headline = (
                f"{who} bets on {brief(str(bets[0].bet))} ({bets[0].probabilities.max():.0%})"
            )
        else:
            headline = f"{who} bets on a type for {len(bets)} of {len(asked)} teammates"
        if not instant.look.truth:
            return [headline, f"The truth is hidden. Which {subject} do you see?"]
        if len(asked) == 1:
            return [headline, f"The true {subject} is {brief(asked[0].truth)}."]
        right = sum(question.bet == question.truth for question in asked)
        return [headline, f"It has {right} of {len(asked)} right."]

    def why(self, instant: Instant) -> Reason | None:
        """What has done most for the belief in the headline."""
        for question in questions(instant.setup, instant.belief):
            if question.bet:
                return support(instant, question.bet, question.seat)
        return None

    def reasons(self, before: Frame, frame: Frame, learner: int) -> Iterable[Reason]:
        """What moved a learner's belief in one step."""
        old, new = before.minds[learner], frame.minds[learner]
        return of_types_and_tasks(self.setup, frame.step, old, new, partial(self.deed, frame))

    def deed(self, frame: Frame, seat: int) -> str:
        """What an agent has just done."""
        action = frame.actions[seat]
        return (
            f"{'went' if any(self.moves[action]) else 'played'} {self.setup.action_names[action]}"
        )

    def inspect(self, instant: Instant, seat: int) -> list[str]:
        """Up to two lines about one agent."""
        lines = [f"It {self.deed(instant.frame, seat)}"] if instant.frame.actions else []
        asked = questions(instant.setup, instant.belief)
        return lines + [f"Believed: {question}" for question in asked if question.seat == seat]

    def table(self, canvas: Canvas, instant: Instant) -> BeliefTable:
        """What the learner believes of each agent. Its belief in each task is drawn for all."""
        return type_table(canvas, instant)

    def followed(self, mind: Fields) -> Floats:
        """The probabilities that are worth a chart, as a flat array. It may be empty."""
        return np.concatenate([[], *(each.probabilities for each in questions(self.setup, mind))])

    def tracks(self, instant: Instant) -> list[Track]:
        """Which of those to chart, the most important first: each task, or else likeliest types."""
        tracks, start = [], 0
        for question in questions(self.setup, instant.belief):
            if question.seat is None:
                order = np.argsort(-question.probabilities).tolist()
                return [Track(task, "", question.colour(task)) for task in order]
            answer = question.likeliest
            tracks.append(
                Track(start + answer, instant.named(question.seat), question.colour(answer))
            )
            start += len(question.answers)
        return tracks

    def sample(self, frame: Frame) -> Sample:
        beliefs = {seat: self.followed(frame.minds[seat]) for seat in self.learners}
        return Sample(frame.step, frame.metrics, beliefs)

    def remember(self, history: History, script: Script, before: Frame, frame: Frame) -> None:
        """Add a frame to the history. The first comes `before` itself."""
        history.add(self.sample(frame), self.events(before, frame))
        history.actions.append(frame.actions)
        if "positions" in frame.state:
            history.positions.append(frame.state["positions"])
        history.notices += (changes := list(notices(self.setup, before, frame)))
        news = [
            Reason(it.step, (it.seat,), it.words, "", 0, 0) for it in changes if not it.is_secret
        ]
        for learner in self.learners if frame.step else ():
            reasons = self.reasons(before, frame, learner)
            moved = (each for each in reasons if all(each.seats != it.seats for it in news))
            history.reasons[learner] += strongest(moved) + news
        for number, expectation in enumerate(script.expectations):
            if number not in history.outcomes and (miss := expectation.miss(frame)) is not None:
                history.outcomes[number] = Outcome(frame.step, miss)


def support(instant: Instant, answer: str, seat: int | None) -> Reason | None:
    """The step that most raised a belief about a seat, or about the task."""
    rises = (each for each in instant.reasons if each.answer == answer and each.change > 0)
    about = (each for each in rises if seat is None or seat in each.seats)
    return max(about, key=lambda each: each.change, default=None)
