"""Draws a matrix episode's game and task, and fills its two seats."""

from typing import Any

from adhoclab.agents.basic import Noisy
from adhoclab.scenarios.matrix import names
from adhoclab.scenarios.matrix.games import reply_names
from adhoclab.scenarios.matrix.schema import MatrixScenario
from adhoclab.sim.chance import Purpose, generator
from adhoclab.sim.frame import Role, Seat
from adhoclab.sim.matrix.model import MatrixModel
from adhoclab.sim.matrix.setup import LEARNER, TEAMMATE, MatrixSetup
from adhoclab.sim.policy import Briefing


def build_model(scenario: MatrixScenario, seed: int) -> MatrixModel:
    def briefing(seat: int, choices: tuple[str, ...], options: Any) -> Briefing[Any]:
        return Briefing(seat, 2, len(choices), options, generator(seed, Purpose.POLICY, seat))

    setup, learner, teammates = _setup(scenario, seed), scenario.learner, scenario.teammates
    first = names.LEARNERS.build(learner.policy, briefing(LEARNER, setup.actions, learner), setup)
    other = names.TYPES.build(teammates.policy, briefing(TEAMMATE, setup.replies, teammates), setup)
    return MatrixModel(setup, [first, Noisy(other, setup.noise) if setup.noise else other], seed)


def _setup(scenario: MatrixScenario, seed: int) -> MatrixSetup:
    if isinstance(scenario.task, int):
        task = scenario.task - 1
    else:
        task = int(generator(seed, Purpose.ROSTER).integers(scenario.shape[0]))
    return MatrixSetup(
        max_steps=scenario.max_steps,
        seats=(
            Seat(Role.LEARNER, scenario.learner.policy),
            Seat(Role.TEAMMATE, scenario.teammates.policy),
        ),
        task=task,
        memory=scenario.memory,
        noise=scenario.teammates.noise,
        discount=scenario.discount,
        **_tables(scenario, seed),
    )


def _tables(scenario: MatrixScenario, seed: int) -> dict[str, Any]:
    """The written game, or one with payoffs uniform in [-1, 1]."""
    if game := scenario.game:
        return {
            "task_names": tuple(task.name for task in game.tasks),
            "actions": game.actions,
            "replies": game.replies,
            "payoffs": tuple(task.payoffs for task in game.tasks),
        }
    assert scenario.players
    rng = generator(seed if scenario.game_seed is None else scenario.game_seed, Purpose.BOARD)
    payoffs = rng.uniform(-1, 1, scenario.shape)
    actions = tuple(f"a{number + 1}" for number in range(payoffs.shape[1]))
    return {
        "task_names": tuple(f"t{number + 1}" for number in range(len(payoffs))),
        "actions": actions,
        "replies": reply_names(actions, scenario.players),
        "payoffs": tuple(tuple(map(tuple, table)) for table in payoffs.tolist()),
    }
