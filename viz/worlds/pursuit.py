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
        self.subject = "task" if self.of_tasks else "type"
        self.hypotheses = [t.name for t in setup.tasks] if self.of_tasks else setup.believed_types
        self.belief_title = f"Belief in each {self.subject}"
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
        belief = self.followed(scene.belief)
        truth = sorted({self.setup.seats[seat].policy for seat in self.teammates})
        if self.of_tasks:
            truth = [self.setup.tasks[self.setup.task].name]
        if not len(belief):
            headline = f"{scene.learner_name} holds no belief"
        elif belief.max() <= 0.5:
            headline = f"{scene.learner_name} is unsure of the {self.subject}"
        else:
            likeliest = self.hypotheses[belief.argmax()]
            headline = f"{scene.learner_name} bets on {likeliest} ({belief.max():.0%})"
        if not scene.look.truth:
            return [headline, f"The truth is hidden. Which {self.subject} do you see?"]
        if len(truth) == 1:
            return [headline, f"The true {self.subject} is {truth[0]}."]
        return [headline, f"The true types are {', '.join(truth)}."] if truth else [headline]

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
        if not len(self.followed(scene.belief)):
            return Table([], [])

        def name(box: FRect, row: int) -> None:
            canvas.text(self.hypotheses[row], box, 12, style.series(row))

        def column(title: str, belief: Floats, truth: str) -> Column:
            def draw(box: FRect, row: int) -> None:
                track = FRect(box.x + 14, box.y, box.w - 14, box.h)
                widgets.bar(canvas, track, belief[row], style.series(row), f"{belief[row]:.0%}")
                if scene.look.truth and self.hypotheses[row] == truth:
                    canvas.stamp(style.ARROW, (box.x + 5, box.centery), 5, style.TEXT)

            return Column(title, 400 / (1 if self.of_tasks else len(self.teammates)), draw)

        if self.of_tasks:
            columns = [column("Belief", scene.belief["tasks"], self.hypotheses[self.setup.task])]
        else:
            columns = [
                column(f"Agent {seat}", scene.belief["types"][seat], self.setup.seats[seat].policy)
                for seat in self.teammates
            ]
        columns.insert(0, Column(self.subject.capitalize(), 180, name))
        keys = [Key(style.ARROW, style.TEXT, "truth")] if scene.look.truth else []
        return Table(range(len(self.hypotheses)), columns, keys)

    def followed(self, mind: Fields) -> Floats:
        """The belief in each task, or in each type as a mean over the teammates."""
        if self.of_tasks:
            return np.asarray(mind.get("tasks", ()))
        if "types" in mind and self.teammates:
            return np.asarray(mind["types"][self.teammates].mean(axis=0))
        return np.empty(0)

    def tracks(self, scene: Scene) -> list[Track]:
        """Unnamed, since the table above gives their colours."""
        order = np.argsort(-self.followed(scene.belief), kind="stable").tolist()
        return [Track(row, "", style.series(row)) for row in order]
