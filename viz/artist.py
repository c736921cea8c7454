"""What a world supplies in order to be drawn. Layout, charts, playback and export are shared."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.frame import Frame, Role, Setup
from adhoclab.viz.beliefs import brief, questions
from adhoclab.viz.drawing.canvas import Canvas
from adhoclab.viz.drawing.painter import Painter
from adhoclab.viz.drawing.style import Colour, Spot
from adhoclab.viz.history import History, Sample
from adhoclab.viz.instant import Instant
from adhoclab.viz.options import Overlay
from adhoclab.viz.panel.tables import type_table
from adhoclab.viz.panel.widgets import BeliefTable, Key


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
    size: tuple[int, int]
    overlays: Sequence[Overlay] = (Overlay.SEARCH,)  # those that it can draw
    reward_title = "Reward"
    most_reward: float | None = None
    belief_title = "Belief over time"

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
        asked, who = questions(self.setup, instant.belief), instant.learner_name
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

    def inspect(self, instant: Instant, seat: int) -> list[str]:
        """Up to two lines about one agent."""
        lines = [f"At {tuple(instant.frame.state['positions'][seat].tolist())}"]
        if instant.frame.actions:
            lines[0] += f", after playing {self.setup.action_names[instant.frame.actions[seat]]}"
        asked = questions(self.setup, instant.belief)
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
            tracks.append(Track(start + answer, f"agent {question.seat}", question.colour(answer)))
            start += len(question.answers)
        return tracks

    def sample(self, frame: Frame) -> Sample:
        beliefs = {seat: self.followed(frame.minds[seat]) for seat in self.learners}
        return Sample(frame.step, frame.metrics, beliefs)

    def remember(self, history: History, before: Frame, frame: Frame) -> None:
        history.add(self.sample(frame), self.events(before, frame))
