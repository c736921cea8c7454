"""What a world supplies in order to be drawn. Beliefs, layout, playback and export are shared."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import ClassVar

import numpy as np

from adhoclab.sim.frame import Frame, Role, Setup
from adhoclab.sim.policy import NO_ACTION
from adhoclab.viz import beliefs, reasons
from adhoclab.viz.drawing.painter import Painter
from adhoclab.viz.drawing.style import Spot
from adhoclab.viz.history import SUSPICION, History, Outcome, Reason, Sample
from adhoclab.viz.instant import Instant
from adhoclab.viz.options import Overlay
from adhoclab.viz.panel.widgets import Key
from adhoclab.viz.source import Script

NOTABLE_SUSPICION, NOTABLE_TYPE = 0.03, 0.15  # changes worth a line, where there are adversaries


class Artist(ABC):
    """Draws one episode. With the truth hidden, it may show only what `Instant.knows` allows."""

    moves: Sequence[tuple[int, int]]  # [action]: its offset
    torus: ClassVar[bool] = False
    shows_empty_seats: ClassVar[bool] = True  # whether one who leaves keeps a place on the board
    size: tuple[int, int]
    overlays: Sequence[Overlay] = (Overlay.SEARCH, Overlay.FUTURES, Overlay.TRAILS)  # it can draw
    reward_title = "Reward"
    most_reward: float | None = None
    reward_is_secret = False  # whether it would give the truth away
    riddle = "What are the others up to?"  # for a person who plays
    rivals: Sequence[tuple[str, str]] = ()  # learners, with estimators, who play their seed after
    numbers: ClassVar[Mapping[str, Sequence[float]]] = {}  # its settings that the window offers
    terms: ClassVar[Mapping[str, str]] = {}  # what hovering says of its own marks and titles

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.learners = setup.seats_of(Role.LEARNER)

    @abstractmethod
    def draw(self, painter: Painter, instant: Instant) -> None: ...

    @abstractmethod
    def legend(self, instant: Instant) -> list[Key]: ...

    def size_at(self, instant: Instant) -> tuple[int, int]:
        return self.size

    def moves_of(self, seat: int) -> Sequence[tuple[int, int]]:
        return self.moves

    def facts(self, instant: Instant) -> Mapping[str, str]:
        """What the board leaves out of the state, by name."""
        return {}

    def events(self, before: Frame, frame: Frame) -> list[Spot]:
        """The cells where a step earned its reward."""
        return []

    def sees(self, frame: Frame, learner: int, seat: int) -> bool:
        """Whether a learner saw what an agent has just done."""
        return self.setup.sees_actions or seat == learner

    def deed(self, frame: Frame, seat: int) -> str:
        """What an agent has just done."""
        if (action := frame.actions[seat]) == NO_ACTION:
            return "was away"
        verb = "went" if any(self.moves_of(seat)[action]) else "played"
        return f"{verb} {self.setup.actions_of(seat)[action]}"

    def witnessed(self, before: Frame, frame: Frame, learner: int, seat: int) -> str:
        """That, as far as a learner saw it."""
        return self.deed(frame, seat) if self.sees(frame, learner, seat) else "acted unseen"

    def grounds(self, before: Frame, frame: Frame, learner: int, seat: int) -> str:
        """Why a learner's suspicion of an agent has just changed."""
        return self.witnessed(before, frame, learner, seat)

    def reasons(self, before: Frame, frame: Frame, learner: int) -> Iterator[Reason]:
        """What moved a learner's belief in one step. An agent gets one line, suspicion first."""
        old, new = before.minds[learner], frame.minds[learner]
        was, now = (beliefs.suspicion(self.setup, mind) for mind in (old, new))
        doubted = np.flatnonzero(abs(now - was) >= NOTABLE_SUSPICION).tolist()
        for seat in doubted if "adversary" in old and "adversary" in new else ():
            words = self.grounds(before, frame, learner, seat)
            yield Reason(frame.step, (seat,), words, SUSPICION, was[seat], now[seat])
        taken = {*doubted, *np.flatnonzero(now > beliefs.SUSPECTED).tolist()}
        least = NOTABLE_TYPE if "adversary" in new else 0
        setup, deed = self.setup.as_seen(frame), partial(self.witnessed, before, frame, learner)
        for reason in reasons.of_types_and_tasks(setup, frame.step, old, new, deed):
            if taken.isdisjoint(reason.seats) and reason.change > least:
                yield reason

    def inspect(self, instant: Instant, seat: int) -> list[str]:
        """Up to two lines about one agent."""
        lines, frame, learner = [], instant.frame, instant.learner
        is_seen = instant.look.truth or (learner is not None and self.sees(frame, learner, seat))
        if frame.actions and is_seen:
            lines.append(f"It {self.deed(frame, seat)}")
        if believed := beliefs.spelled(instant, seat):
            lines.append(f"Believed: {believed}")
        if truth := beliefs.true_parameters(instant, seat):
            lines.append(f"Truth: {beliefs.listed(truth)}")
        return lines[-2:]

    def sample(self, frame: Frame) -> Sample:
        held = {seat: beliefs.followed(self.setup, frame.minds[seat]) for seat in self.learners}
        return Sample(frame.step, frame.metrics, held)

    def track(self, history: History, frame: Frame) -> None:
        """Note where the agents are, for their trails."""
        if "positions" in frame.state:
            history.positions[None].append(frame.state["positions"])

    def remember(self, history: History, script: Script, before: Frame, frame: Frame) -> None:
        """Add a frame to the history. The first comes `before` itself."""
        history.add(self.sample(frame), self.events(before, frame))
        history.actions.append(frame.actions)
        self.track(history, frame)
        history.notices += (notices := list(reasons.notices(self.setup, before, frame)))
        news = [
            Reason(it.step, (it.seat,), it.words, "", 0, 0) for it in notices if not it.is_secret
        ]
        for learner in self.learners if frame.step else ():
            moved = self.reasons(before, frame, learner)
            moved = (each for each in moved if all(each.seats != it.seats for it in news))
            history.reasons[learner] += reasons.strongest(moved) + news
        for number, expectation in enumerate(script.expectations):
            if number not in history.outcomes and (miss := expectation.miss(frame)) is not None:
                history.outcomes[number] = Outcome(frame.step, miss)
