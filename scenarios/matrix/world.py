"""The world `matrix`: its names, and how its episodes are drawn."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from adhoclab.scenarios import names
from adhoclab.scenarios.catalogue import Catalogue, Entry
from adhoclab.scenarios.matrix.games import reply_names
from adhoclab.scenarios.matrix.schema import MatrixScenario
from adhoclab.sim.frame import Role, Seat, Setup
from adhoclab.sim.matrix.setup import MatrixSetup

if TYPE_CHECKING:
    from numpy.random import Generator

    from adhoclab.sim.episode import Episode

_IN = "adhoclab.agents.matrix."
_LEARNERS = {
    "ol": Entry(_IN + "online:OnlineLearner", "Weighs one expert a task by its predictions"),
    "ol-printed": Entry(_IN + "online:PrintedOnlineLearner", "Algorithm 1 to the letter"),
    "ol-known": Entry(_IN + "online:ToldOnlineLearner", "ol, told the task"),
    "pomdp": Entry(_IN + "planners:Pomdp", "Plans over beliefs, for payoff and prediction"),
    "bayes-optimal": Entry(_IN + "planners:BayesOptimal", "Probes for the task when that pays"),
    "mdp": Entry(_IN + "planners:Mdp", "Is told the task, and plans for payoff: the ceiling"),
}
_TEAMMATE = Entry(_IN + "teammate:FictitiousPlay", "Best-responds to the learner's last actions")
_TYPES = {"fictitious-play": _TEAMMATE, "random": names.RANDOM}


class Matrix(MatrixScenario):
    setup_class = "adhoclab.sim.matrix.setup:MatrixSetup"
    model_class = "adhoclab.sim.matrix.model:MatrixModel"
    models = "adhoclab.agents.world.models:WorldModels"
    observer = "adhoclab.sim.matrix.observation:MatrixObserver"
    reward_name = "payoff"
    agent_class = "adhoclab.matrix:MatrixAgent"

    @classmethod
    def catalogues(cls) -> tuple[Catalogue, ...]:
        return names.catalogues("matrix", _TYPES, _LEARNERS)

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
