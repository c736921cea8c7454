"""A compiled type in a real seat."""

from functools import partial
from typing import Any

import numpy as np

from adhoclab.agents.types.compiled import CompiledType, live_action, predict
from adhoclab.agents.types.guesses import MEMORY, Guesses
from adhoclab.agents.types.linked import linked, users_type
from adhoclab.sim.arrays import Fields, Floats
from adhoclab.sim.cache import is_ours
from adhoclab.sim.policy import Briefing, Policy
from adhoclab.sim.rng import stream_from


class Live(Policy[Any]):
    def __init__(
        self, briefing: Briefing[Any], models: Any, model: CompiledType, me: Guesses
    ) -> None:
        super().__init__(briefing)
        self.is_users = not is_ours(type(model))
        member = linked([users_type(model)]) if self.is_users else models.adapt(model)
        self.models, self.types, self.me = models, ((member,),), me
        models.stream = stream_from(self.rng)

    def act(self, view: Any) -> int:
        scene = self.models.at(view)
        return int(live_action(self.types, scene, self.seat, self.me))

    def audit(self, view: Any, draws: int) -> tuple[Floats, Floats]:
        """The probabilities that it gives, and the share of some draws that each action gets."""
        scene, said = self.models.at(view), np.zeros((1, self.briefing.actions))
        guess, slips = self.me.copy(), np.zeros(said.size)
        predict(self.types, scene, self.seat, guess, slips, said)
        draw = partial(live_action, self.types, scene, self.seat)
        drawn = np.bincount([draw(self.me.copy()) for _ in range(draws)], minlength=said.size)
        return said[0], drawn / draws

    def mind(self) -> Fields:
        memory, target = self.me["memory"].item(), self.me["target"].item()
        return ({MEMORY: memory} if memory else {}) | ({"target": target} if target >= 0 else {})
