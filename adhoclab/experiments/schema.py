"""The keys of an experiment file."""

import os
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from adhoclab.sim.errors import BadInputError, fold
from adhoclab.sim.settings import EachOnce, Section, fold_key

MAX_COMBINATIONS = 2000
MAX_EPISODES = 10_000_000  # over all combinations
MAX_FIGURES = 100
MAX_KEY_DEPTH = 8

CONFIDENCE = 0.99
WIDTHS = {"column": 3.25, "page": 6.75}  # inches, which fit the usual two-column styles

STEP, VARIANT, SPLIT, TEAMMATE = "step", "variant", "split", "teammate"
MODELLED, HELD_OUT = "modelled", "held-out"


def dotted_key(key: object) -> str:
    return ".".join(map(fold_key, str(key).split(".")))


def _leaves(table: Mapping[Any, Any], path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        steps = (*path, *str(key).split("."))
        if len(steps) > MAX_KEY_DEPTH:
            raise BadInputError(f"a key has more than {MAX_KEY_DEPTH} parts")
        if isinstance(value, Mapping):
            yield from _leaves(value, steps)
        else:
            yield ".".join(steps), value.tolist() if hasattr(value, "tolist") else value


def _flattened(table: dict[Any, Any]) -> dict[str, Any]:
    """TOML nests `learner.depth` unless it is in quotes. Both mean the same here."""
    leaves = list(_leaves(table))
    seen = set()
    for key, _ in leaves:
        if dotted_key(key) in seen:
            raise BadInputError(f"the key {key!r} is given twice")
        seen.add(dotted_key(key))
    return dict(leaves)


def _listed(table: dict[str, Any]) -> dict[str, Any]:
    for key, values in table.items():
        if not isinstance(values, list | tuple | range) or not values:
            raise BadInputError(f"{key} should be a list of one or more values, such as [20, 40]")
    return table


def _one_or_more(value: Any) -> Any:
    return value if isinstance(value, tuple) else (value,)


def _path_as_text(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _inches(value: Any) -> Any:
    if isinstance(value, str) and fold(value) not in WIDTHS:
        raise ValueError(f'should be "column", "page" or a number of inches, not {value!r}')
    return WIDTHS[fold(value)] if isinstance(value, str) else value


Key = Annotated[str, AfterValidator(dotted_key)]
Keys = Annotated[tuple[Key, ...], BeforeValidator(_one_or_more), Field(min_length=1)]
Names = Annotated[tuple[str, ...], BeforeValidator(_one_or_more)]
Place = Annotated[str, Field(min_length=1), BeforeValidator(_path_as_text)]
Width = Annotated[float, Field(ge=2, le=20), BeforeValidator(_inches)]
Overrides = Annotated[dict[str, Any], AfterValidator(_flattened)]


class Figure(Section):
    metric: Keys
    """A field of the results, or a list of them with a panel each."""
    title: str = ""
    """Also names the figure's files."""
    caption: str = ""
    """A line under the figure."""
    x: Key | None = None
    """`step`, `variant` or a varied key. By default, the first key that is varied."""
    panels: Key | None = None
    """`variant` or a varied key, whose values get a panel each."""
    only: Overrides = Field(default_factory=dict)
    """Keeps the combinations with this value, or one of these values, of each key."""
    at_step: int | None = Field(default=None, ge=0)
    """Shows the metric at this step, in place of the last."""
    until: int | None = Field(default=None, ge=1)
    """The last step of a curve."""
    reference: Key | None = None
    """Another metric, such as a bound, drawn in grey beside the curves."""
    log: bool = False
    """A logarithmic scale for the metric."""
    width: Width | None = None
    """In place of the experiment's `figure_width`."""

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.x == STEP and self.at_step is not None:
            raise ValueError('at_step does not go with x = "step"; did you mean until?')
        if self.x != STEP and self.until is not None:
            raise ValueError('until needs x = "step"; did you mean at_step?')
        if self.x != STEP and self.reference is not None:
            raise ValueError('reference needs x = "step"')
        if self.panels is not None and self.panels == self.x:
            raise ValueError(f"x and panels are both {self.x!r}")
        return self


class Population(Section):
    modelled: Names = ()
    """Teammates that learners may know: by default, they believe these possible."""
    held_out: Names = ()
    """Teammates that no learner may believe possible."""
    metric: Key = "reward"
    """What is scored. More must be better."""
    per_step: bool = False
    """Divides it by the episode's steps, for worlds in which every team earns it all in the end."""
    best: Annotated[dict[str, Annotated[float, Field(gt=0)]], EachOnce] = Field(default={})
    """The best mean known from elsewhere for a teammate. It counts unless a variant beats it."""


class Presentation(Section):
    """What a report needs beside the episodes. The store keeps it."""

    scenario: Place = ""
    """A bundled name, or a path from the experiment file's folder."""
    description: str = ""
    """A line for `adhoclab list` and the report."""
    population: Population | None = None
    """Teammates, each of which every variant plays beside."""
    confidence: float = Field(default=CONFIDENCE, ge=0.5, lt=1)
    """The level of every interval and test."""
    figures: tuple[Figure, ...] = Field(default=(), max_length=MAX_FIGURES)
    """What the report draws. By default, every metric."""
    figure_width: Width | None = None
    """`column`, `page` or inches. By default, figures are sized for a screen."""
    figure_titles: bool = True
    """Whether a figure's title is drawn in it."""
    table_metrics: Keys | None = None
    """The metrics in the tables of means and tests. By default, all."""

    def presentation(self) -> dict[str, Any]:
        return self.model_dump(include={*Presentation.model_fields}, exclude_unset=True)


class Experiment(Presentation):
    extends: Place | None = None
    """An experiment whose keys stand wherever this one has none: a bundled name, or a path."""
    keep: Names | None = None
    """The variants to take from it. By default, all."""
    episodes: int = Field(default=100, ge=1, le=MAX_EPISODES)
    """For each combination. Every combination plays the same seeds."""
    seed: int = Field(default=0, ge=0, le=2**62)
    """The first seed."""
    timeout: float | None = Field(default=None, gt=0)
    """Seconds for one episode, after which it has failed."""
    set: Overrides = Field(default_factory=dict)
    """Settings for every combination."""
    vary: Annotated[Overrides, AfterValidator(_listed)] = Field(default_factory=dict)
    """A list of values for each key. Every value meets every value of the other keys."""
    variants: dict[str, Overrides] = Field(default_factory=dict)
    """Settings under a label. Each variant meets every combination of the varied keys."""
    baseline: Any = None
    """The variant, or value of the last varied key, that the others are tested against."""

    @model_validator(mode="after")
    def _unambiguous(self) -> Self:
        if self.keep is not None and self.extends is None:
            raise ValueError("keep chooses among the variants of another experiment; add extends")
        varied = {dotted_key(key) for key in self.vary}
        fixed = {"[set]": self.set} | {f"variant {k!r}": v for k, v in self.variants.items()}
        for place, overrides in fixed.items():
            for key in overrides:
                if dotted_key(key) in varied:
                    raise ValueError(f"{key} is both in [vary] and in {place}; keep one")
        return self
