"""What the picture of foraging says, beyond what that of any world does."""

from typing import ClassVar, cast

import numpy as np

from adhoclab.sim.foraging.rules import OFFSETS
from adhoclab.sim.foraging.setup import ForagingSetup
from adhoclab.sim.frame import Frame
from adhoclab.viz.artist import Artist
from adhoclab.viz.drawing.painter import Painter
from adhoclab.viz.drawing.style import Spot
from adhoclab.viz.instant import Instant
from adhoclab.viz.options import Overlay
from adhoclab.viz.panel.widgets import Key
from adhoclab.viz.worlds.foraging import board, suspicion

_TERMS = {
    "item and weight": "It is lifted when the levels of those who load it add up to its weight. "
    "On small cells the weight is in tenths.",
    "loading": "The agent is heaving at the item that it faces. An adversary only pretends to.",
    "true cone": "What a teammate sees. In a crowd it is a miniature, until you click the agent.",
    "estimated cone": "What the learner thinks that a stranger sees.",
    "route": "The A* path to the item that an agent is after, which is outlined in its colour.",
    "in sight": "What the learner sees now. Dim cells it has seen before, and dark ones never.",
    "steps to finish": "The search's estimate of the steps left, if it takes this item next.",
    "Level": "How much it can lift, from 0 to 1.",
    "Radius": "How far it sees, as a share of the board's diagonal.",
    "Angle": "The width of its view cone, as a share of a full turn.",
    "Items collected": "The team's reward: one for each item.",
    "Particles": "Guesses at this agent's type and parameters, drawn in proportion to belief.",
    "Estimators": "OEATA's guesses at this agent's parameters. Each predicts its next item.",
    "hit": "It predicted the item that this agent last lifted.",
    "died": "It had missed too often, and was dropped at this agent's last pickup.",
    "born": "It was bred at this agent's last pickup, from the parameters of those that hit.",
}


class ForagingArtist(Artist):
    setup: ForagingSetup
    moves = OFFSETS
    shows_empty_seats = False
    reward_title = "Items collected"
    riddle = "Collect the items."
    rivals = ("task-uct", "bayes"), ("uct-h", "oeata-a")
    numbers: ClassVar = {"items": (5, 10, 20, 30, 50)}
    terms = _TERMS

    def __init__(self, setup: ForagingSetup) -> None:
        super().__init__(setup)
        self.size, self.most_reward = setup.size, len(setup.items)
        foggy = any(min(setup.seats[seat].parameters[1:]) < 1 for seat in self.learners)
        self.overlays = [overlay for overlay in Overlay if foggy or overlay != Overlay.FOG]
        self.walls = np.zeros(setup.size[::-1], bool)
        for x, y in setup.obstacles:
            self.walls[y, x] = True

    def draw(self, painter: Painter, instant: Instant) -> None:
        board.ForagingBoard(painter, instant, self.at(instant), self.walls).draw()

    def at(self, instant: Instant) -> ForagingSetup:
        return cast(ForagingSetup, instant.setup)

    def legend(self, instant: Instant) -> list[Key]:
        return board.legend(instant, self.at(instant))

    def events(self, before: Frame, frame: Frame) -> list[Spot]:
        collected = np.flatnonzero(before.state["present"] & ~frame.state["present"])
        return [self.setup.at(frame).items[item].position for item in collected]

    def sees(self, frame: Frame, learner: int, seat: int) -> bool:
        return board.is_seen(frame.minds[learner], self.setup, frame.state["positions"][seat])

    def witnessed(self, before: Frame, frame: Frame, learner: int, seat: int) -> str:
        return suspicion.deed(self.setup.at(frame), before, frame, learner, seat)

    def grounds(self, before: Frame, frame: Frame, learner: int, seat: int) -> str:
        deed = self.witnessed(before, frame, learner, seat)
        return suspicion.grounds(deed, before.minds[learner], frame.minds[learner], seat)

    def inspect(self, instant: Instant, seat: int) -> list[str]:
        lines = super().inspect(instant, seat)
        if instant.look.truth and (item := board.target(instant, self.at(instant), seat)):
            lines[-1] += f"; after the item of {item.weight:.2f} at {[*item.position]}"
        return lines
