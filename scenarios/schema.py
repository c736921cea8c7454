"""What the scenarios of every world have in common."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from adhoclab.sim.settings import AnyCase, Section

if TYPE_CHECKING:
    from adhoclab.sim.episode import Episode

MAX_SIDE = 250
MAX_STEPS = 1_000_000

Side = Annotated[int, Field(ge=1, le=MAX_SIDE)]
Steps = Annotated[int, Field(ge=1, le=MAX_STEPS)]


class Implied(NamedTuple):
    """A value that follows from other keys, and stands in where its own key is left out."""

    key: str  # `name` or `table.name`
    value: Any
    fixed_by: str | None = None  # the key that it may not contradict; None for a mere default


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

    def implied(self) -> Iterator[Implied]:
        return iter(())

    @model_validator(mode="after")
    def _fill_in_what_is_implied(self) -> Self:
        # Written past pydantic, so that these still count as left out and follow later overrides.
        for key, value, fixed_by in list(self.implied()):
            table, _, name = key.rpartition(".")
            section = self
            if table:  # a copy, since other scenarios may share the table
                section = vars(self)[table] = getattr(self, table).model_copy()
            if name not in section.model_fields_set:
                vars(section)[name] = value
            elif fixed_by and (given := getattr(section, name)) != value:
                given, value = (list(v) if isinstance(v, tuple) else v for v in (given, value))
                raise ValueError(
                    f"{key} is {given}, but {fixed_by} makes it {value}; leave {key} out"
                )
        return self
