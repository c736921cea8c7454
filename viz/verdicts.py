"""What the learner has made of the others so far, in any world: a headline, and its best reason."""

from adhoclab.sim.debrief import brief
from adhoclab.sim.frame import Role
from adhoclab.viz.beliefs import DOUBTED, SUSPECTED, by_suspicion, is_wary, questions
from adhoclab.viz.history import SUSPICION, Reason
from adhoclab.viz.instant import Instant


def verdict(instant: Instant) -> list[str]:
    """A headline of what the learner believes, and a line on the truth."""
    if len(instant.present) == 1 and len(instant.setup.task_names) == 1:
        return [f"{instant.learner_name} has nobody to work out"]
    return _on_adversaries(instant) if is_wary(instant) else _on_types_and_tasks(instant)


def why(instant: Instant) -> Reason | None:
    """What has done most for the belief in the headline."""
    if is_wary(instant):
        seat = by_suspicion(instant)[0]
        is_doubted = instant.belief["adversary"][seat] > DOUBTED
        return _support(instant, SUSPICION, seat) if is_doubted else None
    for question in questions(instant.setup, instant.belief):
        if question.bet:
            return _support(instant, question.bet, question.seat)
    return None


def _on_adversaries(instant: Instant) -> list[str]:
    who, strangers, doubt = instant.learner_name, by_suspicion(instant), instant.belief["adversary"]
    suspects = sorted(seat for seat in strangers if doubt[seat] > SUSPECTED)
    headline = f"{who} suspects {instant.named(*suspects) if suspects else 'nobody'}"
    if len(suspects) == 1:
        headline += f" ({doubt[suspects[0]]:.0%})"
    elif not suspects and (doubted := [seat for seat in strangers if doubt[seat] > DOUBTED]):
        headline = f"{who} wonders about {instant.named(*sorted(doubted))}"
    if not instant.look.truth:
        return [headline, "The truth is hidden. Is anyone working against the team?"]
    truth = "There is no adversary."
    if guilty := instant.setup.seats_of(Role.ADVERSARY):
        verb = "adversaries are" if len(guilty) > 1 else "adversary is"
        truth = f"The {verb} {instant.named(*guilty)}."
    if not (guilty or suspects) and doubt.max() > DOUBTED:
        return [headline, truth]
    if suspects == guilty:
        return [headline, f"It is right. {truth}"]
    if set(suspects) <= set(guilty):
        looking = "It never made sure" if instant.is_last else "It is still looking"
        return [headline, f"{looking}. {truth}"]
    return [headline, f"It is wrong. {truth}"]


def _on_types_and_tasks(instant: Instant) -> list[str]:
    asked, who = questions(instant.setup, instant.belief), instant.learner_name
    if not asked:
        return [f"{who} holds no belief"]
    subject = "task" if asked[0].seat is None else "type"
    asked = asked[: 1 if subject == "task" else None]
    bets = [question for question in asked if question.bet]
    if not bets:
        headline = f"{who} is unsure of the {subject}"
    elif len(asked) == 1:
        headline = f"{who} bets on {brief(str(bets[0].bet))} ({bets[0].probabilities.max():.0%})"
    else:
        headline = f"{who} bets on a type for {len(bets)} of {len(asked)} teammates"
    if not instant.look.truth:
        return [headline, f"The truth is hidden. Which {subject} do you see?"]
    if len(asked) == 1:
        return [headline, f"The true {subject} is {brief(asked[0].truth)}."]
    right = sum(question.bet == question.truth for question in asked)
    return [headline, f"It has {right} of {len(asked)} right."]


def _support(instant: Instant, answer: str, seat: int | None) -> Reason | None:
    """The step that most raised a belief about a seat, or about the task."""
    rises = (each for each in instant.reasons if each.answer == answer and each.change > 0)
    about = (each for each in rises if seat is None or seat in each.seats)
    return max(about, key=lambda each: each.change, default=None)
