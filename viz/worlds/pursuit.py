"""How both pursuits are drawn."""

import numpy as np
from pygame import FRect

from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.frame import Frame, Role
from adhoclab.sim.pursuit.rules import OFFSETS
from adhoclab.sim.pursuit.setup import PursuitSetup
from adhoclab.viz import style, widgets
from adhoclab.viz.artist import Artist, Track
from adhoclab.viz.board import Board
from adhoclab.viz.canvas import Canvas, cut
from adhoclab.viz.options import Overlay
from adhoclab.viz.scene import Scene
from adhoclab.viz.style import Spot
from adhoclab.viz.widgets import Column, Key, Table

SEAM = style.mix(style.BLUE, style.FLOOR, 0.5)
DASHES = 30  # along each edge


class PursuitArtist(Artist):
    """The learner weighs hypotheses: the tasks if there are several, or else the types."""

    setup: PursuitSetup
    moves = OFFSETS
    torus = True
    overlays = (Overlay.SEARCH,)
    reward_title = "Prey caught"
    most_reward = 1

    def __init__(self, setup: PursuitSetup) -> None:
        super().__init__(setup)
        self.size = setup.size
        self.teammates = setup.seats_of(Role.TEAMMATE)
        self.of_tasks = len(setup.tasks) > 1
        if self.of_tasks:
            self.subject, self.belief_title = "task", "Belief in each task"
            self.hypotheses = [task.name for task in setup.tasks]
            self.about, self.truths = [""], [self.hypotheses[setup.task]]
        else:
            self.subject, self.belief_title = "type", "Belief in the likeliest types"
            self.hypotheses = list(setup.believed_types)
            self.about = [f"agent {seat}" for seat in self.teammates]
            self.truths = [setup.seats[seat].policy for seat in self.teammates]
        self.ground = np.full((*setup.size[::-1], 3), style.FLOOR, np.uint8)

    def draw(self, board: Board, scene: Scene) -> None:
        cells = board.positions(scene)
        board.paint(self.ground)
        board.rule()
        self._draw_seams(board)
        (x, y), belief = cells[-1], self.followed(scene.belief)
        for number, task in enumerate(self.setup.tasks):
            for cell in [(x + dx, y + dy) for dx, dy in task.offsets]:
                if self._shows_belief(scene):
                    board.stamp(style.TILE, cell, 0.47, style.series(number), 0.6 * belief[number])
                if number == self.setup.task and self._shows_task(scene):
                    board.stamp(style.OUTLINE, cell, 0.48, style.TEXT, 0.6)
        board.effects(scene, style.PINK)
        board.search(scene, cells, self.moves)
        for seat, cell in enumerate(cells):
            board.agent(scene, seat, cell, size=0.38)

    def _draw_seams(self, board: Board) -> None:
        """Dashed edges, to say that they are open."""
        whole = board.lens.board
        for across in cut(whole, *[1] * DASHES, gap=whole.w / DASHES / 2):
            for y in (whole.top, whole.bottom - 2):
                board.canvas.box(FRect(across.x, y, across.w, 2), SEAM)
        for down in cut(whole, *[1] * DASHES, gap=whole.h / DASHES / 2, down=True):
            for x in (whole.left, whole.right - 2):
                board.canvas.box(FRect(x, down.y, 2, down.h), SEAM)

    def _shows_task(self, scene: Scene) -> bool:
        return scene.look.truth or not self.of_tasks

    def _shows_belief(self, scene: Scene) -> bool:
        return self.of_tasks and "tasks" in scene.belief

    def legend(self, scene: Scene) -> list[Key]:
        keys = [Key(style.DASH, SEAM, "edges wrap around")]
        if self._shows_task(scene):
            keys.append(Key(style.OUTLINE, style.GREY, "capture cell"))
        if self._shows_belief(scene):
            colour = style.series(int(self.followed(scene.belief).argmax()))
            keys.append(
                Key(style.TILE, style.mix(colour, style.FLOOR, 0.4), "believed capture cell")
            )
        return keys

    def events(self, before: Frame, frame: Frame) -> list[Spot]:
        return [tuple(frame.state["positions"][-1].tolist())] if frame.finished else []

    def verdict(self, scene: Scene) -> list[str]:
        beliefs, who = self._beliefs(scene.belief), scene.learner_name
        bets = [self.hypotheses[row.argmax()] if row.max() > 0.5 else None for row in beliefs]
        if not bets:
            headline = f"{who} holds no belief"
        elif not any(bets):
            headline = f"{who} is unsure of the {self.subject}"
        elif len(bets) == 1:
            headline = f"{who} bets on {bets[0]} ({beliefs.max():.0%})"
        else:
            headline = f"{who} bets on a type for {sum(map(bool, bets))} of {len(bets)} teammates"
        if not scene.look.truth:
            return [headline, f"The truth is hidden. Which {self.subject} do you see?"]
        if len(self.truths) == 1:
            return [headline, f"The true {self.subject} is {self.truths[0]}."]
        right = sum(bet == truth for bet, truth in zip(bets, self.truths, strict=False))
        return [headline, f"It has {right} of {len(bets)} right."] if bets else [headline]

    def inspect(self, scene: Scene, seat: int) -> list[str]:
        position = tuple(scene.frame.state["positions"][seat].tolist())
        lines = [f"At {position}"]
        if scene.frame.actions:
            lines[0] += f", after playing {self.setup.action_names[scene.frame.actions[seat]]}"
        if seat in self.teammates and "types" in scene.belief:
            types = scene.belief["types"][seat]
            lines.append(f"Believed: {self.setup.believed_types[types.argmax()]} {types.max():.0%}")
        return lines

    def table(self, canvas: Canvas, scene: Scene) -> Table:
        if not len(beliefs := self._beliefs(scene.belief)):
            return Table([], [])

        def name(box: FRect, row: int) -> None:
            canvas.text(self.hypotheses[row], box, 12, style.series(row))

        def column(belief: Floats, truth: str, about: str) -> Column:
            def draw(box: FRect, row: int) -> None:
                track = FRect(box.x + 14, box.y, box.w - 14, box.h)
                widgets.bar(canvas, track, belief[row], style.series(row), f"{belief[row]:.0%}")
                if scene.look.truth and self.hypotheses[row] == truth:
                    canvas.stamp(style.ARROW, (box.x + 5, box.centery), 5, style.TEXT)

            return Column(about.capitalize() or "Belief", 400 / len(beliefs), draw)

        columns = [Column(self.subject.capitalize(), 180, name)]
        columns += map(column, beliefs, self.truths, self.about)
        keys = [Key(style.ARROW, style.TEXT, "truth")] if scene.look.truth else []
        return Table(range(len(self.hypotheses)), columns, keys)

    def followed(self, mind: Fields) -> Floats:
        return self._beliefs(mind).ravel()

    def tracks(self, scene: Scene) -> list[Track]:
        """Every task, or the type that each teammate is now taken for. The table has the key."""
        return [
            Track(number * len(belief) + row, self.about[number], style.series(row))
            for number, belief in enumerate(self._beliefs(scene.belief))
            for row in np.argsort(-belief).tolist()[: None if self.of_tasks else 1]
        ]

    def _beliefs(self, mind: Fields) -> Floats:
        """As [question, hypothesis]: the one about the task, or one for each teammate."""
        if self.of_tasks and "tasks" in mind:
            return np.atleast_2d(mind["tasks"])
        if not self.of_tasks and "types" in mind:
            return np.asarray(mind["types"])[self.teammates]
        return np.empty((0, 0))
