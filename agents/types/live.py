"""A compiled type in a real seat."""

from typing import Any

from adhoclab.agents.types.compiled import CompiledType, live_action
from adhoclab.agents.types.guesses import MEMORY, Guesses
from adhoclab.sim.arrays import Fields
from adhoclab.sim.policy import Briefing, Policy
from adhoclab.sim.rng import stream_from


class Live(Policy[Any]):
    def __init__(
        self, briefing: Briefing[Any], models: Any, model: CompiledType, me: Guesses
    ) -> None:
        super().__init__(briefing)
        self.models, self.types, self.me = models, ((models.adapt(model),),), me
        models.stream = stream_from(self.rng)

    def act(self, view: Any) -> int:
        scene = self.models.at(view)
        return int(self.models.specialised(live_action)(self.types, scene, self.seat, self.me))

    def mind(self) -> Fields:
        return {MEMORY: memory} if (memory := self.me["memory"].item()) else {}
