"""The world `matrix`, and how its episodes are drawn."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from adhoclab.scenarios import registry
from adhoclab.scenarios.catalogue import Catalogue
from adhoclab.scenarios.matrix.games import reply_names
from adhoclab.scenarios.matrix.schema import MatrixScenario
from adhoclab.sim.frame import Role, Seat, Setup
from adhoclab.sim.matrix.setup import MatrixSetup

if TYPE_CHECKING:
    from numpy.random import Generator

    from adhoclab.sim.episode import Episode


class Matrix(MatrixScenario):
    setup_class = "adhoclab.sim.matrix.setup:MatrixSetup"
    model_class = "adhoclab.sim.matrix.model:MatrixModel"
    models = "adhoclab.agents.world.models:WorldModels"
    observer = "adhoclab.sim.matrix.observation:MatrixObserver"
    reward_name = "payoff"
    agent_class = "adhoclab.matrix:MatrixAgent"

    @classmethod
    def catalogues(cls) -> tuple[Catalogue, ...]:
        return registry.MATRIX

    def draw_setup(self, seed: int) -> MatrixSetup:
        from adhoclab.sim.rng import Purpose, generator

        rng = generator(seed, Purpose.ROSTER)
        task = int(rng.integers(self.shape[0]))
        game_seed = seed if self.game_seed is None else self.game_seed
        return MatrixSetup(
            seats=(Seat(Role.LEARNER, self.learner.policy), *self.draw_strangers(rng)),
            task=self.task - 1 if isinstance(self.task, int) else task,
            memory=self.memory,
            noise=self.teammates.noise,
            discount=self.discount,
            **_tables(self, generator(game_seed, Purpose.BOARD)),
            **self.common_setup(),
        )

    def task_prior(self, setup: Setup) -> Sequence[float]:
        return self.learner.prior or super().task_prior(setup)

    def model(self, setup: Any, policies: Any, seed: int, history: Any = None) -> "Episode[Any]":
        from adhoclab.sim.matrix.model import MatrixModel

        return MatrixModel(setup, policies, seed, history)

    def rules(self, setup: Any) -> Any:
        from adhoclab.sim.matrix.game import rules_of
        from adhoclab.sim.world.rules import Rules

        return Rules(rules_of(setup), setup)


def _tables(scenario: MatrixScenario, rng: "Generator") -> dict[str, Any]:
    """The written game, or one with payoffs uniform in [-1, 1]."""
    if game := scenario.game:
        return {
            "task_names": tuple(task.name for task in game.tasks),
            "actions": game.actions,
            "replies": game.replies,
            "payoffs": tuple(task.payoffs for task in game.tasks),
        }
    assert scenario.players
    payoffs = rng.uniform(-1, 1, scenario.shape)
    actions = tuple(f"a{number + 1}" for number in range(payoffs.shape[1]))
    return {
        "task_names": tuple(f"t{number + 1}" for number in range(len(payoffs))),
        "actions": actions,
        "replies": reply_names(actions, scenario.players),
        "payoffs": tuple(tuple(map(tuple, table)) for table in payoffs.tolist()),
    }
