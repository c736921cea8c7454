"""What moved a belief in one step, in plain words, from the figures in the learner's mind."""

from collections.abc import Callable, Iterable, Iterator

from adhoclab.sim.arrays import Fields
from adhoclab.sim.debrief import NONE_OF_THESE, brief
from adhoclab.sim.frame import SEATS, Frame, Role, Setup
from adhoclab.viz.beliefs import questions
from adhoclab.viz.history import Notice, Reason
from adhoclab.viz.instant import STRANGERS

NOTABLE = 0.05  # the least change in a probability that is worth a line
MOST_A_STEP = 3


def of_types_and_tasks(
    setup: Setup, step: int, old: Fields, new: Fields, deed: Callable[[int], str]
) -> Iterator[Reason]:
    """Each answer that gained, and the one that lost most to it. `deed` says what a seat did."""
    if all(old.get(key) is new.get(key) for key in ("tasks", "types", "unknown")):
        return
    others = [seat for seat, it in enumerate(setup.seats) if it.role in STRANGERS]
    for was, now in zip(questions(setup, old), questions(setup, new), strict=False):
        if was.answers != now.answers:
            continue
        gains = now.probabilities - was.probabilities
        if gains[best := gains.argmax()] < NOTABLE:
            continue
        answer, rival = now.answers[best], now.answers[gains.argmin()]
        seats = (now.seat,) if now.seat is not None else tuple(others) * (len(others) == 1)
        fit = f"{brief(answer)} better than {brief(rival)}"
        if NONE_OF_THESE in (answer, rival):
            fit = "none of the types" if answer == NONE_OF_THESE else brief(answer)
        words = f"{deed(*seats) if seats else 'made a move'}, which fits {fit}"
        yield Reason(step, seats, words, answer, was.probabilities[best], now.probabilities[best])


def notices(setup: Setup, before: Frame, frame: Frame) -> Iterator[Notice]:
    """How the team changed in one step. At most, comings and goings are known to all."""
    if SEATS not in frame.state:
        return
    for is_secret, at in ((True, setup.at), (False, setup.as_seen)):
        for seat, (was, now) in enumerate(zip(at(before).seats, at(frame).seats, strict=True)):
            if (was.role == Role.ABSENT) != (now.role == Role.ABSENT):
                words = "left" if now.role == Role.ABSENT else "arrived"
                yield Notice(frame.step, seat, words, is_secret)
            elif was != now and is_secret:
                words = f"now {brief(now.policy)}" if now.role == was.role else "turned"
                yield Notice(frame.step, seat, words, is_secret)


def strongest(reasons: Iterable[Reason]) -> list[Reason]:
    """A step's few largest, the largest last. Agents with the same reason share a line."""
    merged: dict[tuple[str, str, float, float], Reason] = {}
    for each in reasons:
        key = each.words, each.answer, round(each.before, 2), round(each.after, 2)
        merged[key] = each._replace(seats=(merged[key].seats if key in merged else ()) + each.seats)
    return sorted(merged.values(), key=lambda each: abs(each.change))[-MOST_A_STEP:]
