"""The world `pursuit`: its keys, and how its episodes are drawn."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from adhoclab.scenarios import registry, schema
from adhoclab.scenarios.catalogue import Catalogue
from adhoclab.scenarios.schema import Implied, Size, Steps
from adhoclab.scenarios.scripted import AgentLetter, Expectation, Placed, ScriptedScenario, belief
from adhoclab.sim.errors import fold, unknown
from adhoclab.sim.frame import Frame, Role
from adhoclab.sim.settings import AnyCase, EachOnce

if TYPE_CHECKING:
    from numpy.random import Generator

    from adhoclab.sim.pursuit import PursuitSetup

MIN_SIDE = 3  # on a narrower torus, opposite sides of the prey are one cell
PREDATORS = {"surround": 4, "flank": 2}
# For each way to capture, where the predators must stand in each task, as (x, y) from the prey.
TASKS: dict[str, dict[str, tuple[tuple[int, int], ...]]] = {
    "surround": {"surround": ((1, 0), (-1, 0), (0, 1), (0, -1))},
    "flank": {
        "north-south": ((0, -1), (0, 1)),
        "east-west": ((1, 0), (-1, 0)),
        "northeast-southwest": ((1, -1), (-1, 1)),
        "northwest-southeast": ((-1, -1), (1, 1)),
    },
}
FLANK_NAMES = tuple(TASKS["flank"])
CLASSIC_TYPES = ("greedy", "teammate-aware", "greedy-probabilistic", "probabilistic-destinations")


def _flank_name(word: str) -> str:
    if fold(word) not in FLANK_NAMES:
        raise unknown("task", word, FLANK_NAMES)
    return fold(word)


def _task(task: Any) -> str:
    if type(task) is int and 1 <= task <= len(FLANK_NAMES):
        return FLANK_NAMES[task - 1]
    if not isinstance(task, str):
        raise ValueError(f"should be 1 to {len(FLANK_NAMES)}, a name or 'random', not {task!r}")
    return "random" if fold(task) == "random" else _flank_name(task)


class PlacedAnimal(Placed):
    actions: ClassVar[Mapping[str, int]] = {"east": 0, "west": 1, "south": 2, "north": 3, "stay": 4}

    role: Annotated[Literal["teammate", "learner", "adversary", "prey"], AnyCase] = "teammate"  # type: ignore[assignment]
    """A learner and an adversary take their settings from their tables. One agent is the prey."""


class PursuitExpectation(Expectation):
    believed_task: Annotated[str, AfterValidator(_flank_name)] | None = None
    """The task that the first learner believes in."""

    def misses(self, frame: Frame, setup: Any, scenario: Any) -> Iterator[str]:
        yield from super().misses(frame, setup, scenario)
        if self.believed_task:
            chance = belief(frame, setup, "tasks")[FLANK_NAMES.index(self.believed_task)]
            yield from self.doubts(chance, f"the task is {self.believed_task}")


class PursuitLearner(schema.Learner):
    count: int = Field(default=1, ge=0, le=max(PREDATORS.values()))
    """How many there are. Learners are strangers to each other too."""
    policy: schema.LearnerName = "plastic"
    """How it acts."""
    types: schema.BelievedTypes = ()
    """The types that it believes possible. By default, the usual ones and any others drawn."""
    iterations: int = Field(default=1000, ge=1, le=1_000_000)
    """Simulations for each decision."""


class Pursuit(ScriptedScenario):
    setup_class = "adhoclab.sim.pursuit:PursuitSetup"
    model_class = "adhoclab.sim.pursuit.model:PursuitModel"
    models = "adhoclab.agents.pursuit.predators:PursuitModels"
    observer = "adhoclab.sim.pursuit:PursuitObserver"
    boards = "adhoclab.agents.pursuit:make_board"
    least_reward = 0
    unscripted: ClassVar[PlacedAnimal] = PlacedAnimal.model_construct()

    size: Size = (10, 10)
    """Width and height of the torus, or one number for both."""
    capture: Annotated[Literal["surround", "flank"], AnyCase] = "surround"
    """Four predators surround the prey, or two flank it in a way that the learner is not told."""
    task: Annotated[str, BeforeValidator(_task)] = "random"
    """The way to flank: its name, its number from 1, or `random`."""
    max_steps: Steps = 10_000
    """The episode is cut short after this many steps."""
    learner: PursuitLearner = PursuitLearner()
    """The ad hoc agent."""
    agents: Annotated[Mapping[AgentLetter, PlacedAnimal], EachOnce] = Field(default={})
    """A table for each capital letter on the map."""
    expect: tuple[PursuitExpectation, ...] = ()
    """What `adhoclab check` holds the episode to."""

    @classmethod
    def catalogues(cls) -> tuple[Catalogue, ...]:
        return registry.PURSUIT

    @property
    def placed(self) -> dict[str, Any]:
        return dict(sorted(super().placed.items(), key=lambda placed: placed[1].role == "prey"))

    def implied(self) -> Iterator[Implied]:
        yield from super().implied()
        if not self.placed:
            count = max(PREDATORS[self.capture] - self.learner.count, 0)
            yield from self.teammates.implied_count(count)
        usual = ("flanker",) if self.capture == "flank" else CLASSIC_TYPES
        yield from self.teammates.implied_types(usual)
        yield Implied("learner.types", tuple(dict.fromkeys(usual + self.teammates.pool(usual))))

    @model_validator(mode="after")
    def _fits(self) -> Self:
        width, height = self.size
        if min(self.size) < MIN_SIDE:
            raise ValueError(f"size is {width}×{height}; the least is {MIN_SIDE}×{MIN_SIDE}")
        prey = sum(agent.role == "prey" for agent in self.placed.values())
        if self.placed and prey != 1:
            raise ValueError(f"agents: one on the map should have role = 'prey', but {prey} do")
        teammates, learners = self.teammates.count, self.learner.count
        if teammates + learners != PREDATORS[self.capture]:
            raise ValueError(
                f"teammates.count is {teammates} and learner.count is {learners}, but it takes "
                f"exactly {PREDATORS[self.capture]} predators to {self.capture} the prey"
            )
        if self.adversary.count > teammates + learners:
            raise ValueError(f"adversary.count: {teammates + learners} is the most in this hunt")
        if self.capture == "surround" and self.task != "random":
            raise ValueError("task: there is only one way to surround; set capture = 'flank'")
        return self

    def draw_setup(self, seed: int) -> "PursuitSetup":
        from adhoclab.sim.pursuit import Animal, PursuitSetup, Quarry, Task
        from adhoclab.sim.rng import Purpose, generator

        rng = generator(seed, Purpose.ROSTER)
        tasks = tuple(Task(name, posts) for name, posts in TASKS[self.capture].items())
        task = int(rng.integers(len(tasks)))
        if self.task != "random":
            task = FLANK_NAMES.index(self.task)
        roster = self.draw_roster(rng)
        *places, preys = self._positions(len(roster) + 1, generator(seed, Purpose.BOARD))
        predators = (Animal(it.role, it.policy, at) for it, at in zip(roster, places, strict=True))
        seats = (*predators, Animal(Quarry.PREY, "random", preys))
        return PursuitSetup(
            seats=seats, size=self.size, tasks=tasks, task=task, **self.common_setup()
        )

    def draw_types(self, rng: "Generator") -> list[str]:
        """On a map, every letter has a draw."""
        if not self.placed:
            return super().draw_types(rng)
        drawn = zip(self.teammates.draw(len(self.placed), rng), self.placed.values(), strict=True)
        return [name for name, agent in drawn if agent.role == Role.TEAMMATE]

    def _positions(self, count: int, rng: "Generator") -> list[tuple[int, int]]:
        if self.drawing and self.placed:
            return [self.drawing.named[letter] for letter in self.placed]
        width, height = self.size
        cells = rng.choice(width * height, count, replace=False)
        return [(cell % width, cell // width) for cell in cells.tolist()]
