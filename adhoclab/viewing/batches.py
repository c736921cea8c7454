"""One episode of a batch's folder, to be played again from its settings and its seed."""

from collections.abc import Mapping
from itertools import starmap
from typing import Any

from adhoclab import __version__
from adhoclab.experiments.labels import describe, select
from adhoclab.experiments.results import Results
from adhoclab.experiments.sources import Source, find_module, first_outdated, references, texts_in
from adhoclab.experiments.store import connect
from adhoclab.scenarios.loading import load_scenario
from adhoclab.scenarios.registry import WORLDS
from adhoclab.sim.errors import BadInputError
from adhoclab.viewing.sources import Request


def episode_of(folder: str, seed: int | None, where: Mapping[str, Any], trust: bool) -> Request:
    """A folder may come from anyone, so code that it names is imported only with `trust`."""
    results = Results(folder)
    seeds = f"{results.seeds[0]} to {results.seeds[-1]}"
    if seed is None or seed not in results.seeds:
        raise BadInputError(f"{folder}: choose one of its episodes with --seed, from {seeds}")
    try:
        number, *others = select(results.labels, where, results.spellings)
    except BadInputError as error:
        raise BadInputError(f"{folder}: --where: {error}".replace("`only`", "it")) from None
    if others:
        first, second = results.labels[number], results.labels[others[0]]
        key = next(key for key in first if first[key] != second[key])
        raise BadInputError(
            f"{folder}: {len(others) + 1} combinations fit, such as {describe(first)}; "
            f"choose one with --where {key}=VALUE"
        )
    _require_the_same_version(results)
    settings = results.settings[number]
    if not trust and (names := _code_named_in(settings)):
        raise BadInputError(
            f"{folder}: playing this episode again would import {', '.join(map(repr, names))}, "
            "which the folder names. Code can do anything that you can; "
            "if you trust it, add --trust"
        )
    _require_the_same_sources(results)
    for name in references(settings, {}).names:
        if (module := name.partition(":")[0]) == "__main__" or not find_module(module):
            raise BadInputError(f"{folder}: it was played with {name}, which is not found here")
    return Request(folder, seed, stored=settings)


def _code_named_in(settings: dict[str, Any]) -> list[str]:
    """Every name that playing these settings might import. Finding them imports none."""
    world = str(settings.get("world"))
    if world not in WORLDS.entries:
        return [world]
    # Validating spells each class and function as module:name, however the folder wrote it.
    validated = load_scenario(settings, {"world": world}).settings()
    return sorted({text for text, _ in texts_in(validated) if ":" in text})


def _require_the_same_version(results: Results) -> None:
    """Other code would play another episode under this one's name."""
    if results.version != __version__:
        raise BadInputError(
            f"{results.folder}: it was played by adhoclab {results.version}, and {__version__} may "
            "play other episodes from its seeds. To watch one, run the batch into a new folder; "
            "`adhoclab report` still reads this one"
        )


def _require_the_same_sources(results: Results) -> None:
    with connect(results.folder) as database:
        changed = first_outdated(starmap(Source, database.execute("SELECT * FROM sources")))
    if changed:
        raise BadInputError(
            f"{results.folder}: {changed} has changed since this batch was played, so its episodes "
            "cannot be played again; put it back, or run the batch into a new folder"
        )
