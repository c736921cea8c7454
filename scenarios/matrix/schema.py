"""The keys of a matrix scenario. The defaults are the paper's e-commerce game."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Self

from pydantic import Field, model_validator

from adhoclab.agents.matrix import limits
from adhoclab.agents.options import QOptions
from adhoclab.scenarios import schema
from adhoclab.scenarios.files import SCENARIOS, read_toml
from adhoclab.scenarios.matrix import games
from adhoclab.scenarios.matrix.games import Players, WrittenGame, figure
from adhoclab.scenarios.schema import Implied, Scenario, Steps, Task
from adhoclab.scenarios.world import WorldAdversary, WorldLearner
from adhoclab.sim.settings import AnyCase, Fraction

MAX_MEMORY = 100

_RANDOM_GAME = {"tasks": 5, "actions": 2, "players": 2}


class Teammates(schema.Teammates):
    policy: schema.TypeName | None = None
    """The teammate's type, in place of `types`. Many teammates act as one."""


class Greedily(QOptions):
    exploration: Fraction = 0.0
    """ε: the chance of a uniform action. After any training, it plays greedily."""
    rate: float = Field(default=0.1, gt=0, le=1)
    """α: how far a value moves towards each new estimate."""


class Learner(WorldLearner):
    policy: schema.LearnerName = "pomdp"
    """How it acts."""
    prior: tuple[Fraction, ...] | None = None
    """The chance that it gives each task at first. By default, even. `ol` has none."""
    reward: Annotated[limits.Reward, AnyCase] = "both"
    """What `pomdp` plans for: `payoff`, a low prediction `loss`, or `both` as in the paper."""
    discount: float = Field(default=0.95, gt=0, le=0.999)
    """What a reward one step later is worth to `pomdp` and the searches."""
    depth: int = Field(default=5, ge=1, le=100_000)
    """Steps in a simulation, at most."""
    training_episodes: int = Field(default=0, ge=0, le=1_000_000)
    """How many episodes `q-learning` plays with its team before the one that counts."""
    q_learning: Greedily = Greedily()
    """How `q-learning` learns."""


class MatrixScenario(Scenario):
    memory: int = Field(2, ge=1, le=MAX_MEMORY)
    """H: the teammate best-responds to this many of the learner's last actions."""
    task: Task = "random"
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
    adversary: WorldAdversary = WorldAdversary()
    """It takes the teammate's seat, and works against the learner."""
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

    def implied(self) -> Iterator[Implied]:
        yield from super().implied()
        team = self.teammates
        yield from team.implied_count(max(1 - self.adversary.count, 0))
        yield from team.implied_types((team.policy or "fictitious-play",))
        if team.policy:
            yield Implied("teammates.types", (team.policy,), "teammates.policy")

    @model_validator(mode="after")
    def _fills_two_seats(self) -> Self:
        if self.learner.count != 1:
            raise ValueError("learner.count: a matrix game has two seats, and one learner")
        if self.teammates.count + self.adversary.count != 1:
            raise ValueError(
                "teammates.count and adversary.count should add up to 1, since a matrix game has "
                "two seats; for a team that acts as one, set players"
            )
        if self.teammates.turnover:
            raise ValueError(
                "teammates.turnover: a matrix game has no payoff for an empty seat; "
                "teammates.switching changes the teammate at once"
            )
        return self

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
            game, task = _ecommerce()
            vars(self).update(
                game=game, task=self.task if "task" in self.model_fields_set else task
            )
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
                f"learner.prior: the probabilities of the {tasks} tasks{listed} add up to "
                f"{sum(prior):g}, not 1"
            )
        return self

    @model_validator(mode="after")
    def _can_be_planned(self) -> Self:
        policy, (tasks, actions, replies) = self.learner.policy, self.shape
        if policy not in ("pomdp", "bayes-optimal", "mdp"):
            return self
        steps = (
            limits.steps_that_matter(self.learner.discount) if policy == "pomdp" else self.max_steps
        )
        if steps > limits.MAX_PLAN_STEPS:
            raise ValueError(
                f"max_steps: {policy} plans {limits.MAX_PLAN_STEPS:,} at most, not {steps:,}"
            )
        tasks, windows = 1 if policy == "mdp" else tasks, limits.count_windows(actions, self.memory)
        for count, unit, limit in (
            (replies, "replies", limits.MAX_PLAN_SIZE),
            (steps, "steps ahead", limits.MAX_PLAN_WORK),
        ):
            if (size := tasks * windows * actions * count) > limit:
                raise ValueError(
                    f"the game is too large for {policy} to plan: {tasks} tasks × "
                    f"{figure(windows)} windows × {actions} actions × {count:,} {unit} is "
                    f"{figure(size)}; the limit is {limit:,}. Lower the memory, or use ol"
                )
        return self


@cache
def _ecommerce() -> tuple[WrittenGame, int]:
    table = read_toml(SCENARIOS / "ecommerce.toml")
    return WrittenGame.model_validate(table["game"]), table["task"]
