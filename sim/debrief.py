"""What a learner made of an episode, beside the truth, in words."""

import numpy as np

from adhoclab.sim.arrays import Fields
from adhoclab.sim.frame import Debrief, Role, Seat, Setup
from adhoclab.sim.metrics import Belief, belief_keys

NONE_OF_THESE = "none of these"


def debrief(setup: Setup, learner: int, mind: Fields) -> Debrief:
    """What a learner believed, beside the truth. The table is of agents, or else of tasks."""
    belief = {key: np.asarray(mind[key]) for key in belief_keys(setup) if key in mind}
    teammates = setup.seats_of(Role.TEAMMATE)
    listed = teammates if "types" in belief else []
    if "tasks" in belief and len(setup.believed_types) == 1:  # there is little to say of types
        listed = listed if any(_likeliest(seat, belief)[0] is None for seat in listed) else []
    claims, truths = [], []
    if "adversary" in belief:
        listed = [
            seat
            for seat, who in enumerate(setup.seats)
            if seat != learner and who.role != Role.ABSENT and not who.is_nature
        ]
        suspicion = belief["adversary"]
        suspects = [f"agent {s} ({suspicion[s]:.0%})" for s in listed if suspicion[s] > 0.5]
        guilty = " and ".join(f"agent {seat}" for seat in setup.seats_of(Role.ADVERSARY))
        claims.append(f"suspected {' and '.join(suspects) or 'nobody'}")
        truths.append(f"The adversary was {guilty}." if guilty else "There was no adversary.")
    elif listed:
        right = sum(_is_named(setup, seat, belief) for seat in teammates)
        claims.append(f"named {right} of its {len(teammates)} teammates' types")
    rows = _agent_rows(setup, listed, belief)
    if "tasks" in belief:
        tasks = belief["tasks"]
        claims.append(f"took the task for {setup.task_names[tasks.argmax()]} ({tasks.max():.0%})")
        rows = rows or [
            {"task": name, "belief": f"{tasks[task]:.0%}", "truth": "yes" * (task == setup.task)}
            for task, name in enumerate(setup.task_names)
        ]
    if len(setup.task_names) > 1:
        truths.append(f"The task was {setup.task_names[setup.task]}.")
    if belief and not claims:
        claims.append("had no teammate left to work out")
    claim = ", and ".join(claims) or f"played {setup.seats[learner].policy} and held no belief"
    return Debrief(" ".join([f"The learner, agent {learner}, {claim}.", *truths]), rows)


def brief(name: str) -> str:
    """A user's `module:Class` without its module."""
    return name.rpartition(":")[2]


def _likeliest(seat: int, belief: Belief) -> tuple[int | None, float]:
    """The column of a seat's likeliest type, or None for none of them, and its probability."""
    unknown = belief["unknown"][seat] if "unknown" in belief else 0.0
    types = (1 - unknown) * belief["types"][seat]
    return (None, unknown) if unknown > types.max() else (int(types.argmax()), types.max())


def _is_named(setup: Setup, seat: int, belief: Belief) -> bool:
    column, truth = _likeliest(seat, belief)[0], setup.seats[seat].policy
    if column is None:
        return truth not in setup.believed_types
    return truth == setup.believed_types[column]


def _agent_rows(setup: Setup, seats: list[int], belief: Belief) -> list[dict[str, str]]:
    rows = [_agent_row(setup, seat, belief) for seat in seats]
    blank = {title: "" for row in rows for title in row}
    return [blank | row for row in rows]


def _agent_row(setup: Setup, seat: int, belief: Belief) -> dict[str, str]:
    truth, row, column = setup.seats[seat], {"agent": str(seat)}, None
    if "adversary" in belief:
        row["suspicion"] = f"{belief['adversary'][seat]:.0%}"
    if "types" in belief:
        column, probability = _likeliest(seat, belief)
        name = NONE_OF_THESE if column is None else brief(setup.believed_types[column])
        row["believed"] = f"{name} {probability:.0%}"
    if truth.role != Role.TEAMMATE:
        return {**row, "truth": truth.role.value}
    row["truth"] = brief(truth.policy)
    if "parameters" in belief and belief["parameters"].size:
        for index, (name, value) in enumerate(_parameters(setup, truth).items()):
            estimate = "-" if column is None else f"{belief['parameters'][seat, column, index]:.2f}"
            row[f"{name}\n(truth)"] = f"{estimate} ({value:.2f})"
    return row


def _parameters(setup: Setup, seat: Seat) -> dict[str, float]:
    values = seat.parameters
    names = getattr(values, "_fields", None) or getattr(setup, "parameter_names", ())
    return dict(zip(names, values, strict=True))
