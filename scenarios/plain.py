"""The base of a world that a user writes in plain Python. See docs/your-own-world.md."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import Field, model_validator

from adhoclab.scenarios import names
from adhoclab.scenarios.catalogue import Catalogue, Entry
from adhoclab.scenarios.schema import Implied, Learner, Scenario, Steps, Task, Team
from adhoclab.sim.frame import Role, Seat

if TYPE_CHECKING:
    from numpy.random import Generator

    from adhoclab.sim.episode import Episode

_RESULTS = {"combination", "finished", "reward", "seed", "step", "steps", "variant", "version"}


class PlainLearner(Learner):
    depth: int = Field(default=20, ge=1, le=100_000)
    """Steps in a simulation, at most."""


class World(Scenario):
    """Its fields are its settings. The learner has seat 0, and everyone sees the whole state."""

    setup_class = "adhoclab.sim.plain.setup:PlainSetup"
    models = "adhoclab.agents.types.models:Models"
    observer = "adhoclab.envs.worlds:PlainObserver"

    actions: ClassVar[tuple[str, ...]]
    teammate_types: ClassVar[Mapping[str, type]]
    teammate_count: ClassVar[int] = 1  # unless the scenario says
    tasks: ClassVar[tuple[str, ...]] = ("",)  # one is drawn, and kept from the learner
    reward_scale: ClassVar[float] = 1.0  # about what a good episode earns

    max_steps: Steps = 100
    """The episode is cut short after this many steps."""
    task: Task = "random"
    """The true task: a number from 1, or `random` for an even draw."""
    teammates: Team = Team()
    """The strangers that the learner joins."""
    learner: PlainLearner = PlainLearner()
    """The ad hoc agent."""

    @abstractmethod
    def start(self, rng: "Generator") -> Any:
        """The opening state: a NamedTuple of numbers and tuples."""

    @abstractmethod
    def step(self, state: Any, actions: tuple[int, ...], task: int, rng: "Generator") -> Any:
        """The next state, and the team's reward."""

    def is_finished(self, state: Any) -> bool:
        return False

    def guided_action(self, state: Any, seat: int, task: int) -> int | None:
        """How a planner plays beyond its tree. With None, at random."""
        return None

    def features(self, state: Any) -> Any:
        """What Q-learning tells states apart by."""
        return state

    @property
    def seats(self) -> int:
        return 1 + self.teammates.count

    @classmethod
    def catalogues(cls) -> tuple[Catalogue, ...]:
        world = cls.__name__.lower()
        types = {
            name.lower(): Entry(kind, (kind.__doc__ or "").partition("\n")[0])
            for name, kind in cls.teammate_types.items()
        }
        return (
            Catalogue(world, "learner", {**types, **names.LEARNERS}),
            Catalogue(world, "estimator", names.ESTIMATORS, names.ESTIMATOR),
            Catalogue(world, "teammate type", {"random": names.RANDOM, **types}),
        )

    def implied(self) -> Iterator[Implied]:
        own = tuple(name.lower() for name in self.teammate_types)
        drawn = self.teammates.types if "types" in self.teammates.model_fields_set else own
        yield from self.teammates.implied(self.teammate_count)
        yield Implied("teammates.types", own)
        yield Implied("learner.types", tuple(dict.fromkeys(drawn)))

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        for name in _RESULTS.intersection(type(self).model_fields):
            raise ValueError(f"{name}: results have a field of this name, so rename the setting")
        if isinstance(self.task, int) and self.task > len(self.tasks):
            raise ValueError(f"task: there is no task {self.task}, only 1 to {len(self.tasks)}")
        return self

    def build(self, seed: int) -> "Episode[Any]":
        from adhoclab.scenarios.builder import build
        from adhoclab.sim.plain.setup import PlainSetup
        from adhoclab.sim.rng import Purpose, generator

        rng, size = generator(seed, Purpose.ROSTER), getattr(self, "size", None)
        is_grid = isinstance(size, tuple) and [*map(type, size)] == [int, int]
        task = int(rng.integers(len(self.tasks)))
        team = (Seat(Role.TEAMMATE, name) for name in self.teammates.draw(rng))
        setup = PlainSetup(
            self.max_steps,
            (Seat(Role.LEARNER, self.learner.policy), *team),
            world=self.world,
            action_names=tuple(self.actions),
            task_names=tuple(self.tasks),
            task=self.task - 1 if isinstance(self.task, int) else task,
            size=size if is_grid else None,
            believed_types=self.learner.types,
        )
        return build(self, setup, seed)

    def model(self, setup: Any, policies: Any, seed: int) -> "Episode[Any]":
        from adhoclab.sim.plain.model import PlainGridModel, PlainModel

        return (PlainGridModel if setup.size else PlainModel)(
            setup, policies, seed, self.rules(setup)
        )

    def rules(self, setup: Any) -> Self:
        team = self.teammates.model_copy(update={"lineup": None})
        return self.model_copy(update={"task": "random", "teammates": team})
