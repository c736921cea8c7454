"""A learner's belief held against the truth, as numbers and as words."""

from adhoclab.sim.arrays import Fields
from adhoclab.sim.frame import Debrief, Role
from adhoclab.sim.pursuit.setup import PursuitSetup


class Examiner:
    """Scores a learner's beliefs. A measure of something that it holds no belief on is left out."""

    def __init__(self, setup: PursuitSetup) -> None:
        self.task = setup.task
        self.teammates = setup.seats_of(Role.TEAMMATE)
        self.true_types = [
            (seat, setup.believed_types.index(name))
            for seat in self.teammates
            if (name := setup.seats[seat].policy) in setup.believed_types
        ]

    def errors(self, mind: Fields) -> dict[str, float]:
        errors = {name: float(mind[name]) for name in ("loss", "regret") if name in mind}
        if "types" in mind and self.teammates:
            right = sum(mind["types"].item(entry) for entry in self.true_types)
            errors["type_error"] = 1 - right / len(self.teammates)
        if "tasks" in mind:
            errors["task_error"] = 1 - mind["tasks"].item(self.task)
        return errors


def debrief(setup: PursuitSetup, learner: int, mind: Fields) -> Debrief:
    if "tasks" in mind:
        return _on_tasks(setup, learner, mind)
    if "types" in mind:
        return _on_types(setup, learner, mind)
    policy = setup.seats[learner].policy
    task = f" The task was {setup.tasks[setup.task].name}." if len(setup.tasks) > 1 else ""
    return Debrief(f"The learner, agent {learner}, played {policy} and held no belief.{task}", [])


def _on_tasks(setup: PursuitSetup, learner: int, mind: Fields) -> Debrief:
    belief, true = mind["tasks"], setup.tasks[setup.task]
    headline = (
        f"The learner, agent {learner}, took the task for {setup.tasks[belief.argmax()].name} "
        f"({belief.max():.0%}). It was {true.name}."
    )
    rows = [
        {"task": task.name, "belief": f"{chance:.0%}", "truth": "yes" if task == true else ""}
        for task, chance in zip(setup.tasks, belief, strict=True)
    ]
    return Debrief(headline, rows)


def _on_types(setup: PursuitSetup, learner: int, mind: Fields) -> Debrief:
    rows = [
        {
            "agent": str(seat),
            "believed": setup.believed_types[mind["types"][seat].argmax()],
            "belief": f"{mind['types'][seat].max():.0%}",
            "truth": setup.seats[seat].policy,
        }
        for seat in setup.seats_of(Role.TEAMMATE)
    ]
    right = sum(row["believed"] == row["truth"] for row in rows)
    headline = f"The learner, agent {learner}, named {right} of its {len(rows)} teammates' types."
    return Debrief(headline, rows)
