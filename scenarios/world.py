"""The contract of a world: a partially observable stochastic game. See docs/your-own-world.md."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import (
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import to_json

from adhoclab.scenarios import names
from adhoclab.scenarios.catalogue import Catalogue, Entry, resolved
from adhoclab.scenarios.declarations import actions_by_role, check_declarations
from adhoclab.scenarios.schema import (
    Adversary,
    Implied,
    Learner,
    LearnerName,
    Scenario,
    Task,
)
from adhoclab.sim.frame import Role
from adhoclab.sim.world.game import Game, defines, names_targets
from adhoclab.sim.world.setup import Member, WorldSetup

if TYPE_CHECKING:
    from numpy.random import Generator

    from adhoclab.sim.episode import Episode


_LEAST_SIMULATIONS = 50  # for a decision, below which rollouts are cut short of the horizon
_AT_THE_HORIZON = 0.97  # what a reward at the last step is worth, so that sooner breaks a tie


class WorldLearner(Learner):
    policy: LearnerName = "planner"
    """How it acts."""
    depth: int = Field(default=20, ge=1, le=100_000)
    """Steps in a simulation, at most."""
    particles: int = Field(default=500, ge=10, le=100_000)
    """How many states its belief may hold, and how many outcomes of a step it tries."""


class WorldAdversary(Adversary):
    depth: int = Field(default=20, ge=1, le=100_000)
    """Steps in a simulation, at most."""


class World(Scenario, Game):
    """Its fields are its settings. The learners have the first seats."""

    model_config = ConfigDict(ignored_types=(int, float, str, tuple))  # which are constants

    setup_class = "adhoclab.sim.world.setup:WorldSetup"
    models = "adhoclab.agents.world.models:WorldModels"
    observer = "adhoclab.envs.plain:PlainObserver"
    agent_class = "adhoclab.standalone:WorldAgent"
    rules_class: ClassVar[str] = "adhoclab.sim.world.rules:Rules"

    planning_steps: ClassVar[int] = 12_000  # simulated for a decision, by default

    actions: ClassVar[tuple[str, ...] | Mapping[str, tuple[str, ...]]]  # or by role
    teammate_types: ClassVar[Mapping[str, type]] = {}
    teammate_count: ClassVar[int] = 1  # unless the scenario says
    tasks: ClassVar[tuple[str, ...]] = ("",)  # one is drawn, and kept from the learner
    artist: ClassVar[Any]  # declared so that one who sets it is told of `draw`

    task: Task = "random"
    """The true task: a number from 1, or `random` for an even draw."""
    adversary: WorldAdversary = WorldAdversary()
    """It looks like a teammate, and works against the team."""
    learner: WorldLearner = WorldLearner()
    """The ad hoc agent."""

    @property
    def seats(self) -> int:
        return self.agent_count

    @classmethod
    def catalogues(cls) -> tuple[Catalogue, ...]:
        check_declarations(cls)
        types = {
            name.lower(): Entry(kind, (kind.__doc__ or "").partition("\n")[0])
            for name, kind in cls.teammate_types.items()
        }
        if names_targets(cls):
            types.setdefault("stranger", names.STRANGER)
        world, every_type = cls.__name__.lower(), {"random": names.RANDOM, **types}
        return names.catalogues(world, every_type, types, names.WORLD_ESTIMATORS)

    def implied(self) -> Iterator[Implied]:
        check_declarations(type(self))
        own = tuple(name.lower() for name in self.teammate_types)
        own = own or ("stranger" if names_targets(type(self)) else "random",)
        yield from super().implied()
        yield from self.teammates.implied_count(self.teammate_count)
        yield from self.teammates.implied_types(own)
        if self.learner.policy == "planner":
            yield from self._planning_to_the_horizon()

    def _planning_to_the_horizon(self) -> Iterator[Implied]:
        learner, longest = self.learner, self.planning_steps // _LEAST_SIMULATIONS
        depth = min(self.max_steps, longest)
        yield Implied("learner.depth", depth)
        depth = learner.depth if "depth" in learner.model_fields_set else depth
        yield Implied("learner.iterations", max(self.planning_steps // depth, _LEAST_SIMULATIONS))
        yield Implied("learner.discount", round(_AT_THE_HORIZON ** (1 / self.max_steps), 8))

    @field_validator("*", mode="before")
    @classmethod
    def _as_annotated(cls, value: Any, info: ValidationInfo) -> Any:
        """A file's array may be meant for a list, a set or a tuple, and its word for an enum."""
        if info.field_name in World.model_fields:
            return value
        annotation: Any = cls.model_fields[str(info.field_name)].annotation
        return TypeAdapter(annotation).validate_json(to_json(value), strict=True)

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        if isinstance(self.task, int) and self.task > len(self.tasks):
            raise ValueError(f"task: there is no task {self.task}, only 1 to {len(self.tasks)}")
        if self.teammates.turnover and not self.empty_seat_action:
            raise ValueError(
                "teammates.turnover: the world should first name the action that an empty seat "
                'plays, as in empty_seat_action = "stay"'
            )
        return self

    def draw_setup(self, seed: int) -> WorldSetup:
        from adhoclab.sim.rng import Purpose, generator

        rng, size = generator(seed, Purpose.ROSTER), getattr(self, "size", None)
        is_grid = isinstance(size, tuple | list) and [*map(type, size)] == [int, int]
        task, ranges = int(rng.integers(len(self.tasks))), self.parameters.values()
        others = self.draw_strangers(rng)
        middling = tuple((low + high) / 2 for low, high in ranges)
        learners = [Member(Role.LEARNER, self.learner.policy, middling)] * self.learner.count
        actions = actions_by_role(type(self))
        is_shared = actions[Role.LEARNER] == actions[Role.TEAMMATE]
        return WorldSetup(
            seats=(*learners, *others),
            world=self.world,
            action_names=actions[Role.TEAMMATE],
            learner_action_names=None if is_shared else actions[Role.LEARNER],
            task_names=tuple(self.tasks),
            task=self.task - 1 if isinstance(self.task, int) else task,
            parameter_names=tuple(self.parameters),
            size=(size[0], size[1]) if size and is_grid else None,
            parameter_ranges=tuple((float(low), float(high)) for low, high in ranges),
            sees_actions=bool(self.sees_actions),
            has_secrets=defines(self, "observe") or bool(self.parameters),
            **self.common_setup(),
        )

    def newcomer(self, role: Role, rng: "Generator", policy: str) -> Member:
        drawn = (float(rng.uniform(low, high)) for low, high in self.parameters.values())
        return Member(role, policy, tuple(drawn))

    def believed_range(self, role: Role) -> Any:
        ranges = self.parameters.values()
        return [low for low, _ in ranges], [high for _, high in ranges]

    def model(self, setup: Any, policies: Any, seed: int, history: Any = None) -> "Episode[Any]":
        from adhoclab.sim.world.model import WorldGridModel, WorldModel

        kind = WorldGridModel if setup.size else WorldModel
        return kind(setup, policies, seed, self.rules(setup), [] if history is None else history)

    def rules(self, setup: Any) -> Any:
        return resolved(self.rules_class)(self.without_secrets, setup)
