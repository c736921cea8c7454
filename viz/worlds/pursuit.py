"""How both pursuits are drawn."""

from pygame import FRect

from adhoclab.sim.frame import Frame
from adhoclab.sim.pursuit import OFFSETS, PursuitSetup
from adhoclab.viz.artist import Artist
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import cut
from adhoclab.viz.drawing.painter import Painter
from adhoclab.viz.drawing.style import Spot
from adhoclab.viz.instant import Instant
from adhoclab.viz.panel.widgets import Key

SEAM = style.mix(style.BLUE, style.FLOOR, 0.5)
DASHES = 30  # along each edge

_TERMS = {
    "prey": "It moves at random, until the predators stand on every capture cell.",
    "edges wrap around": "The board is a torus: a step off one edge comes on at the other.",
    "capture cell": "The prey is caught when a predator stands on each of these.",
    "believed capture cell": "A capture cell of one task, as strong as the belief in that task.",
    "Prey caught": "The team's reward: one for the capture.",
}


class PursuitArtist(Artist):
    setup: PursuitSetup
    moves = OFFSETS
    torus = True
    reward_title = "Prey caught"
    most_reward = 1
    riddle = "Catch the prey with the others. Watch them to see where they need you."
    rivals = ("plastic", "plastic"), ("oracle", "oracle")
    terms = _TERMS

    def __init__(self, setup: PursuitSetup) -> None:
        super().__init__(setup)
        self.size = setup.size
        self.of_tasks = len(setup.tasks) > 1

    def draw(self, painter: Painter, instant: Instant) -> None:
        cells = painter.positions(instant)
        painter.ground()
        self._draw_seams(painter)
        (x, y), belief = cells[-1], instant.belief.get("tasks", ())
        for number, task in enumerate(self.setup.tasks):
            for cell in [(x + dx, y + dy) for dx, dy in task.offsets]:
                if self._shows_belief(instant):
                    painter.stamp(
                        style.TILE, cell, 0.47, style.series(number), 0.6 * belief[number]
                    )
                if number == self.setup.task and self._shows_task(instant):
                    painter.stamp(style.OUTLINE, cell, 0.48, style.TEXT, 0.6)
        painter.trails(instant, range(len(cells)))
        painter.futures(instant)
        painter.effects(instant, style.PINK)
        painter.search(instant, cells, self.moves)
        for seat, cell in enumerate(cells):
            painter.agent(instant, seat, cell)

    def _draw_seams(self, painter: Painter) -> None:
        """Dashed edges, to say that they are open."""
        whole = painter.lens.board
        for across in cut(whole, *[1] * DASHES, gap=whole.w / DASHES / 2):
            for y in (whole.top, whole.bottom - 2):
                painter.canvas.box(FRect(across.x, y, across.w, 2), SEAM)
        for down in cut(whole, *[1] * DASHES, gap=whole.h / DASHES / 2, down=True):
            for x in (whole.left, whole.right - 2):
                painter.canvas.box(FRect(x, down.y, 2, down.h), SEAM)

    def _shows_task(self, instant: Instant) -> bool:
        return instant.look.truth or not self.of_tasks

    def _shows_belief(self, instant: Instant) -> bool:
        return self.of_tasks and "tasks" in instant.belief

    def legend(self, instant: Instant) -> list[Key]:
        keys = [Key(style.DASH, SEAM, "edges wrap around")]
        if self._shows_task(instant):
            keys.append(Key(style.OUTLINE, style.GREY, "capture cell"))
        if self._shows_belief(instant):
            colour = style.series(int(instant.belief["tasks"].argmax()))
            keys.append(
                Key(style.TILE, style.mix(colour, style.FLOOR, 0.4), "believed capture cell")
            )
        return keys

    def events(self, before: Frame, frame: Frame) -> list[Spot]:
        return [tuple(frame.state["positions"][-1].tolist())] if frame.finished else []
