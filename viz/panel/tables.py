"""The tables of what a learner believes of tasks and of types, in any world."""

from pygame import FRect

from adhoclab.viz.beliefs import Question, brief, task_question, type_questions
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas
from adhoclab.viz.instant import Instant
from adhoclab.viz.panel import widgets
from adhoclab.viz.panel.widgets import BeliefTable, Column, Key


def task_table(canvas: Canvas, instant: Instant) -> BeliefTable:
    if not (question := task_question(instant.setup, instant.belief)):
        return BeliefTable([], [])

    def name(box: FRect, task: int) -> None:
        canvas.text(question.answers[task], box, 12, question.colour(task))

    def belief(box: FRect, task: int) -> None:
        share = question.probabilities[task]
        widgets.bar(canvas, box, share, question.colour(task), f"{share:.0%}")

    def truth(box: FRect, task: int) -> None:
        if instant.look.truth and task == instant.setup.task:
            canvas.text("this one", box, 12)

    columns = [Column("Task", 190, name), Column("Belief", 200, belief), Column("Truth", 70, truth)]
    return BeliefTable(range(len(question.answers)), columns)


def type_table(canvas: Canvas, instant: Instant) -> BeliefTable:
    asked = {each.seat or 0: each for each in type_questions(instant.setup, instant.belief)}
    if not asked:
        return BeliefTable([], [])

    def truth(box: FRect, seat: int) -> None:
        name = brief(instant.setup.seats[seat].policy) if instant.knows(seat) else "?"
        canvas.text(name, box, 12, style.TOKENS[instant.role(seat)][1])

    columns = [
        Column("", 24, lambda box, seat: widgets.token(canvas, box, instant, seat)),
        Column("Type", 340, lambda box, seat: shares(canvas, box, asked[seat])),
        Column("Truth", 180, truth),
    ]
    return BeliefTable(list(asked), columns, keys_of(next(iter(asked.values()))), of_agents=True)


def shares(canvas: Canvas, box: FRect, question: Question) -> None:
    """One bar shared among the answers, with the likeliest beside it."""
    widest = max(canvas.width_of(f"{brief(name)} 100%", 12) for name in question.answers)
    length = max(box.w - widest - 8, box.w / 6)
    part = FRect(box.x, box.centery - 4, 0, 8)
    for answer, share in enumerate(question.probabilities):
        part = FRect(part.topright, (share * length, part.h))
        canvas.box(part, question.colour(answer))
    canvas.text(str(question), FRect(box.x + length + 8, box.y, box.w - length - 8, box.h), 12)


def keys_of(question: Question) -> list[Key]:
    names = enumerate(question.answers)
    return [Key(style.SQUARE, question.colour(answer), brief(name)) for answer, name in names]
