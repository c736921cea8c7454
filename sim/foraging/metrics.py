"""A learner's belief held against the truth, as numbers and as words."""

import numpy as np

from adhoclab.sim.arrays import Fields
from adhoclab.sim.foraging.setup import ForagingSetup
from adhoclab.sim.frame import Debrief, Role


class Examiner:
    """Scores one learner's beliefs. A measure that does not apply to the roster is left out."""

    def __init__(self, setup: ForagingSetup) -> None:
        self.adversaries = setup.seats_of(Role.ADVERSARY)
        self.honest = setup.seats_of(Role.TEAMMATE)
        types, seats = setup.believed_types, setup.seats
        self.modelled = [seat for seat in self.honest if seats[seat].policy in types]
        columns = [types.index(seats[seat].policy) for seat in self.modelled]
        self.true_types = (np.array(self.modelled, int), np.array(columns, int))
        self.parameters = np.array([seats[seat].parameters for seat in self.modelled])
        self._last: tuple[Fields, dict[str, float]] = ({}, {})

    def errors(self, belief: Fields) -> dict[str, float]:
        # Most estimators keep one belief for many steps.
        if any(belief.get(key) is not self._last[0].get(key) for key in _BELIEF_KEYS):
            self._last = belief, self._score(belief)
        return self._last[1]

    def _score(self, belief: Fields) -> dict[str, float]:
        suspicion, errors = belief["adversary"].tolist(), {}
        if self.adversaries:
            caught = sum(suspicion[seat] for seat in self.adversaries)
            errors["adversary_error"] = 1 - caught / len(self.adversaries)
        if self.honest:
            errors["false_alarm"] = max(suspicion[seat] for seat in self.honest)
            errors["type_error"] = 1 - belief["types"][self.true_types].sum() / len(self.honest)
        if self.modelled:
            misses = np.abs(belief["parameters"][self.true_types] - self.parameters)
            errors["parameter_error"] = misses.sum() / misses.size
        return {name: float(error) for name, error in errors.items()}


_BELIEF_KEYS = ("adversary", "types", "parameters")


def debrief(setup: ForagingSetup, learner: int, belief: Fields) -> Debrief:
    others = [seat for seat in range(len(setup.seats)) if seat != learner]
    if not others:
        return Debrief("The learner foraged alone.", [])
    suspicion = belief["adversary"]
    suspects = [seat for seat in others if suspicion[seat] > 0.5]
    suspected = " and ".join(f"agent {seat} ({suspicion[seat]:.0%})" for seat in suspects)
    guilty = " and ".join(f"agent {seat}" for seat in setup.seats_of(Role.ADVERSARY))
    verdict = f"The adversary was {guilty}." if guilty else "There was no adversary."
    headline = f"The learner, agent {learner}, suspected {suspected or 'nobody'}. {verdict}"
    return Debrief(headline, [_row(setup, seat, belief) for seat in others])


def _row(setup: ForagingSetup, seat: int, belief: Fields) -> dict[str, str]:
    truth, likeliest = setup.seats[seat], belief["types"][seat].argmax()
    honest = truth.role == Role.TEAMMATE
    row = {
        "agent": str(seat),
        "suspicion": f"{belief['adversary'][seat]:.0%}",
        "believed": f"{setup.believed_types[likeliest]} {belief['types'][seat, likeliest]:.0%}",
        "truth": truth.policy if honest else truth.role.value,
    }
    estimates = belief["parameters"][seat, likeliest]
    for (name, value), estimate in zip(truth.parameters._asdict().items(), estimates, strict=True):
        row[f"{name}\n(truth)"] = f"{estimate:.2f} ({value:.2f})" if honest else ""
    return row
