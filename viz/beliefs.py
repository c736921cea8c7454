"""A learner's mind as questions and their answers: which task, and each teammate's type."""

from typing import NamedTuple

import numpy as np

from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.debrief import NONE_OF_THESE, brief
from adhoclab.sim.frame import Role, Setup
from adhoclab.viz.drawing import style


class Question(NamedTuple):
    seat: int | None  # whose type it asks for; None for the task
    answers: tuple[str, ...]
    probabilities: Floats  # [answer]
    truth: str

    @property
    def likeliest(self) -> int:
        return int(self.probabilities.argmax())

    @property
    def bet(self) -> str | None:
        return self.answers[self.likeliest] if self.probabilities.max() > 0.5 else None

    def colour(self, answer: int) -> style.Colour:
        return style.WALL if self.answers[answer] == NONE_OF_THESE else style.series(answer)

    def __str__(self) -> str:
        return f"{brief(self.answers[self.likeliest])} {self.probabilities.max():.0%}"


def task_question(setup: Setup, mind: Fields) -> Question | None:
    names = setup.task_names
    if len(names) < 2 or np.shape(mind.get("tasks", ())) != (len(names),):
        return None
    return Question(None, names, np.asarray(mind["tasks"]), names[setup.task])


def type_question(setup: Setup, mind: Fields, seat: int) -> Question | None:
    """A mind's `types` are given that it is one of them. These answers include that it is not."""
    names, truth = setup.believed_types, setup.seats[seat].policy
    if not names or np.shape(mind.get("types", ()))[1:] != (len(names),):
        return None
    probabilities = np.asarray(mind["types"])[seat]
    if "unknown" in mind:
        unknown = mind["unknown"][seat]
        probabilities = np.append(probabilities * (1 - unknown), unknown)
        truth = truth if truth in names else NONE_OF_THESE
        names += (NONE_OF_THESE,)
    return Question(seat, names, probabilities, truth)


def type_questions(setup: Setup, mind: Fields) -> list[Question]:
    """Of all who may be teammates, for all that the learner knows, if there is a doubt."""
    seats = enumerate(setup.seats)
    strangers = [seat for seat, it in seats if it.role in (Role.TEAMMATE, Role.ADVERSARY)]
    asked = (type_question(setup, mind, seat) for seat in strangers)
    return [question for question in asked if question and len(question.answers) > 1]


def questions(setup: Setup, mind: Fields) -> list[Question]:
    task = task_question(setup, mind)
    return [*([task] if task else []), *type_questions(setup, mind)]
