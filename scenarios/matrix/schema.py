"""The keys of a matrix scenario. The defaults are the paper's e-commerce game."""

from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from adhoclab.agents.matrix.options import (
    MAX_PLAN_SIZE,
    MAX_PLAN_STEPS,
    MAX_PLAN_WORK,
    LearnerOptions,
    count_windows,
    steps_that_matter,
)
from adhoclab.agents.options import AgentOptions
from adhoclab.scenarios.files import SCENARIOS, read_toml
from adhoclab.scenarios.matrix import games, names
from adhoclab.scenarios.matrix.games import Players, WrittenGame, figure
from adhoclab.scenarios.schema import Scenario, Steps
from adhoclab.sim.errors import fold
from adhoclab.sim.settings import Fraction

if TYPE_CHECKING:
    from adhoclab.sim.matrix.model import MatrixModel

MAX_MEMORY = 100

_RANDOM_GAME = {"tasks": 5, "actions": 2, "players": 2}


def _task(value: Any) -> int | str:
    if isinstance(value, str) and fold(value) == "random":
        return "random"
    if type(value) is not int or value < 1:
        raise ValueError(f'should be a number from 1, without quotes, or "random", not {value!r}')
    return value


class Teammates(AgentOptions):
    policy: Annotated[str, AfterValidator(names.TYPES.canonical)] = "fictitious-play"
    """How the teammate acts. Many teammates act as one."""
    noise: Fraction = 0.0
    """The chance of a uniform reply in place of the chosen one. Planners know it."""


class Learner(LearnerOptions):
    policy: Annotated[str, AfterValidator(names.LEARNERS.canonical)] = "pomdp"
    """How it acts."""


class MatrixScenario(Scenario):
    memory: int = Field(2, ge=1, le=MAX_MEMORY)
    """H: the teammate best-responds to this many of the learner's last actions."""
    task: Annotated[int | str, BeforeValidator(_task)] = "random"
    """The true task: a number from 1, or `random` for an even draw."""
    max_steps: Steps = 100
    """How many times the game is played."""
    discount: Fraction = 0.95
    """What a payoff one step later is worth in the measure `discounted_payoff`."""
    tasks: int | None = Field(None, ge=1, le=games.MAX_TASKS)
    """For a random game: how many tasks there are."""
    actions: int | None = Field(None, ge=2, le=games.MAX_ACTIONS)
    """For a random game: how many actions each player has."""
    players: Players | None = None
    """For a random game: the learner and its teammates."""
    game_seed: int | None = Field(None, ge=0)
    """For a random game: the seed of its payoffs. By default each episode draws its own."""
    teammates: Teammates = Teammates()
    """The players who know the task."""
    learner: Learner = Learner()
    """The player who does not."""
    game: WrittenGame | None = None
    """A game written out. With neither this nor a random game's keys, it is `ecommerce`."""

    @property
    def shape(self) -> tuple[int, int, int]:
        """How many tasks, actions and replies there are."""
        if self.game:
            return len(self.game.tasks), len(self.game.actions), len(self.game.replies)
        assert self.tasks and self.actions and self.players  # noqa: PT018
        return self.tasks, self.actions, games.count_replies(self.actions, self.players)

    @model_validator(mode="after")
    def _choose_game(self) -> Self:
        given = [key for key in (*_RANDOM_GAME, "game_seed") if getattr(self, key) is not None]
        if self.game and given:
            raise ValueError(
                f"{given[0]}: this key is for a random game, such as random-game, "
                "but this scenario writes its game out under [game]"
            )
        if given:
            vars(self).update({key: size for key, size in _RANDOM_GAME.items() if key not in given})
        elif not self.game:
            paper = _ecommerce()
            task = self.task if "task" in self.model_fields_set else paper.task
            vars(self).update(game=paper.game, task=task)
        return self

    @model_validator(mode="after")
    def _fits_the_tasks(self) -> Self:
        games.check_size(*self.shape)
        tasks, prior = self.shape[0], self.learner.prior
        listed = f" ({', '.join(task.name for task in self.game.tasks)})" if self.game else ""
        if isinstance(self.task, int) and self.task > tasks:
            raise ValueError(f"task: there is no task {self.task}, only 1 to {tasks}{listed}")
        if prior is not None and len(prior) != tasks:
            raise ValueError(
                f"learner.prior: needs a chance for each of {tasks} tasks{listed}, "
                f"but has {len(prior)}"
            )
        if prior is not None and abs(sum(prior) - 1) > 0.015:  # 0.33 will do for a third
            raise ValueError(
                f"learner.prior: the chances of the {tasks} tasks{listed} add up to "
                f"{sum(prior):g}, not 1"
            )
        return self

    @model_validator(mode="after")
    def _can_be_planned(self) -> Self:
        policy, (tasks, actions, replies) = self.learner.policy, self.shape
        if policy not in ("pomdp", "bayes-optimal", "mdp"):
            return self
        steps = steps_that_matter(self.learner.discount) if policy == "pomdp" else self.max_steps
        if steps > MAX_PLAN_STEPS:
            raise ValueError(f"max_steps: {policy} plans {MAX_PLAN_STEPS:,} at most, not {steps:,}")
        tasks, windows = 1 if policy == "mdp" else tasks, count_windows(actions, self.memory)
        for count, unit, limit in (
            (replies, "replies", MAX_PLAN_SIZE),
            (steps, "steps ahead", MAX_PLAN_WORK),
        ):
            if (size := tasks * windows * actions * count) > limit:
                raise ValueError(
                    f"the game is too large for {policy} to plan: {tasks} tasks × "
                    f"{figure(windows)} windows × {actions} actions × {count:,} {unit} is "
                    f"{figure(size)}; the limit is {limit:,}. Lower the memory, or use ol"
                )
        return self

    def build(self, seed: int) -> "MatrixModel":
        from adhoclab.scenarios.matrix.cast import build_model

        return build_model(self, seed)


@cache
def _ecommerce() -> MatrixScenario:
    return MatrixScenario.model_validate(read_toml(SCENARIOS / "ecommerce.toml"))
