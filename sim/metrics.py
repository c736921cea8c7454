"""A learner's belief held against the truth, in any world.

A belief is whichever of these its mind holds:

    adversary[seat]             the probability that it is one
    unknown[seat]               that it is none of the believed types, given that it is honest
    types[seat, type]           that it is each believed type, given that it is one of them
    parameters[seat, type, p]   its parameters, given that type
    tasks[task]                 the probability of each task
"""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.frame import Role, Setup

_ERROR_OF = {
    "adversary_error": "adversary",
    "false_alarm": "adversary",
    "type_error": "types",
    "parameter_error": "parameters",
    "task_error": "tasks",
}
ERRORS = tuple(_ERROR_OF)
SELF_REPORTED = ("loss", "regret")  # an online learner keeps its own count of these
_NUMBERS = (int, float, np.integer, np.floating)

Belief = dict[str, Floats]


class BeliefMetrics:
    """Scores one learner's mind. What it doesn't hold, or the roster doesn't have, is left out."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.keys = setup, belief_keys(setup)
        self.adversaries = setup.seats_of(Role.ADVERSARY)
        self.honest = setup.seats_of(Role.TEAMMATE)
        types, seats = setup.believed_types, setup.seats
        columns = {
            seat: types.index(name) for seat in self.honest if (name := seats[seat].policy) in types
        }
        self.strangers = [seat for seat in self.honest if seat not in columns]
        self.true_types = np.array(list(columns), int), np.array(list(columns.values()), int)
        parameters = {
            (seat, column, index): value
            for seat, column in columns.items()
            for index, value in enumerate(seats[seat].parameters)
        }
        self.parameter_index = tuple(np.array(list(parameters), int).T)
        self.parameters = np.array(list(parameters.values()), float)
        self._scored: list[object] = []
        self._errors: dict[str, float] = {}

    def errors(self, mind: Fields) -> dict[str, float]:
        belief: Belief = {}
        held: list[object] = []
        for key in self.keys:
            if key in mind:
                belief[key] = array = np.asarray(mind[key])
                held += key, array.tobytes()
        if held != self._scored:  # most estimators keep one belief for many steps
            try:
                self._errors, self._scored = self._score(belief), held
            except (IndexError, TypeError) as error:
                shapes = ", ".join(f"{key} {array.shape}" for key, array in belief.items())
                raise ValueError(f"a learner's mind does not fit the game: {shapes}") from error
        errors = dict(self._errors)
        for name in SELF_REPORTED:
            if name in mind and isinstance(mind[name], _NUMBERS):
                errors[name] = float(mind[name])
        return errors

    def _score(self, belief: Belief) -> dict[str, float]:
        errors: dict[str, float] = {}
        if "adversary" in belief:
            suspicion = belief["adversary"].tolist()
            if self.adversaries:
                caught = sum(suspicion[seat] for seat in self.adversaries)
                errors["adversary_error"] = 1 - caught / len(self.adversaries)
            if self.honest:
                errors["false_alarm"] = float(max(suspicion[seat] for seat in self.honest))
        if "types" in belief and self.honest:
            errors["type_error"] = 1 - self._on_true_types(belief) / len(self.honest)
        if "parameters" in belief and belief["parameters"].size and self.parameters.size:
            misses = np.abs(belief["parameters"][self.parameter_index] - self.parameters)
            errors["parameter_error"] = float(misses.sum() / misses.size)
        if "tasks" in belief:
            errors["task_error"] = 1.0 - belief["tasks"].item(self.setup.task)
        if self.setup.is_open:  # an error is 0 while there is nobody to be wrong about
            return {name: errors.get(name, 0.0) for name, of in _ERROR_OF.items() if of in belief}
        return errors

    def _on_true_types(self, belief: Belief) -> float:
        """The sum over teammates of P(true type)."""
        right = belief["types"][self.true_types]
        if (unknown := belief.get("unknown")) is None:
            return float(right.sum())
        return float(right @ (1 - unknown[self.true_types[0]]) + unknown[self.strangers].sum())


def averaged(scores: Sequence[dict[str, float]]) -> dict[str, float]:
    """Each measure's mean over the learners that have it."""
    if len(scores) <= 1:
        return scores[0] if scores else {}
    names = dict.fromkeys(name for each in scores for name in each)
    return {name: fmean([each[name] for each in scores if name in each]) for name in names}


def belief_keys(setup: Setup) -> list[str]:
    """A mind may use the other keys for what it likes."""
    keys = ["adversary"]
    if setup.believed_types:
        keys += ["unknown", "types", "parameters"]
    return [*keys, "tasks"] if len(setup.task_names) > 1 else keys
