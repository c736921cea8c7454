"""How a matrix game is drawn: each likely task's payoffs, and the latest rounds."""

import math

import numpy as np
from pygame import FRect

from adhoclab.sim.frame import Frame
from adhoclab.sim.matrix.setup import LEARNER, TEAMMATE, MatrixSetup
from adhoclab.viz.artist import Artist
from adhoclab.viz.beliefs import task_question
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas, around, cut
from adhoclab.viz.drawing.painter import Painter
from adhoclab.viz.instant import Instant
from adhoclab.viz.panel.widgets import Key

MOST_TASKS = 4
SHADES = 4  # on each side of zero
PLAY_HEIGHT, ROUND_WIDTH = 84, 24
_PALETTE = [
    (style.mix(style.FLOOR, style.YELLOW if shade > 0 else style.WALL, abs(shade) / 7), 1.0)
    for shade in range(-SHADES, SHADES + 1)
]

_TERMS = {
    "pays": "The stronger the colour, the more that this pair of choices earns.",
    "costs": "The stronger the colour, the more that this pair of choices loses.",
    "just played": "The learner's last action is the row, and the teammate's reply the column.",
    "Play": "The latest rounds: the action and the reply in each, by their numbers above.",
}


class MatrixArtist(Artist):
    setup: MatrixSetup
    size = (12, 12)
    overlays = ()
    reward_is_secret = True  # the payoff tells the task
    riddle = "Which task is your teammate playing for? Its replies are your only clue."
    terms = _TERMS

    def __init__(self, setup: MatrixSetup) -> None:
        super().__init__(setup)
        self.moves = [(0, 0)] * len(setup.actions)
        self.payoffs = np.array(setup.payoffs)
        shares = self.payoffs / (np.abs(self.payoffs).max() or 1)
        self.shades = (SHADES * (1 + shares)).round().astype(int)

    def draw(self, painter: Painter, instant: Instant) -> None:
        canvas, whole, tasks = painter.canvas, painter.lens.board, self._tasks(instant)
        columns = 1 + (len(tasks) > 2)
        above = whole.move_to(h=whole.h - PLAY_HEIGHT - 8)
        rows = cut(above, *[1] * math.ceil(len(tasks) / columns), gap=8, down=True)
        boxes = (box for row in rows for box in cut(row, *[1] * columns, gap=8))
        for task, box in zip(tasks, boxes, strict=False):
            self._draw_payoffs(canvas, box, instant, task)
        self._draw_play(canvas, whole.move_to(y=whole.bottom - PLAY_HEIGHT, h=PLAY_HEIGHT), instant)

    def _tasks(self, instant: Instant) -> list[int]:
        """The likeliest, and the true one unless that is hidden."""
        tasks = list(range(len(self.payoffs)))
        if question := task_question(self.setup, instant.belief):
            tasks.sort(key=lambda task: -question.probabilities[task])
        if instant.look.truth:
            tasks.sort(key=lambda task: task != self.setup.task)
        return sorted(tasks[:MOST_TASKS])

    def _draw_payoffs(self, canvas: Canvas, box: FRect, instant: Instant, task: int) -> None:
        setup = self.setup
        canvas.box(box, style.CARD, 8)
        title = FRect(box.x + 12, box.y + 6, box.w - 24, 18)
        notes = ["the true task"] * (instant.look.truth and task == setup.task)
        if question := task_question(setup, instant.belief):
            notes.append(f"{question.probabilities[task]:.0%}")
        note = canvas.text(", ".join(notes), title, 12, style.TEXT, "midright", bold=True)
        title.w -= note.w / canvas.scale + 8
        canvas.text(setup.task_names[task], title, 12, style.series(task), bold=True)

        names = [f"{number}  {name}" for number, name in enumerate(setup.actions, 1)]
        side = min(max(canvas.width_of(name, 11) for name in names) + 8, box.w / 3)
        grid = FRect(title.x + side, box.y + 44, box.w - 24 - side, max(box.h - 54, 1))
        canvas.cells(grid, self.shades[task], _PALETTE)
        rows = cut(grid, *[1] * len(setup.actions), down=True)
        columns = cut(grid, *[1] * len(setup.replies))
        if columns[0].w >= 26:
            for number, (name, column) in enumerate(zip(setup.replies, columns, strict=True), 1):
                top = column.move_to(y=grid.y - 17, h=16, w=column.w - 2)
                canvas.text(f"{number} {name}", top, 10, style.GREEN, "center")
        for action, row in enumerate(rows if rows[0].h >= 13 else ()):
            canvas.text(names[action], row.move_to(x=title.x, w=side - 4), 11, style.BLUE)
            for reply, column in enumerate(columns if columns[0].w >= 34 else ()):
                figure = f"{round(self.payoffs[task, action, reply], 2):.4g}"
                canvas.text(figure, row.clip(column), min(14, row.h - 2), align="center")
        if actions := instant.frame.actions:
            cell = rows[actions[LEARNER]].clip(columns[actions[TEAMMATE]])
            corners = [cell.topleft, cell.topright, cell.bottomright, cell.bottomleft]
            canvas.path([*corners, corners[0]], style.TEXT, 2)

    def _draw_play(self, canvas: Canvas, box: FRect, instant: Instant) -> None:
        canvas.box(box, style.CARD, 8)
        canvas.hint(box, "Play")
        heads, *lines = cut(box.inflate(-24, -12), 1, 1.3, 1.3, down=True)
        canvas.text("Play", heads, 12, style.MUTED, bold=True)
        for seat, line in enumerate(lines):
            role = instant.role(seat)
            canvas.text(role or "stranger", line, 11, style.token(role)[1])
        now, room = instant.frame.step, int((heads.w - 66) / ROUND_WIDTH)
        history = instant.history.actions
        for place, step in enumerate(range(max(now - room, 0) + 1, min(now + 1, len(history)))):
            x = heads.x + 66 + (place + 0.5) * ROUND_WIDTH
            if step == now or (step % 5 == 0 and step < now - 1):
                canvas.text(str(step), around((x, heads.centery), 20), 10, style.MUTED, "center")
            for seat, line in enumerate(lines):
                shape, colour = style.token(instant.role(seat))
                canvas.stamp(shape, spot := (x, line.centery), 12, colour)
                choice = str(history[step][seat] + 1)
                canvas.text(choice, around(spot, 12), 10, style.PAGE, "center", bold=True)

    def legend(self, instant: Instant) -> list[Key]:
        costs = [Key(style.SQUARE, _PALETTE[0][0], "costs")] * bool(self.payoffs.min() < 0)
        played = Key(style.OUTLINE, style.TEXT, "just played")
        return [Key(style.SQUARE, _PALETTE[-1][0], "pays"), *costs, played]

    def deed(self, frame: Frame, seat: int) -> str:
        return f"played “{self.setup.actions_of(seat)[frame.actions[seat]]}”"
