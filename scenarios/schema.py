"""What the scenarios of every world have in common."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from adhoclab.sim.settings import AnyCase, Section

if TYPE_CHECKING:
    from adhoclab.sim.episode import Episode

MAX_SIDE = 250
MAX_STEPS = 1_000_000

Side = Annotated[int, Field(ge=1, le=MAX_SIDE)]
Steps = Annotated[int, Field(ge=1, le=MAX_STEPS)]


class Scenario(Section):
    """Validated settings. Validating imports neither Mesa nor Numba, so bad input fails fast."""

    world: Annotated[str, AnyCase]
    """`foraging`, `pursuit` or `matrix`."""
    description: str = ""
    """A line for `adhoclab list` and the viewer."""

    @abstractmethod
    def build(self, seed: int) -> "Episode[Any]":
        """The Mesa model, at its opening position."""

    def settings(self) -> dict[str, Any]:
        """Every setting in plain values, which load back as the same scenario."""
        return self.model_dump(mode="json", exclude_none=True)
