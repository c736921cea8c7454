"""From an experiment file to the combinations that it asks for, each one validated."""

import json
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import oslex

from adhoclab.experiments.schema import (
    MAX_COMBINATIONS,
    MAX_EPISODES,
    STEP,
    VARIANT,
    Experiment,
    Figure,
    dotted_key,
)
from adhoclab.scenarios.files import EXPERIMENTS, SCENARIOS, bundled, locate, read_toml
from adhoclab.scenarios.loading import load_scenario, parse_assignment, spelt_out, validate
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.errors import BadInputError, fold, unknown

Source = str | os.PathLike[str] | Mapping[str, Any]
Label = str | int | float | bool
Labels = dict[str, Label]  # a value of each varied key, then the variant


@dataclass(frozen=True)
class Combination:
    labels: Labels
    overrides: dict[str, Any]
    scenario: Scenario


@dataclass(frozen=True)
class Sweep:
    name: str
    origin: str  # as messages name it
    experiment: Experiment
    scenario: str  # as `adhoclab run` finds it from the current folder
    combinations: tuple[Combination, ...]
    seeds: range

    @property
    def labels(self) -> list[Labels]:
        return [combination.labels for combination in self.combinations]

    def command(self, combination: int, seed: int) -> str:
        """The shell command that plays one episode again."""
        words = ["adhoclab", "run", self.scenario, "--seed", str(seed)]
        for key, value in self.combinations[combination].overrides.items():
            words += ["--set", _assignment(key, value)]
        return oslex.join(words)

    def watch_command(self, folder: str, combination: int, seed: int) -> str:
        """The shell command that shows one episode of a folder."""
        words = ["adhoclab", "watch", folder, "--seed", str(seed)]
        for key, value in self.labels[combination].items():
            words += ["--where", _assignment(key, value)]
        return oslex.join(words)


def load_sweep(source: Source, episodes: int | None = None) -> Sweep:
    """`source` is a bundled name, a path or a table. `episodes` replaces the file's own number."""
    if isinstance(source, Mapping):
        table, name, origin, folder = dict(source), "experiment", "experiment", Path()
    else:
        path = locate(source, EXPERIMENTS, "experiment")
        table, name, origin, folder = read_toml(path), path.stem, str(source), path.parent
    if "world" in table:
        raise BadInputError(f"{origin}: this is a scenario; an experiment names one: scenario = …")
    experiment = validate(Experiment, table, origin, folder)
    if episodes is not None:
        resized = {"scenario": experiment.scenario, "episodes": episodes}
        episodes = validate(Experiment, resized, origin, folder).episodes
    seeds = range(experiment.seed, experiment.seed + (episodes or experiment.episodes))
    with blaming(origin):
        _check_size(experiment, len(seeds))
        scenario = _locate_scenario(experiment.scenario, folder)
        sweep = Sweep(name, origin, experiment, scenario, _combine(experiment, scenario), seeds)
        with blaming("baseline"):
            find_baseline(sweep.labels, experiment.baseline)
        for number, figure in enumerate(experiment.figures, 1):
            with blaming(f"figures[{number}]"):
                _check_axes(figure, sweep.labels)
    return sweep


def find_baseline(labels: Sequence[Labels], wanted: Any) -> Label | None:
    """A value of the last label, along which combinations are compared. By default, its first."""
    if not labels[0]:
        if wanted is not None:
            raise BadInputError("there is nothing to compare; add [variants] or [vary]")
        return None
    key = list(labels[0])[-1]
    return labels[0][key] if wanted is None else _find(labels, key, wanted)


def select(labels: Sequence[Labels], only: Mapping[str, Any]) -> list[int]:
    """The numbers of the combinations that have a wanted value of each key."""
    numbers = list(range(len(labels)))
    for written, wanted in only.items():
        key = dotted_key(written)
        if key not in labels[0]:
            raise unknown("varied key", written, labels[0])
        several = isinstance(wanted, list | tuple) and _match(labels, key, wanted) is None
        values = [_find(labels, key, value) for value in (wanted if several else [wanted])]
        numbers = [number for number in numbers if labels[number][key] in values]
    if not numbers:
        raise BadInputError("`only` keeps no combination")
    return numbers


def describe(labels: Labels) -> str:
    """Words say what they are; a number needs its key."""
    return ", ".join(
        value if isinstance(value, str) and key == VARIANT else f"{key} = {value}"
        for key, value in labels.items()
    )


def encodable(text: str) -> str:
    """With any lone surrogate spelt out, since UTF-8 has none."""
    return text.encode(errors="backslashreplace").decode()


@contextmanager
def blaming(place: str) -> Iterator[None]:
    try:
        yield
    except BadInputError as error:
        raise BadInputError(f"{place}: {error}") from None


def _check_size(experiment: Experiment, episodes: int) -> None:
    # Slicing first, since a range can be too long to have a length.
    sizes = [len(values[:MAX_EPISODES]) for values in experiment.vary.values()]
    count = math.prod(sizes) * max(len(experiment.variants), 1)
    if count > MAX_COMBINATIONS:
        raise BadInputError(f"the sweep is over the limit of {MAX_COMBINATIONS:,} combinations")
    if count * episodes > MAX_EPISODES:
        raise BadInputError(
            f"{count:,} combinations × {episodes:,} episodes is over the limit of "
            f"{MAX_EPISODES:,} episodes"
        )


def _locate_scenario(name: str, folder: Path) -> str:
    if fold(name) in bundled(SCENARIOS):
        return fold(name)
    with blaming("scenario"):
        beside = folder / name
        if not os.path.isfile(beside) and spelt_out(name):
            return name
        return str(locate(beside if os.path.lexists(beside) else name, SCENARIOS, "scenario"))


def _combine(experiment: Experiment, source: str) -> tuple[Combination, ...]:
    variants: list[tuple[Labels, dict[str, Any]]]
    variants = [({VARIANT: _label(name)}, changes) for name, changes in experiment.variants.items()]
    combinations: dict[tuple[Label, ...], Combination] = {}
    descriptions: set[str] = set()
    for *values, (named, changes) in product(*experiment.vary.values(), variants or [({}, {})]):
        varied = dict(zip(experiment.vary, values, strict=True))
        overrides = {**experiment.set, **changes, **varied}
        with blaming(f"variant {describe(named)!r}" if named else "settings"):
            scenario = load_scenario(source, overrides)
        settings = scenario.settings()
        labels = {dotted_key(k): _label(_setting(settings, k, v)) for k, v in varied.items()}
        labels |= named
        if (description := describe(labels)) in descriptions:
            raise BadInputError(f"vary: {description} comes twice")
        if twin := combinations.get(identity := tuple(labels.values())):
            raise BadInputError(
                f"vary: {describe(twin.labels)} and {description} are equal in a table; "
                "tell them apart with [variants]"
            )
        descriptions.add(description)
        combinations[identity] = Combination(labels, overrides, scenario)
    return tuple(combinations.values())


def _setting(settings: Any, key: str, written: Any) -> Any:
    """A value as the scenario took it, so that its spelling does not show in the results."""
    for part in dotted_key(key).split("."):
        if not isinstance(settings, dict) or part not in settings:
            return written
        settings = settings[part]
    return written if settings is None else settings


def _label(value: Any) -> Label:
    if (
        isinstance(value, int | float) and abs(value) < 1e300
    ):  # inf and nan have no place on an axis
        return value
    return encodable(value if isinstance(value, str) else _toml(value))


def _assignment(key: str, value: Any) -> str:
    """Words go bare where `--set` reads them the same, since shells differ on quotes in quotes."""
    exact = f"{key}={_toml(value)}"
    bare = exact.replace('"', "")
    return bare if parse_assignment(bare) == parse_assignment(exact) else exact


def _toml(value: Any) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)


def _match(labels: Sequence[Labels], key: str, wanted: Any) -> Label | None:
    values, label = [each[key] for each in labels], _label(wanted)
    alike = (value for value in values if fold(str(value)) == fold(str(label)))
    return values[values.index(label)] if label in values else next(alike, None)


def _find(labels: Sequence[Labels], key: str, wanted: Any) -> Label:
    if (value := _match(labels, key, wanted)) is None:
        raise unknown(key, str(wanted), dict.fromkeys(str(each[key]) for each in labels))
    return value


def _check_axes(figure: Figure, labels: Sequence[Labels]) -> None:
    if figure.x not in (None, STEP, *labels[0]):
        raise unknown("x", str(figure.x), [STEP, *labels[0]])
    if figure.panels not in (None, *labels[0]):
        raise unknown("varied key", str(figure.panels), labels[0])
    select(labels, figure.only)
