"""From a name, a file or a table to an experiment, laid over those that it extends."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from adhoclab.experiments.schema import Experiment, dotted_key
from adhoclab.scenarios.files import EXPERIMENTS, SCENARIOS, bundled, locate, read_toml
from adhoclab.scenarios.loading import spelt_out, validate
from adhoclab.sim.errors import BadInputError, fold, unknown

MAX_EXTENDED = 20
_SECTIONS = {"figures", "population"}

Source = str | os.PathLike[str] | Mapping[str, Any]
Table = dict[str, Any]


class Loaded(NamedTuple):
    name: str
    origin: str  # as messages name it
    experiment: Experiment  # it extends nothing, and its scenario is found from the current folder


def load_experiment(source: Source) -> Loaded:
    if isinstance(source, Mapping):
        name = origin = "experiment"
        experiment = _resolved(dict(source), origin, Path(), ())
    else:
        path = locate(source, EXPERIMENTS, "experiment")
        name, origin = path.stem, str(source)
        experiment = _read(path, origin, ())
    if not experiment.scenario:
        raise BadInputError(f"{origin}: scenario: is missing; name one, or an experiment to extend")
    return Loaded(name, origin, experiment)


def written(experiment: Experiment) -> Table:
    """The keys that were given, as a table that loads back."""
    given = experiment.model_fields_set
    own = {key: value for key, value in experiment if key in given and value is not None}
    # Only these are dumped, since that would turn a user's object under `options` into a dict.
    return own | experiment.model_dump(include=own.keys() & _SECTIONS, exclude_unset=True)


@contextmanager
def blaming(place: str) -> Iterator[None]:
    try:
        yield
    except BadInputError as error:
        raise BadInputError(f"{place}: {error}") from None


def _read(path: Path, origin: str, heirs: tuple[str, ...]) -> Experiment:
    """`heirs` are the files that extend this one."""
    if (real := os.path.realpath(path)) in heirs:
        raise BadInputError(f"{origin}: it extends itself; take `extends` out of one of these")
    if len(heirs) > MAX_EXTENDED:
        raise BadInputError(f"{origin}: the limit is {MAX_EXTENDED} experiments, one on another")
    return _resolved(read_toml(path), origin, path.parent, (*heirs, real))


def _resolved(table: Table, origin: str, folder: Path, heirs: tuple[str, ...]) -> Experiment:
    if "world" in table:
        raise BadInputError(f"{origin}: this is a scenario; an experiment names one: scenario = …")
    own = validate(Experiment, table, origin, folder)
    table = {key: value for key, value in written(own).items() if key not in ("extends", "keep")}
    with blaming(origin):
        if own.scenario:
            with blaming("scenario"):
                table["scenario"] = _locate_scenario(own.scenario, folder)
        if own.extends is not None:
            with blaming("extends"):
                path = _locate_extended(own.extends, folder)
                base = written(_read(path, own.extends, heirs))
            table = _laid_over(base if own.keep is None else _keeping(base, own.keep), table)
    return validate(Experiment, table, origin, folder)


def _locate_scenario(name: str, folder: Path) -> str:
    if fold(name) in bundled(SCENARIOS):
        return fold(name)
    beside = folder / name
    if not os.path.isfile(beside) and spelt_out(name):
        return name
    return str(locate(beside if os.path.lexists(beside) else name, SCENARIOS, "scenario"))


def _locate_extended(name: str, folder: Path) -> Path:
    beside = folder / name
    is_path = Path(name).suffix or os.path.isfile(beside)
    is_name = fold(name) in bundled(EXPERIMENTS) or not is_path
    return locate(name if is_name else beside, EXPERIMENTS, "experiment")


def _keeping(base: Table, labels: tuple[str, ...]) -> Table:
    variants, wanted = base.get("variants", {}), set(map(fold, labels))
    for label in labels:
        if fold(label) not in map(fold, variants):
            raise BadInputError(f"keep: {unknown('variant', label, variants)}")
    kept = {label: changes for label, changes in variants.items() if fold(label) in wanted}
    loses_baseline = variants and fold(str(base.get("baseline"))) not in wanted
    return base | {"variants": kept} | ({"baseline": None} if loses_baseline else {})


def _laid_over(base: Table, own: Table) -> Table:
    """Tables merge key by key. A setting may also move between [set] and [vary]."""
    table = base | own
    for key, other in (("set", "vary"), ("vary", "set")):
        moved = set(map(dotted_key, own.get(other, {})))
        stays = {k: v for k, v in base.get(key, {}).items() if dotted_key(k) not in moved}
        table[key] = _merged(stays, own.get(key, {}))
    table["variants"] = variants = dict(base.get("variants", {}))
    for label, changes in own.get("variants", {}).items():
        variants[label] = _merged(variants.get(label, {}), changes)
    if "population" in base and "population" in own:
        table["population"] = base["population"] | own["population"]
        if best := _merged(*(each["population"].get("best", {}) for each in (base, own))):
            table["population"]["best"] = best
    return table


def _merged(base: Table, own: Table) -> Table:
    """A setting keeps its place, however it is spelt."""
    spellings = {dotted_key(key): key for key in base}
    return base | {spellings.get(dotted_key(key), key): value for key, value in own.items()}
