"""The world `foraging`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from adhoclab.scenarios import registry
from adhoclab.scenarios.catalogue import Catalogue
from adhoclab.scenarios.foraging.schema import ForagingScenario
from adhoclab.sim.frame import Role

if TYPE_CHECKING:
    from adhoclab.sim.episode import Reseating
    from adhoclab.sim.foraging.setup import ForagingSetup


class Foraging(ForagingScenario):
    setup_class = "adhoclab.sim.foraging.setup:ForagingSetup"
    model_class = "adhoclab.sim.foraging.model:ForagingModel"
    models = "adhoclab.agents.foraging.models:ForagingModels"
    observer = "adhoclab.sim.foraging.observation:ForagingObserver"
    boards = "adhoclab.agents.foraging.scene:make_board"
    least_reward = 0
    mesa_only = tuple(key for key in ForagingScenario.mesa_only if key != "adversary.count")

    @classmethod
    def catalogues(cls) -> tuple[Catalogue, ...]:
        return registry.FORAGING

    def draw_setup(self, seed: int) -> "ForagingSetup":
        from adhoclab.scenarios.foraging.generator import generate

        return generate(self, seed)

    def turnover(self, truth: Any, seed: int) -> "Reseating | None":
        from adhoclab.scenarios.foraging.turnover import ForagingTurnover

        return ForagingTurnover(self, truth, seed) if self.is_open else None

    def most_changes(self) -> dict[tuple[Role, Role], int]:
        events = Counter(change.event for change in self.changes)
        placed = list(self.placed.values())
        late_adversaries = sum(placed[seat].role == Role.ADVERSARY for seat in self.latecomers)
        arrivals = events["arrive"] - late_adversaries
        if self.teammates.turnover:  # leaving takes a step, and so does arriving
            arrivals += (self.teammates.count + self.adversary.count) * (self.max_steps // 2)
        betrayals = self.teammates.count + arrivals if self.teammates.betrayal else events["betray"]
        return {
            (Role.ABSENT, Role.TEAMMATE): arrivals,
            (Role.ABSENT, Role.ADVERSARY): late_adversaries,
            (Role.TEAMMATE, Role.ADVERSARY): betrayals,
        }

    def obstacles_to_boards(self, has_types: bool) -> Iterator[str]:
        yield from super().obstacles_to_boards(has_types)
        if self.learner.count and min(self.learner.radius, self.learner.angle) < 1:
            yield "the learner has a view cone"

    def believed_range(self, role: Role) -> tuple[Any, Any]:
        if role == Role.TEAMMATE:
            return super().believed_range(role)
        return self.table_of(role).parameter_range  # type: ignore[no-any-return]

    def blanked(self, setup: Any) -> Any:
        return replace(setup, seats=(), items=())  # fog may hide even where they are

    def dressed(self, setup: Any, policies: list[Any]) -> list[Any]:
        from adhoclab.agents.foraging.memory import Fogged

        if min(self.learner.radius, self.learner.angle) < 1:
            for seat in setup.seats_of("learner"):
                policies[seat] = Fogged(policies[seat])
        return super().dressed(setup, policies)
