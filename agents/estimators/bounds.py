"""The floor and the ceiling of every comparison."""

from typing import Any

import numpy as np

from adhoclab.agents.briefing import ModelBriefing
from adhoclab.agents.estimators.base import Belief, Updating, normalised
from adhoclab.agents.types.guesses import MEMORY, NO_TARGET, Guesses
from adhoclab.sim.arrays import Floats
from adhoclab.sim.frame import Role
from adhoclab.sim.policy import Transition, Truth

_DRAWS_PER_TYPE = 128


class Prior(Updating):
    """Never learns."""

    def __init__(self, briefing: ModelBriefing) -> None:
        super().__init__(briefing)
        kinds = self.kinds.repeat(_DRAWS_PER_TYPE if self.models.format.parameters else 1)
        self._pool = self.models.format.make(
            kinds, self.draw_parameters(briefing.seats, len(kinds))
        )
        self._weights = np.ones(self._pool.shape)

    def hypotheses(self) -> tuple[Guesses, Floats]:
        return self._pool, self._weights


class Oracle(Updating):
    """Is told the task, and everyone's role, type, parameters and present target."""

    informed = True

    def __init__(self, briefing: ModelBriefing, truth: Truth) -> None:
        super().__init__(briefing)
        self.truth = truth
        self._learn()

    def observe(self, transition: Transition[Any]) -> None:
        if (now := self.truth.setup) is not self.setup:
            for seat in self.others:
                if now.seats[seat] is not self.setup.seats[seat]:
                    self.models.plain_types.meet(seat, transition.after)
            self._learn()

    def meet(self, seat: int, view: Any) -> None:
        """It has been told already."""

    def _learn(self) -> None:
        self.setup = setup = self.truth.setup
        models, seats, believed = self.models, setup.seats, self.briefing.options.types
        # One that it has no model of is imagined as the simplest of its side.
        team = Role.TEAMMATE, Role.LEARNER
        kinds = [
            models.kinds.get(seat.policy, models.guided) if seat.role in team else models.random
            for seat in seats
        ]
        rows = [models.format.true(setup, *seated) for seated in enumerate(kinds)]
        self.guesses = np.concatenate(rows, dtype=models.format.dtype)
        models.reveal(self.truth, rows)
        types = np.array([[seat.policy == name for name in believed] for seat in seats], float)
        teammates = np.array([seat.role == Role.TEAMMATE for seat in seats])
        self.current = Belief(
            adversary=1.0 - self.guesses["honest"],
            types=normalised(types),
            parameters=models.format.parameters_of(self.guesses)[:, None].repeat(
                len(believed), axis=1
            ),
            tasks=np.eye(tasks)[setup.task] if (tasks := len(models.known.tasks)) > 1 else None,
            unknown=teammates * (1 - types.sum(axis=1)),
        )

    def sample(self, count: int) -> Guesses:
        minds, targets = self.truth.minds(), range(self.models.target_count(self.models.opening))
        aims = (mind.get("target") if targets else None for mind in minds)
        self.guesses["target"] = [aim if aim in targets else NO_TARGET for aim in aims]
        self.guesses["memory"] = [mind.get(MEMORY, 0) for mind in minds]
        return self.guesses[None].repeat(count, axis=0)
