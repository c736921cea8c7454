"""From an experiment file to the combinations that it asks for, each one validated."""

import json
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import oslex

from adhoclab.experiments.loading import Source, blaming, load_experiment
from adhoclab.experiments.population import seatings
from adhoclab.experiments.schema import (
    MAX_COMBINATIONS,
    MAX_EPISODES,
    SPLIT,
    STEP,
    TEAMMATE,
    VARIANT,
    Experiment,
    Figure,
    Presentation,
    dotted_key,
)
from adhoclab.scenarios.loading import load_scenario, parse_assignment, validate
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.errors import BadInputError, fold, unknown

Label = str | int | float | bool
Labels = dict[str, Label]  # a value of each varied key, then any split and teammate, and variant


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
    combinations: tuple[Combination, ...]
    seeds: range

    @property
    def labels(self) -> list[Labels]:
        return [combination.labels for combination in self.combinations]

    def command(self, combination: int, seed: int) -> str:
        """The shell command that plays one episode again."""
        words = ["adhoclab", "run", self.experiment.scenario, "--seed", str(seed)]
        for key, value in self.combinations[combination].overrides.items():
            words += ["--set", _assignment(key, value)]
        return oslex.join(words)


def watch_command(folder: str, labels: Labels, seed: int) -> str:
    """The shell command that shows one episode of a folder."""
    words = ["adhoclab", "watch", folder, "--seed", str(seed)]
    for key, value in labels.items():
        words += ["--where", _assignment(key, value)]
    return oslex.join(words)


def load_sweep(source: Source, episodes: int | None = None) -> Sweep:
    """`source` is a bundled name, a path or a table. `episodes` replaces the file's own number."""
    name, origin, experiment = load_experiment(source)
    if episodes is not None:
        episodes = validate(Experiment, {"episodes": episodes}, origin, Path()).episodes
    seeds = range(experiment.seed, experiment.seed + (episodes or experiment.episodes))
    with blaming(origin):
        _check_size(experiment, len(seeds))
        sweep = Sweep(name, origin, experiment, _combine(experiment), seeds)
        with blaming("baseline"):
            find_baseline(sweep.labels, experiment.baseline)
        check_figures(experiment.figures, sweep.labels)
    return sweep


def check_figures(figures: Iterable[Figure], labels: Sequence[Labels]) -> None:
    for number, figure in enumerate(figures, 1):
        with blaming(f"figures[{number}]"):
            if figure.x not in (None, STEP, *labels[0]):
                raise unknown("x", str(figure.x), [STEP, *labels[0]])
            if figure.panels not in (None, *labels[0]):
                raise unknown("varied key", str(figure.panels), labels[0])
            select(labels, figure.only)


def check_metrics(shown: Presentation, final: Collection[str], stepwise: Collection[str]) -> None:
    """Against those of episodes' ends and steps, unless no episode has told what they are."""
    wanted: list[tuple[str, bool, Iterable[str | None]]] = [
        (f"figures[{n}]", it.x == STEP or it.at_step is not None, (*it.metric, it.reference))
        for n, it in enumerate(shown.figures, 1)
    ]
    wanted.append(("table_metrics", False, shown.table_metrics or ()))
    wanted.append(("population", False, [shown.population.metric] if shown.population else []))
    for place, over_steps, metrics in wanted:
        kind, known = ("per-step metric", stepwise) if over_steps else ("metric", final)
        for metric in metrics:
            if known and metric and metric not in known:
                raise BadInputError(f"{place}: {unknown(kind, metric, known)}")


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


def grouped(
    labels: Sequence[Labels], keys: Sequence[str], numbers: Iterable[int] | None = None
) -> list[tuple[Labels, list[int]]]:
    """The values that these keys take, each with the numbers of the combinations that have it."""
    groups: dict[tuple[Label, ...], list[int]] = {}
    for number in range(len(labels)) if numbers is None else numbers:
        groups.setdefault(tuple(labels[number][key] for key in keys), []).append(number)
    return [(dict(zip(keys, values, strict=True)), group) for values, group in groups.items()]


def describe(labels: Labels) -> str:
    """Words say what they are; a number needs its key."""
    return ", ".join(
        value if isinstance(value, str) and key == VARIANT else f"{key} = {value}"
        for key, value in labels.items()
    )


def encodable(text: str) -> str:
    """With any lone surrogate spelt out, since UTF-8 has none."""
    return text.encode(errors="backslashreplace").decode()


def _check_size(experiment: Experiment, episodes: int) -> None:
    # Slicing first, since a range can be too long to have a length.
    sizes = [len(values[:MAX_EPISODES]) for values in experiment.vary.values()]
    if population := experiment.population:
        sizes.append(len(population.modelled + population.held_out))
        if not sizes[-1]:
            raise BadInputError("population: it is empty; list types under modelled or held_out")
        if not experiment.variants:
            raise BadInputError("population: name the learners that play beside it in [variants]")
    count = math.prod(sizes) * max(len(experiment.variants), 1)
    if count > MAX_COMBINATIONS:
        raise BadInputError(f"the sweep is over the limit of {MAX_COMBINATIONS:,} combinations")
    if count * episodes > MAX_EPISODES:
        raise BadInputError(
            f"{count:,} combinations × {episodes:,} episodes is over the limit of "
            f"{MAX_EPISODES:,} episodes"
        )


def _combine(experiment: Experiment) -> tuple[Combination, ...]:
    combinations: dict[tuple[Label, ...], Combination] = {}
    descriptions: set[str] = set()
    for combination in _combinations(experiment):
        labels = combination.labels
        if (description := describe(labels)) in descriptions:
            raise BadInputError(f"vary: {description} comes twice")
        if twin := combinations.get(identity := tuple(labels.values())):
            raise BadInputError(
                f"vary: {describe(twin.labels)} and {description} are equal in a table; "
                "tell them apart with [variants]"
            )
        descriptions.add(description)
        combinations[identity] = combination
    return tuple(combinations.values())


def _combinations(experiment: Experiment) -> Iterator[Combination]:
    """The variant changes fastest, then the teammate."""
    variants: list[tuple[Labels, dict[str, Any]]]
    variants = [({VARIANT: _label(name)}, changes) for name, changes in experiment.variants.items()]
    if experiment.population and (taken := {SPLIT, TEAMMATE} & {*map(dotted_key, experiment.vary)}):
        raise BadInputError(f"vary: {taken.pop()} is a label of [population], so it cannot vary")
    for values in product(*experiment.vary.values()):
        varied = dict(zip(experiment.vary, values, strict=True))
        columns = [[*_teams(experiment, varied, *variant)] for variant in variants or [({}, {})]]
        for row in zip(*columns, strict=True):
            yield from row


def _teams(
    experiment: Experiment, varied: dict[str, Any], named: Labels, changes: dict[str, Any]
) -> Iterator[Combination]:
    """A variant beside each teammate of the population, or else as it is."""
    overrides = {**experiment.set, **changes, **varied}
    with blaming(f"variant {describe(named)!r}" if named else "settings"):
        for teammate, seating in seatings(experiment, overrides):
            scenario = load_scenario(experiment.scenario, overrides | seating)
            settings = scenario.settings()
            labels = {dotted_key(k): _label(_setting(settings, k, v)) for k, v in varied.items()}
            yield Combination({**labels, **teammate, **named}, overrides | seating, scenario)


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
