"""The tables of what a learner believes of tasks and of agents, in any world."""

from functools import partial

from pygame import FRect

from adhoclab.sim.debrief import brief
from adhoclab.sim.frame import Role
from adhoclab.viz import beliefs
from adhoclab.viz.beliefs import Question, task_question
from adhoclab.viz.drawing import style
from adhoclab.viz.drawing.canvas import Canvas
from adhoclab.viz.instant import Instant
from adhoclab.viz.panel import widgets
from adhoclab.viz.panel.widgets import BeliefTable, Column, Key

FEW = 7  # a table with more rows than this is in order of belief

_TICK = style.turned(style.DASH, 0, 1)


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


def agent_table(canvas: Canvas, instant: Instant) -> BeliefTable:
    """Role, type and parameters. With no belief to show, it gives the true parameters."""
    setup, belief, ranges = instant.setup, instant.belief, beliefs.parameter_ranges(instant.setup)
    rows = beliefs.by_suspicion(instant)
    rows = rows or [each.seat or 0 for each in beliefs.type_questions(setup, belief)]
    asked = {seat: it for seat in rows if (it := beliefs.type_question(setup, belief, seat))}
    has_estimates = bool(rows and beliefs.estimates(instant, rows[0]))
    if not rows and ranges and instant.look.truth:
        rows = list(filter(instant.is_stranger, instant.present))

    def token(box: FRect, seat: int) -> None:
        widgets.token(canvas, box, instant, seat)

    def doubt(box: FRect, seat: int) -> None:
        share = belief["adversary"][seat]
        widgets.bar(canvas, box, share, style.AMBER, f"{share:.0%}")

    def types(box: FRect, seat: int) -> None:
        shares(canvas, box, asked[seat])

    def parameter(name: str, box: FRect, seat: int) -> None:
        low, high = ranges[name]
        is_honest = instant.role(seat) == Role.TEAMMATE
        true = beliefs.true_parameters(instant, seat)[name] if is_honest else None
        if has_estimates:
            widgets.gauge(canvas, box, beliefs.estimates(instant, seat)[name], true, low, high)
        elif true is not None:
            canvas.text(f"{true:.2f}", box, 12)

    def truth(box: FRect, seat: int) -> None:
        it = setup.seats[seat]
        name = brief(it.policy) if it.role == Role.TEAMMATE else it.role
        canvas.hint(box, name)
        canvas.text(name, box, 12, style.token(it.role)[1])

    columns, is_wary = [Column("", 22, token)], beliefs.is_wary(instant)
    if is_wary:
        columns.append(Column("Suspicion", 76, doubt))
    if asked:
        title = "Type, if honest" if "adversary" in belief else "Type"
        width = 176 if is_wary or ranges else 250
        columns.append(Column(title, width, types, 2 * is_wary, keys_of(asked[rows[0]])))
    keys = [Key(style.CIRCLE, style.TEXT, "estimate")] * has_estimates
    keys += [Key(_TICK, style.GREEN, "truth")] * (has_estimates and instant.look.truth)
    for name in ranges if has_estimates or instant.look.truth else ():
        room = max(canvas.width_of(name.capitalize(), 12, True) - 4, 46)
        columns.append(Column(name.capitalize(), room, partial(parameter, name), 3, keys))
    if instant.look.truth:
        columns.append(Column("Truth", 66 if ranges else 130, truth, rank=1))
    return BeliefTable(rows if len(rows) > FEW else sorted(rows), columns, of_agents=True)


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
