"""From an experiment file to the combinations that it asks for, each one validated."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from adhoclab.experiments.commands import run_command
from adhoclab.experiments.labels import (
    Label,
    Labels,
    Spellings,
    describe,
    find_baseline,
    label_of,
    select,
    spelling_of,
)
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
from adhoclab.scenarios.loading import load_scenario, validate
from adhoclab.scenarios.schema import Scenario
from adhoclab.sim.errors import BadInputError, unknown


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

    @property
    def spellings(self) -> Spellings:
        return {
            dotted_key(key): {
                spelling_of(each.overrides[key]): each.labels[dotted_key(key)]
                for each in self.combinations
            }
            for key in self.experiment.vary
        }

    def command(self, combination: int, seed: int) -> str:
        """The shell command that plays one episode again."""
        return run_command(self.experiment.scenario, self.combinations[combination].overrides, seed)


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
            find_baseline(sweep.labels, experiment.baseline, sweep.spellings)
        check_figures(experiment.figures, sweep.labels, sweep.spellings)
    return sweep


def check_figures(
    figures: Iterable[Figure], labels: Sequence[Labels], spellings: Spellings
) -> None:
    for number, figure in enumerate(figures, 1):
        with blaming(f"figures[{number}]"):
            if figure.x not in (None, STEP, *labels[0]):
                raise unknown("x", str(figure.x), [STEP, *labels[0]])
            if figure.panels not in (None, *labels[0]):
                raise unknown("varied key", str(figure.panels), labels[0])
            select(labels, figure.only, spellings)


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
    variants = [
        ({VARIANT: label_of(name)}, changes) for name, changes in experiment.variants.items()
    ]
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
            labels = {dotted_key(k): label_of(_setting(settings, k, v)) for k, v in varied.items()}
            yield Combination({**labels, **teammate, **named}, overrides | seating, scenario)


def _setting(settings: Any, key: str, written: Any) -> Any:
    """A value as the scenario took it, so that its spelling does not show in the results."""
    for part in dotted_key(key).split("."):
        if not isinstance(settings, dict) or part not in settings:
            return written
        settings = settings[part]
    return written if settings is None else settings
