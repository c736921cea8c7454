"""What pursuit adds to scripted scenarios: the prey, teammates' types, and the believed task."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, model_validator

from adhoclab.scenarios.schema import TypeName
from adhoclab.scenarios.scripted import Expectation, Placed, belief
from adhoclab.sim.errors import fold, unknown
from adhoclab.sim.pursuit.setup import ACTION_NAMES, FLANKS
from adhoclab.sim.settings import AnyCase

if TYPE_CHECKING:
    from adhoclab.sim.frame import Frame

FLANK_NAMES = tuple(task.name for task in FLANKS)


def flank_name(word: str) -> str:
    if fold(word) not in FLANK_NAMES:
        raise unknown("task", word, FLANK_NAMES)
    return fold(word)


class PlacedAnimal(Placed):
    actions: ClassVar[Mapping[str, int]] = {
        name: number for number, name in enumerate(ACTION_NAMES)
    }

    role: Annotated[Literal["teammate", "learner", "prey"], AnyCase] = "teammate"
    """A learner takes its settings from `[learner]`. One agent is the prey."""
    type: TypeName | None = None
    """A teammate's type. Left out, it is drawn from `teammates.types`."""

    @model_validator(mode="after")
    def _suits_its_role(self) -> Self:
        if self.type and self.role != "teammate":
            raise ValueError(f"type is for teammates, not the {self.role}")
        return self


class PursuitExpectation(Expectation):
    believed_task: Annotated[str, AfterValidator(flank_name)] | None = None
    """The task that the first learner believes in."""

    def misses(self, frame: "Frame", setup: Any, scenario: Any) -> Iterator[str]:
        yield from super().misses(frame, setup, scenario)
        if self.believed_task:
            chance = belief(frame, setup, "tasks")[FLANK_NAMES.index(self.believed_task)]
            yield from self.doubts(chance, f"the task is {self.believed_task}")
