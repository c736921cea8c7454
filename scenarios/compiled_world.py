"""The compiled form of a world. See docs/compiled-worlds.md."""

from collections.abc import Iterator
from typing import ClassVar

from adhoclab.scenarios.world import World
from adhoclab.sim.world.game import defines


class CompiledWorld(World):
    """A `World` whose methods keep to Numba's subset of Python. Its states may hold arrays."""

    models = "adhoclab.agents.world.compiled_models:CompiledModels"
    boards = "adhoclab.agents.world.compiled_models:make_board"
    planning_steps = 100_000
    rules_class: ClassVar[str] = "adhoclab.sim.world.rules:ArrayRules"

    def obstacles_to_boards(self, has_types: bool) -> Iterator[str]:
        yield from super().obstacles_to_boards(has_types)
        if self.teammates.noise and defines(self, "legal_actions"):
            yield "teammates.noise is set, and some actions are illegal"

    def compiled_settings(self) -> str:
        """All that its compiled methods can read, and so all that they are compiled anew for."""
        own = type(self).model_fields.keys() - World.model_fields.keys()
        counts = [table.count for table in (self.learner, self.teammates, self.adversary)]
        return repr((self.model_dump(include=own), counts, self.max_steps))
