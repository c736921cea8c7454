"""A learner's mind as questions and answers: the task, and each agent's role, type, parameters."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.debrief import NONE_OF_THESE, brief
from adhoclab.sim.frame import Role, Setup
from adhoclab.viz.drawing import style
from adhoclab.viz.instant import STRANGERS, Instant

SUSPECTED, DOUBTED = 0.505, 0.22  # the first is above 50% even when it is rounded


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
    strangers = [seat for seat, it in seats if it.role in STRANGERS]
    asked = (type_question(setup, mind, seat) for seat in strangers)
    return [question for question in asked if question and len(question.answers) > 1]


def questions(setup: Setup, mind: Fields) -> list[Question]:
    task = task_question(setup, mind)
    return [*([task] if task else []), *type_questions(setup, mind)]


def suspicion(setup: Setup, mind: Fields) -> Floats:
    """[seat]: the probability that it is an adversary."""
    return np.asarray(mind.get("adversary", np.zeros(len(setup.seats))))


def by_suspicion(instant: Instant) -> list[int]:
    """All who may be adversaries, for all that the learner knows, the most suspected first."""
    if "adversary" not in instant.belief:
        return []
    order = np.argsort(-suspicion(instant.setup, instant.belief), kind="stable").tolist()
    return [seat for seat in order if instant.is_stranger(seat)]


def is_wary(instant: Instant) -> bool:
    """Whether roles are in question, as they are not for an estimator that never suspects."""
    is_missing_one = instant.look.truth and bool(instant.setup.seats_of(Role.ADVERSARY))
    is_calm = not suspicion(instant.setup, instant.belief).any() and "types" in instant.belief
    return bool(by_suspicion(instant)) and (is_missing_one or not is_calm)


def followed(setup: Setup, mind: Fields) -> Floats:
    """The probabilities that charts follow: each seat's suspicion, and then each answer's."""
    answers = (question.probabilities for question in questions(setup, mind))
    return np.concatenate([suspicion(setup, mind), *answers])


def parameter_ranges(setup: Setup) -> dict[str, tuple[float, float]]:
    values = getattr(setup.seats[0], "parameters", ())
    names = getattr(values, "_fields", None) or getattr(setup, "parameter_names", ())
    ranges = getattr(setup, "parameter_ranges", None) or [(0, 1)] * len(names)
    return dict(zip(names, ranges, strict=True))


def estimates(instant: Instant, seat: int) -> dict[str, float]:
    """A stranger's parameters under its likeliest type, if the learner holds any."""
    belief = instant.belief
    if not (instant.is_stranger(seat) and {"types", "parameters"} <= belief.keys()):
        return {}
    values = belief["parameters"][seat, belief["types"][seat].argmax()].tolist()
    return dict(zip(parameter_ranges(instant.setup), values, strict=False))


def true_parameters(instant: Instant, seat: int) -> dict[str, float]:
    values = getattr(instant.setup.seats[seat], "parameters", ()) if instant.knows(seat) else ()
    return dict(zip(parameter_ranges(instant.setup), values, strict=False))


def spelled(instant: Instant, seat: int) -> str:
    """All that the learner believes of one agent."""
    if not instant.is_stranger(seat):
        return ""
    parts = [str(type_question(instant.setup, instant.belief, seat) or "")]
    if "adversary" in instant.belief:
        parts.insert(0, f"adversary {instant.belief['adversary'][seat]:.0%}")
    return "; ".join(filter(None, [*parts, listed(estimates(instant, seat))]))


def listed(parameters: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in parameters.items())
