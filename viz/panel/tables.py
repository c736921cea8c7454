"""The tables of what a learner believes of tasks and of types, in any world."""

from pygame import FRect

from adhoclab.sim.debrief import brief
from adhoclab.sim.frame import Role
from adhoclab.viz.beliefs import Question, task_question, type_questions
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas
from adhoclab.viz.instant import Instant
from adhoclab.viz.panel import widgets
from adhoclab.viz.panel.widgets import BeliefTable, Column, Key

FEW = 7  # a table with more rows than this is in order of belief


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

    columns = [Column("Task", 140, name), Column("Belief", 80, belief)]
    if instant.look.truth:
        columns.append(Column("Truth", 52, truth, rank=1))
    tasks = range(len(question.answers))
    by_belief = sorted(tasks, key=lambda task: -question.probabilities[task])
    return BeliefTable(by_belief if len(tasks) > FEW else tasks, columns)


def type_table(canvas: Canvas, instant: Instant) -> BeliefTable:
    asked = {each.seat or 0: each for each in type_questions(instant.setup, instant.belief)}
    if not asked:
        return BeliefTable([], [])

    def types(box: FRect, seat: int) -> None:
        shares(canvas, box, asked[seat])

    believed = Column("Type", 250, types, keys=keys_of(next(iter(asked.values()))))
    columns = [token_column(canvas, instant), believed, *truth_column(canvas, instant, 130)]
    return BeliefTable(list(asked), columns, of_agents=True)


def token_column(canvas: Canvas, instant: Instant) -> Column:
    return Column("", 22, lambda box, seat: widgets.token(canvas, box, instant, seat))


def truth_column(canvas: Canvas, instant: Instant, width: float) -> list[Column]:
    """Each agent's type, or else its role, unless that is hidden."""

    def draw(box: FRect, seat: int) -> None:
        truth = instant.setup.seats[seat]
        name = brief(truth.policy) if truth.role == Role.TEAMMATE else truth.role
        canvas.hint(box, name)
        canvas.text(name, box, 12, style.TOKENS[truth.role][1])

    return [Column("Truth", width, draw, rank=1)] if instant.look.truth else []


def shares(canvas: Canvas, box: FRect, question: Question) -> None:
    """One bar shared among the answers, with the likeliest beside it."""
    widest = max(canvas.width_of(f"{brief(name)} 100%", 12) for name in question.answers)
    length = max(box.w - widest - 8, box.w / 6)
    part = FRect(box.x, box.centery - 4, 0, 8)
    for answer, share in enumerate(question.probabilities):
        part = FRect(part.topright, (share * length, part.h))
        canvas.box(part, question.colour(answer))
    name, room = brief(question.answers[question.likeliest]), box.w - length - 8
    canvas.hint(box, name)
    figure = f"{question.probabilities.max():.0%}"
    words = FRect(box.x + length + 8, box.y, room - canvas.width_of(figure, 12) - 4, box.h)
    taken = canvas.text(name, words, 12).w / canvas.scale + 4
    canvas.text(figure, words.move_to(x=words.x + taken, w=room - taken + 1), 12)


def keys_of(question: Question) -> list[Key]:
    """Of many answers a line holds only some, so the likeliest come first."""
    order = list(range(len(question.answers)))
    if len(order) > FEW:
        order.sort(key=lambda answer: -question.probabilities[answer])
    return [Key(style.SQUARE, question.colour(it), brief(question.answers[it])) for it in order]
